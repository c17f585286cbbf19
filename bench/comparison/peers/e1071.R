# Runs e1071's fuzzy c-means from each start, and prints a line for each: seconds, objective, steps.
# Usage: Rscript e1071.R TABLE STARTS CLUSTERS RELTOL MAX_STEPS THREADS
arguments <- commandArgs(trailingOnly = TRUE)
table <- as.matrix(read.table(arguments[1]))
starts <- as.matrix(read.table(arguments[2]))
clusters <- as.integer(arguments[3])
cmeans <- e1071::cmeans

descend <- function(first) {
  began <- Sys.time()
  found <- cmeans(table, starts[first:(first + clusters - 1), ], iter.max = as.integer(arguments[5]), m = 2,
                  control = list(reltol = as.numeric(arguments[4])))
  seconds <- as.numeric(Sys.time() - began, units = "secs")
  sprintf("%.9f %.17g %d", seconds, found$withinerror * nrow(table), found$iter)
}

firsts <- seq(1, nrow(starts), by = clusters)
writeLines(unlist(parallel::mclapply(firsts, descend, mc.cores = as.integer(arguments[6]))))
