# Packs the drawing code into an archive that Python can run, and that into a C++ string.
set(app ${FOLDER}/figures_app)
file(REMOVE_RECURSE ${app})
file(GLOB code ${FIGURES}/*.py)
file(COPY ${code} DESTINATION ${app}/figures)
file(WRITE ${app}/__main__.py "from figures.command import main\n\nmain()\n")
execute_process(COMMAND ${CMAKE_COMMAND} -E tar cf ../figures.zip --format=zip __main__.py figures
  WORKING_DIRECTORY ${app} COMMAND_ERROR_IS_FATAL ANY)
file(READ ${FOLDER}/figures.zip bytes HEX)
string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
file(WRITE ${FOLDER}/figures_zip.cpp "#include \"app/embedded.hpp\"
std::string_view entrosim::embedded::figures_zip() {
  static constexpr char bytes[] = {${bytes}};
  return {bytes, sizeof bytes};
}
")
