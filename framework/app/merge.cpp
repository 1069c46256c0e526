#include <fmt/format.h>

#include <iostream>

#include "app/commands.hpp"

namespace entrosim {

void MergeCommand::execute() const {
  auto [merged, count] = merge_shards(files, {output, partial, overwrite, command_line_names()});
  std::cerr << merged.caution;
  if (!quiet) print_summary(std::cout, merged, output);
  if (!merged.unfinished.empty()) {
    std::cerr << fmt::format("Wrote {}, with {}; 'entrosim run CONFIG -o FILE' can finish it.\n",
                             output, merged.unfinished);
  } else if (!quiet) {
    std::cerr << fmt::format("Wrote {} from {}.\n", output, counted(count, "file"));
  }
}

}  // namespace entrosim
