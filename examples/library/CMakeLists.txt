cmake_minimum_required(VERSION 3.25)
project(library_tour CXX)

find_package(entrosim REQUIRED)
add_executable(tour tour.cpp)
target_link_libraries(tour PRIVATE entrosim::entrosim)
