# It comes before any target, since targets take their CUDA settings when they are made.
if(NOT CMAKE_CUDA_COMPILER AND FACEWRIGHT_NVCC)
  set(CMAKE_CUDA_COMPILER ${FACEWRIGHT_NVCC})
endif()
set(CMAKE_CUDA_ARCHITECTURES OFF CACHE STRING "OFF means machine code for Hopper, and PTX for every other GPU")

# nvcc 13 stops at GCC 15 and C++20, so .cu files get an older compiler. All is linked with the newer one's library.
if(NOT CMAKE_CUDA_HOST_COMPILER AND FACEWRIGHT_NVCC_HOST)
  set(CMAKE_CUDA_HOST_COMPILER ${FACEWRIGHT_NVCC_HOST})
endif()
set(CMAKE_CUDA_STANDARD 20)
enable_language(CUDA)
list(FILTER CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES EXCLUDE REGEX /gcc/)
find_package(CUDAToolkit 13 REQUIRED)
