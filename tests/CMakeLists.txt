find_package(GTest REQUIRED)

set(Boost_USE_STATIC_LIBS ON)
find_package(Boost REQUIRED COMPONENTS context)

# The GPU's kernels once more, compiled as C++ to run on fibers.
set(emulated_sources ${gpu_schedules} emulator/planted_faults.cu)
set_source_files_properties(${emulated_sources} PROPERTIES LANGUAGE CXX)
add_library(facewright-emulated OBJECT ${emulated_sources})
target_compile_definitions(facewright-emulated PRIVATE FW_TARGET=emulated)
target_compile_options(facewright-emulated PRIVATE -include ${CMAKE_CURRENT_SOURCE_DIR}/emulator/shim.hpp -O1
                                                   -Wno-unknown-pragmas -fno-strict-aliasing)
target_link_libraries(facewright-emulated PRIVATE facewright-internal)

file(GLOB test_sources CONFIGURE_DEPENDS */*_test.cpp support/*.cpp emulator/*.cpp)
add_executable(facewright-tests ${test_sources})
set_target_properties(facewright-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(facewright-tests PRIVATE facewright facewright-internal nlohmann_json::nlohmann_json
                                               facewright-emulated Boost::context GTest::gmock GTest::gtest_main)
target_compile_definitions(facewright-tests PRIVATE FACEWRIGHT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_definitions(facewright-tests PRIVATE FACEWRIGHT_COMMAND="$<TARGET_FILE:facewright-cli>")
add_dependencies(facewright-tests facewright-cli)

include(GoogleTest)
gtest_discover_tests(facewright-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
