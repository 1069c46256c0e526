cmake_minimum_required(VERSION 3.25)
project(own_experiment CXX)

find_package(entrosim REQUIRED)
add_executable(my_entrosim distinct.cpp)
target_link_libraries(my_entrosim PRIVATE entrosim::entrosim)
