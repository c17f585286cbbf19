#include "facewright/jobs.hpp"

namespace facewright {

Fit overall_fit(const Sizing& sizing) {
  double mismatch = 0;
  double fitted = 0;
  for (const SizedFace& face : sizing.faces) {
    mismatch += face.mismatch;
    fitted += face.fits ? 1 : 0;
  }
  const auto faces = static_cast<double>(sizing.faces.size());
  return {.mean_mismatch = mismatch / faces, .percent_fitted = 100 * fitted / faces};
}

}  // namespace facewright
