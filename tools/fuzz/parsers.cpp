// libFuzzer's entry for every parser of users' text. ENTROSIM_PARSER names the one to run.
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "config/cases.hpp"
#include "config/values.hpp"
#include "config/yaml.hpp"
#include "data/data_file.hpp"
#include "data/written_number.hpp"

namespace {

void parse(std::string_view kind, const std::string& text) {
  using namespace entrosim;
  if (kind == "config") {
    const Node config = parse_yaml(text, "config");
    parse_yaml(yaml_text(config), "its copy");
    for (const Case& one : read_cases(config, {}))
      static_cast<void>(one.settings(one.points() - 1));
  } else if (kind == "number") {
    written_number(text, ',');
    read_grid(parse_yaml_value(text, "grid"));
  } else if (kind == "formula") {
    Formula(text, "x")(0.5);
    inner_expressions(text);
  } else if (kind == "data") {
    const auto path =
        std::filesystem::temp_directory_path() / ("entrosim-fuzz-" + std::to_string(getpid()));
    std::ofstream(path) << text;
    read_data({path.string(), {}, "", {}});
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const kind = std::getenv("ENTROSIM_PARSER");
  if (!kind) std::abort();
  try {
    parse(kind, {data, data + size});
  } catch (const entrosim::InputError&) {
    return 0;  // a refusal is as good as a result
  }
  return 0;
}
