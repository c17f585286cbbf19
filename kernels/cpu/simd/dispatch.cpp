#include "kernels/core/backend.hpp"
namespace facewright::kernels::inline FW_TARGET {
void run_vectorised(const Workers&, const Task&) {}
}
