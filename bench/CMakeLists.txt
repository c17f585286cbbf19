find_package(benchmark REQUIRED)

# bench/compare looks for the libraries beside the command.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_library(facewright-lapack-loops STATIC native/lapack.cpp native/lapack_loops.cpp)
target_link_libraries(facewright-lapack-loops PRIVATE facewright-internal TBB::tbb ${CMAKE_DL_LIBS})

add_executable(facewright-bench stages.cpp)
target_link_libraries(facewright-bench PRIVATE facewright facewright-internal facewright-lapack-loops
                                               benchmark::benchmark_main)

add_library(facewright-bridge MODULE native/bridge.cpp native/cpu_peak.cpp)
target_link_libraries(facewright-bridge PRIVATE facewright-shared facewright-internal facewright-lapack-loops TBB::tbb
                                                nlohmann_json::nlohmann_json)
# Python may hold other copies of CUDA's runtime and of fmt: neither side may bind to the other's.
target_link_options(facewright-bridge PRIVATE LINKER:--exclude-libs,ALL)

facewright_group_by_folder(facewright-lapack-loops facewright-bridge)

add_custom_target(facewright-compare)
add_dependencies(facewright-compare facewright-bridge facewright-cli)

if(FACEWRIGHT_CUDA)
  add_library(facewright-cuda-peers MODULE native/cuda_peers.cpp native/cuda_kernels.cu)
  set_target_properties(facewright-cuda-peers PROPERTIES CUDA_ARCHITECTURES "80;90")
  target_link_libraries(facewright-cuda-peers PRIVATE facewright-internal nlohmann_json::nlohmann_json
                                                      CUDA::cudart_static CUDA::cublas CUDA::cusolver)
  target_link_options(facewright-cuda-peers PRIVATE LINKER:--exclude-libs,ALL)
  add_dependencies(facewright-compare facewright-cuda-peers)
endif()
