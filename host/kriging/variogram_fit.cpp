// A model is linear in its nugget and sill, which are solved for at each trial of the ranges. A scan of those finds the
// right valley, so no starting values are needed.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "facewright/error.hpp"
#include "host/kriging/compass_search.hpp"
#include "host/kriging/standard_model.hpp"

namespace facewright {
namespace {

class VariogramFit {
 public:
  VariogramFit(std::span<const ExperimentalVariogram> variograms, const ModelChoice& choice) : choice_(choice) {
    for (const ExperimentalVariogram& variogram : variograms) {
      const double angle = variogram.window.direction * std::numbers::pi / 180;
      for (const auto& [pairs, distance, semivariance] : variogram.lags) {
        if (distance == 0) continue;
        bins_.push_back({distance * std::cos(angle), distance * std::sin(angle), semivariance,
                         static_cast<double>(pairs) / (distance * distance)});
        nearest_ = std::min(nearest_, distance);
        furthest_ = std::max(furthest_, distance);
        highest_ = std::max(highest_, semivariance);
      }
    }
    const bool fits_ratio = !choice.ranges && (choice.anisotropic || choice.angle);
    dimensions_ = !fits_ratio ? 1 : choice.angle ? 2 : 3;
    const int unknowns = (choice.nugget ? 0 : 1) + (choice.sill ? 0 : 1) + dimensions_ - (fits_length() ? 0 : 1);
    if (std::ssize(bins_) < unknowns)
      throw InputError(
          "there are too few points, or too few lags with pairs in them, to fit a variogram; give its sill and range, "
          "or another --cutoff or --lags");
    if (highest_ == 0) throw InputError("the values are flat, so the sill is zero");
  }

  VariogramModel best() const {
    constexpr int lengths = 48;
    const auto misfit = [&](const SearchPoint& trial) { return is_allowed(trial) ? solve(trial).first : HUGE_VAL; };
    const int first_stretch = dimensions_ > 1 ? -3 : 0, first_skew = dimensions_ > 2 ? -3 : 0;
    std::pair<double, SearchPoint> start{HUGE_VAL, {}};
    for (int k = 0; k < (fits_length() ? lengths : 1); ++k) {
      const double length = std::lerp(std::log(nearest_), std::log(longest()), (k + 0.5) / lengths);
      for (int stretch = first_stretch; stretch <= -first_stretch; ++stretch) {
        for (int skew = first_skew; skew <= -first_skew; ++skew) {
          const SearchPoint trial{length, 0.3 * stretch, 0.3 * skew};
          start = std::min(start, {misfit(trial), trial});
        }
      }
    }
    return solve(compass_search(start.second, dimensions_, misfit)).second;
  }

 private:
  struct Bin {
    double x, y, semivariance, weight;
  };

  bool fits_length() const { return !choice_.ranges && levels_off(choice_.shape); }
  /// Beyond this the lags cannot tell one range from another.
  double longest() const { return 10 * furthest_; }
  bool is_allowed(const SearchPoint& trial) const {
    constexpr double most_stretch = 1.5;  // A ratio of 20
    return trial[0] >= std::log(nearest_ / 2) && trial[0] <= std::log(longest()) &&
           std::hypot(trial[1], trial[2]) <= most_stretch;
  }

  /// A trial is the logarithm of the ranges' geometric mean, and then half that of their ratio, as a vector at twice
  /// the angle. That is smooth where the model is isotropic.
  VariogramModel with_ranges(const SearchPoint& trial) const {
    VariogramModel model = as_given(choice_);
    if (choice_.ranges) return model;
    double stretch = trial[1];
    if (dimensions_ == 3) {
      stretch = std::hypot(trial[1], trial[2]);
      model.angle = std::fmod(std::atan2(trial[2], trial[1]) * 90 / std::numbers::pi + 180, 180);
    }
    const double length = fits_length() ? trial[0] : -stretch;
    model.ranges = {std::exp(length + stretch), std::exp(length - stretch)};
    return model;
  }

  std::pair<double, VariogramModel> solve(const SearchPoint& trial) const {
    VariogramModel model = with_ranges(trial);
    const double angle = model.angle * std::numbers::pi / 180, cosine = std::cos(angle), sine = std::sin(angle);
    std::vector<double> shapes(bins_.size());
    double w = 0, f = 0, ff = 0, g = 0, fg = 0;
    for (std::size_t i = 0; i < bins_.size(); ++i) {
      const auto& [x, y, semivariance, weight] = bins_[i];
      const double along = (cosine * x + sine * y) / model.ranges.x, across = (cosine * y - sine * x) / model.ranges.y;
      shapes[i] = unit_semivariance(model.shape, std::sqrt(along * along + across * across));
      w += weight;
      f += weight * shapes[i];
      ff += weight * shapes[i] * shapes[i];
      g += weight * semivariance;
      fg += weight * shapes[i] * semivariance;
    }
    // Pure noise still needs some sill, and a Gaussian shape some nugget, or they could not be kriged.
    const double least_sill = 1e-9 * highest_ / std::ranges::max(shapes), determinant = w * ff - f * f;
    const auto sill_for = [&](double nugget) {
      return choice_.sill.value_or(std::max((fg - nugget * f) / ff, least_sill));
    };
    if (!choice_.nugget) {
      const double free_sill = determinant > 1e-12 * w * ff ? (w * fg - f * g) / determinant : 0;
      model.nugget = std::max((g - choice_.sill.value_or(std::max(free_sill, 0.0)) * f) / w, 0.0);
      if (model.shape == VariogramShape::gaussian) model.nugget = std::max(model.nugget, 1e-6 * sill_for(0));
    }
    model.sill = sill_for(model.nugget);
    double misfit = 0;
    for (std::size_t i = 0; i < bins_.size(); ++i)
      misfit += bins_[i].weight * std::pow(bins_[i].semivariance - model.nugget - model.sill * shapes[i], 2);
    return {misfit, model};
  }

  const ModelChoice& choice_;
  std::vector<Bin> bins_;
  double nearest_ = HUGE_VAL, furthest_ = 0, highest_ = 0;
  int dimensions_ = 1;
};

}  // namespace

VariogramModel as_given(const ModelChoice& choice) {
  return {choice.shape, choice.nugget.value_or(0), choice.sill.value_or(1), choice.ranges.value_or(Ranges{1, 1}),
          choice.angle.value_or(0)};
}

bool needs_fit(const ModelChoice& choice) {
  return !choice.sill || (!choice.ranges && (levels_off(choice.shape) || choice.anisotropic || choice.angle));
}

VariogramModel fit_variogram(std::span<const ExperimentalVariogram> variograms, const ModelChoice& choice) {
  validate(as_given(choice));
  if (!needs_fit(choice)) return as_given(choice);
  if (choice.shape == VariogramShape::thin_plate)
    throw OptionError("a thin plate has no variogram to fit; for anisotropy, give both its ranges");
  return VariogramFit(variograms, choice).best();
}

}  // namespace facewright
