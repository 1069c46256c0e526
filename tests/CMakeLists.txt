find_package(GTest CONFIG REQUIRED)
find_library(rapidcheck_LIBRARY rapidcheck REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE tests CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
add_executable(entrosim_tests ${tests})
target_include_directories(entrosim_tests PRIVATE .)
target_compile_definitions(entrosim_tests PRIVATE TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
target_compile_options(entrosim_tests PRIVATE -O1 -ffp-contract=off)
target_link_libraries(entrosim_tests PRIVATE
  entrosim_objects GTest::gmock ${rapidcheck_LIBRARY} Boost::headers hwy::hwy fmt::fmt)
set_target_properties(entrosim_tests PROPERTIES UNITY_BUILD ${ENTROSIM_UNITY} UNITY_BUILD_BATCH_SIZE 8)
# The limits leave room for an emulator, which runs vector arithmetic up to 100 times as slowly.
gtest_discover_tests(entrosim_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES TIMEOUT 3600)
