# The program, the shared library with its headers, the configs, and a package for find_package.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

add_library(entrosim_library SHARED)
target_link_libraries(entrosim_library PRIVATE entrosim_objects PUBLIC Boost::headers)
target_include_directories(entrosim_library INTERFACE
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/entrosim>)
target_compile_features(entrosim_library INTERFACE cxx_std_20)
set_target_properties(entrosim_library PROPERTIES
  OUTPUT_NAME entrosim EXPORT_NAME entrosim SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
set_target_properties(entrosim entrosim_library PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
add_dependencies(entrosim entrosim_library)  # so that any build can be installed

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/entrosim)
install(TARGETS entrosim)
install(TARGETS entrosim_library EXPORT entrosim)
install(EXPORT entrosim NAMESPACE entrosim:: FILE entrosimTargets.cmake DESTINATION ${package})
install(DIRECTORY framework/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/entrosim FILES_MATCHING PATTERN *.hpp)
install(DIRECTORY configs examples DESTINATION share/entrosim)

write_basic_package_version_file(entrosimConfigVersion.cmake COMPATIBILITY SameMinorVersion)
file(WRITE ${PROJECT_BINARY_DIR}/entrosimConfig.cmake [[
include(CMakeFindDependencyMacro)
find_dependency(Boost CONFIG)
include(${CMAKE_CURRENT_LIST_DIR}/entrosimTargets.cmake)
]])
install(FILES ${PROJECT_BINARY_DIR}/entrosimConfig.cmake ${PROJECT_BINARY_DIR}/entrosimConfigVersion.cmake
  DESTINATION ${package})
