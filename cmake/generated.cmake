# Sources that the build writes: the version and commit, and the files embedded in the program.
set(generated ${PROJECT_BINARY_DIR}/generated)
set(generated_sources ${generated}/version.cpp ${generated}/figures_zip.cpp)

add_custom_target(entrosim_version
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION}
          -DOUTPUT=${generated}/version.cpp -P ${PROJECT_SOURCE_DIR}/cmake/write_version.cmake
  BYPRODUCTS ${generated}/version.cpp
  COMMENT "Noting the commit")

set(figures ${PROJECT_SOURCE_DIR}/tools/python/entrosim/figures)
file(GLOB figure_code CONFIGURE_DEPENDS ${figures}/*.py)
add_custom_command(OUTPUT ${generated}/figures_zip.cpp
  COMMAND ${CMAKE_COMMAND} -DFIGURES=${figures} -DFOLDER=${generated}
          -P ${PROJECT_SOURCE_DIR}/cmake/embed_figures.cmake
  DEPENDS ${figure_code} ${PROJECT_SOURCE_DIR}/cmake/embed_figures.cmake
  COMMENT "Embedding the drawing code")
