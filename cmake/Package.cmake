# The shared library holds all of the static one, so its users need none of the libraries that it was built with, nor CUDA.
# The command stays static, which starts sooner.
include(CMakePackageConfigHelpers)

file(GLOB public_headers CONFIGURE_DEPENDS include/facewright/*.hpp)
file(CONFIGURE OUTPUT shared.cpp CONTENT "")  # CMake wants a source
add_library(facewright-shared SHARED)
target_sources(facewright-shared PRIVATE ${PROJECT_BINARY_DIR}/shared.cpp
                                 PUBLIC FILE_SET HEADERS BASE_DIRS include FILES ${public_headers})
target_compile_features(facewright-shared PUBLIC cxx_std_23)
target_link_libraries(facewright-shared PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,facewright> facewright-internal)
# A program may hold another copy of CUDA's runtime or of stb: neither side may bind to the other's.
target_link_options(facewright-shared PRIVATE LINKER:--exclude-libs=libcudart_static.a:libstb.a)
set_target_properties(
  facewright-shared PROPERTIES OUTPUT_NAME facewright EXPORT_NAME facewright VERSION ${PROJECT_VERSION}
                               SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/facewright)
write_basic_package_version_file(facewright-config-version.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS facewright-cli)
install(TARGETS facewright-shared EXPORT facewright FILE_SET HEADERS)
install(EXPORT facewright NAMESPACE facewright:: FILE facewright-config.cmake DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/facewright-config-version.cmake DESTINATION ${package_folder})
