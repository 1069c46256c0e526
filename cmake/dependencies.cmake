# Everything comes from the system; tools/packages.sh names the Debian packages.
find_package(Threads REQUIRED)
find_package(TBB CONFIG REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED)
find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
find_package(yaml-cpp CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(Eigen3 CONFIG REQUIRED)
find_package(ZLIB REQUIRED)

set(private_libraries
  Threads::Threads TBB::tbb Boost::headers hdf5::hdf5 hwy::hwy hwy::hwy_contrib fmt::fmt CLI11::CLI11 Eigen3::Eigen
  ZLIB::ZLIB $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)

# For libraries that ship no CMake package.
function(find_plain_library name header)
  find_library(${name}_LIBRARY ${name} REQUIRED)
  find_path(${name}_INCLUDE_DIR ${header} REQUIRED)
  add_library(plain::${name} UNKNOWN IMPORTED)
  set_target_properties(plain::${name} PROPERTIES
    IMPORTED_LOCATION ${${name}_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE_DIR})
  set(private_libraries ${private_libraries} plain::${name} PARENT_SCOPE)
endfunction()
find_plain_library(muparser muParser.h)
find_plain_library(xxhash xxhash.h)

if(ENTROSIM_MPI)
  find_package(MPI COMPONENTS C)
  if(MPI_C_FOUND)
    list(APPEND private_libraries MPI::MPI_C)
    add_compile_definitions(ENTROSIM_HAS_MPI OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  endif()
endif()
