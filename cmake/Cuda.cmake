# The GPU's back end is plain C++ and always built. Its kernels need nvcc, or the tests' emulator.
target_sources(facewright PRIVATE kernels/cuda/gpu.cpp kernels/cuda/size_classes.cpp)
file(GLOB gpu_schedules CONFIGURE_DEPENDS kernels/cuda/schedules/*.cu)

if(NOT FACEWRIGHT_CUDA)
  target_sources(facewright PRIVATE kernels/cuda/runtime/absent.cpp)
  return()
endif()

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

set(options -lineinfo)
if(NOT CMAKE_CUDA_ARCHITECTURES)
  list(APPEND options "--generate-code=arch=compute_75,code=[sm_90,compute_75]")
endif()
if(FACEWRIGHT_WERROR)
  list(APPEND options --Werror=all-warnings -Xptxas=--warn-on-spills,--warning-as-error)
endif()

add_library(facewright-nvidia OBJECT ${gpu_schedules} kernels/cuda/runtime/algorithms.cu
                                     kernels/cuda/runtime/cuda_driver.cpp kernels/cuda/runtime/libraries.cpp)
target_compile_options(facewright-nvidia PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${options}>")
target_compile_definitions(facewright-nvidia PRIVATE FW_TARGET=nvidia
                                                     FACEWRIGHT_CUDA_LIBRARIES="${CUDAToolkit_LIBRARY_DIR}")
target_link_libraries(facewright-nvidia PRIVATE facewright-internal CUDA::toolkit)
facewright_group_by_folder(facewright-nvidia)
target_sources(facewright PRIVATE $<TARGET_OBJECTS:facewright-nvidia>)
target_link_libraries(facewright PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
