# The GPU's back end is plain C++ and always built. Its kernels need nvcc, or the tests' emulator.
target_sources(facewright PRIVATE kernels/cuda/gpu.cpp kernels/cuda/size_classes.cpp)
file(GLOB gpu_schedules CONFIGURE_DEPENDS kernels/cuda/schedules/*.cu)

if(NOT FACEWRIGHT_CUDA)
  target_sources(facewright PRIVATE kernels/cuda/runtime/absent.cpp)
  return()
endif()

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
