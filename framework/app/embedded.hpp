#pragma once

#include <string_view>

/// Files that the build puts inside the program, so that it works wherever it is copied.
namespace entrosim::embedded {

/// The Python drawing code, as an archive that Python can run.
std::string_view figures_zip();

}  // namespace entrosim::embedded
