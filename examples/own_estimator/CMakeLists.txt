cmake_minimum_required(VERSION 3.25)
project(own_estimator CXX)

find_package(entrosim REQUIRED)
add_executable(my_entrosim gaussian.cpp)
target_link_libraries(my_entrosim PRIVATE entrosim::entrosim)
