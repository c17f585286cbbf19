# Times gstat on points and places that are saved as rows of three doubles. Prints the seconds, and then the results.
# Usage: Rscript gstat.R POINTS variogram CUTOFF LAGS
#        Rscript gstat.R POINTS krige PLACES MODEL NUGGET SILL RANGE NMAX PROCESSES
suppressMessages({
  library(sp)
  library(gstat)
})
arguments <- commandArgs(trailingOnly = TRUE)
number <- function(place) as.numeric(arguments[place])
read_points <- function(file) {
  rows <- matrix(readBin(file, "double", file.size(file) / 8), ncol = 3, byrow = TRUE)
  SpatialPointsDataFrame(rows[, 1:2], data.frame(z = rows[, 3]))
}
points <- read_points(arguments[1])

if (arguments[2] == "variogram") {
  run <- function(points) variogram(z ~ 1, points, cutoff = number(3), width = number(3) / number(4))$gamma
} else {
  places <- read_points(arguments[3])
  shares <- lapply(parallel::splitIndices(nrow(places), number(9)), function(rows) places[rows, ])
  model <- vgm(number(6), arguments[4], number(7), number(5))
  run <- function(points) {
    solve <- function(share) krige(z ~ 1, points, share, model, nmax = number(8), debug.level = 0)@data
    unlist(do.call(rbind, parallel::mclapply(shares, solve, mc.cores = number(9))), use.names = FALSE)
  }
}

# The first call loads code, which is not to count.
if (arguments[2] == "variogram") {
  invisible(run(points[1:100, ]))
} else {
  invisible(krige(z ~ 1, points[1:100, ], places[1:2, ], model, debug.level = 0))
}
began <- Sys.time()
results <- run(points)
writeLines(sprintf("%.17g", c(as.numeric(Sys.time() - began, units = "secs"), results)))
