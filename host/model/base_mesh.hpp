// Mends a scan to serve as a base mesh, whose faults every face of the model would share.
#pragma once

#include "facewright/mesh.hpp"

namespace facewright::model {

/// For a scan on a Reference's axes. Welds it, flattens its spikes, closes its small holes, winds it to face outward,
/// and puts vertices that are close together in space close together in order.
Mesh mended_base(const Mesh& warped, bool was_cloud);

}  // namespace facewright::model
