cmake_minimum_required(VERSION 4.4)
project(sizes LANGUAGES CXX)

find_package(facewright 0.1 REQUIRED)
add_executable(sizes sizes.cpp)
target_link_libraries(sizes PRIVATE facewright::facewright)
