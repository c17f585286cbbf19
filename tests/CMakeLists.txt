find_package(GTest REQUIRED)

file(GLOB test_sources CONFIGURE_DEPENDS */*_test.cpp support/*.cpp)
add_executable(facewright-tests ${test_sources})
set_target_properties(facewright-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(facewright-tests PRIVATE facewright facewright-internal nlohmann_json::nlohmann_json
                                               GTest::gmock GTest::gtest_main)
target_compile_definitions(facewright-tests PRIVATE FACEWRIGHT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_definitions(facewright-tests PRIVATE FACEWRIGHT_COMMAND="$<TARGET_FILE:facewright-cli>")
add_dependencies(facewright-tests facewright-cli)

include(GoogleTest)
gtest_discover_tests(facewright-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
