find_package(GTest REQUIRED)

set(Boost_USE_STATIC_LIBS ON)
find_package(Boost CONFIG REQUIRED COMPONENTS context)

# The GPU's kernels once more, compiled as C++ to run on fibers.
set(emulated_sources ${gpu_schedules} emulator/planted_faults.cu)
set_source_files_properties(${emulated_sources} PROPERTIES LANGUAGE CXX)
add_library(facewright-emulated OBJECT ${emulated_sources})
target_compile_definitions(facewright-emulated PRIVATE FW_TARGET=emulated)
target_compile_options(facewright-emulated PRIVATE -include ${CMAKE_CURRENT_SOURCE_DIR}/emulator/shim.hpp -O1
                                                   -Wno-unknown-pragmas -fno-strict-aliasing)
target_link_libraries(facewright-emulated PRIVATE facewright-internal)

# The emulator and the reference calculations do the tests' heavy work.
file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp emulator/*.cpp)
list(FILTER support_sources EXCLUDE REGEX "_test\\.cpp$")
add_library(facewright-test-support OBJECT ${support_sources})
target_compile_definitions(facewright-test-support PUBLIC FACEWRIGHT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(facewright-test-support PRIVATE -O1)
target_link_libraries(facewright-test-support PUBLIC facewright-internal Boost::context GTest::gmock)

# Optimising the tests themselves would take far longer than running them.
file(GLOB test_sources CONFIGURE_DEPENDS */*_test.cpp)
add_executable(facewright-tests ${test_sources})
set_target_properties(facewright-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(facewright-tests PRIVATE FACEWRIGHT_COMMAND="$<TARGET_FILE:facewright-cli>")
target_compile_options(facewright-tests PRIVATE -Og)
target_link_libraries(facewright-tests PRIVATE facewright-shared facewright-emulated facewright-test-support
                                               nlohmann_json::nlohmann_json GTest::gtest_main)
add_dependencies(facewright-tests facewright-cli)

facewright_group_by_folder(facewright-emulated facewright-test-support facewright-tests)

include(GoogleTest)
gtest_discover_tests(facewright-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
