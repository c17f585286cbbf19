target_sources(facewright PRIVATE kernels/cuda/runtime/absent.cpp)
