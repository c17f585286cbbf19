#include "host/kriging/moving_neighbourhood.hpp"

#include <algorithm>
#include <cmath>

namespace facewright {

static_assert(max_neighbours == kernels::most_neighbours && max_kriging_points < Index{1} << kernels::site_bits);

MovingNeighbourhood::MovingNeighbourhood(const Executor& executor, std::span<const Point> points,
                                         const StandardModel& model, Drift drift, int neighbours, bool looks_wider)
    : executor_(executor), model_(model), drift_(drift), neighbours_(neighbours), tree_(executor, points) {
  constexpr std::size_t thinning = 8;
  if (!looks_wider || std::cmp_less_equal(points.size() / thinning, neighbours)) return;
  std::vector<Point> fewer(points.size() / thinning);
  for (std::size_t i = 0; i < fewer.size(); ++i) fewer[i] = points[tree_.order()[i * thinning]];
  wider_ = std::make_unique<MovingNeighbourhood>(executor, fewer, model, drift, neighbours, true);
}

Predictions MovingNeighbourhood::krige(View<const double> x, View<const double> y, bool leaving_out) const {
  const Index total = x.size(), wave = std::min(total, 16 * executor_.backend()->chunk_faces());
  Buffer<int> neighbours(executor_, wave * neighbours_);
  Buffer<double> estimates(executor_, wave), variances(executor_, wave);
  Buffer<Status> statuses(executor_, wave);
  Predictions found{std::vector<double>(total), std::vector<double>(total)};
  for (Index first = 0; first < total; first += wave) {
    executor_.report({leaving_out ? "validating" : "kriging", first, total});
    const Index count = std::min(wave, total - first);
    kernels::run(executor_, kernels::NeighbourTask{tree_.view(), x.data() + first, y.data() + first, count, neighbours_,
                                                   leaving_out ? first : -1, neighbours.data()});
    kernels::run(executor_,
                 kernels::LocalKrigingTask{tree_.view(), x.data() + first, y.data() + first, count, neighbours_,
                                           neighbours.data(), model_.shape, model_.nugget, drift_ == Drift::linear,
                                           model_.least_pivot(), estimates.data(), variances.data(), statuses.data()});
    download(executor_, estimates.view().slice(0, count), &found.estimates[first]);
    download(executor_, variances.view().slice(0, count), &found.variances[first]);
    for (Index place = first; const Status status : download(executor_, statuses.view().slice(0, count))) {
      if (status == Status::coincident_points) model_.refuse_as_ill_conditioned();
      if (status != Status::ok) found.estimates[place] = found.variances[place] = NAN;
      ++place;
    }
  }
  return found;
}

Predictions MovingNeighbourhood::predict(std::span<const Point> places) const {
  const auto column = [&](double Point::* axis) {
    Array<double> coordinates(places.size());
    std::ranges::transform(places, coordinates.begin(), axis);
    return upload(executor_, coordinates);
  };
  const Buffer<double> x = column(&Point::x), y = column(&Point::y);
  Predictions found = krige(x, y, false);
  for (const MovingNeighbourhood* level = wider_.get(); level != nullptr; level = level->wider_.get()) {
    const Predictions other = level->krige(x, y, false);
    for (std::size_t i = 0; i < places.size(); ++i) {
      if (std::isnan(found.variances[i]) || 2 * other.variances[i] < found.variances[i])
        found.estimates[i] = other.estimates[i], found.variances[i] = other.variances[i];
    }
  }
  return found;
}

Predictions MovingNeighbourhood::leave_one_out() const {
  const kernels::SiteTree& sites = tree_.view();
  const Predictions by_site = krige({sites.x, sites.sites}, {sites.y, sites.sites}, true);
  Predictions by_point = by_site;
  for (int site = 0; site < sites.sites; ++site) {
    by_point.estimates[tree_.order()[site]] = by_site.estimates[site];
    by_point.variances[tree_.order()[site]] = by_site.variances[site];
  }
  return by_point;
}

}  // namespace facewright
