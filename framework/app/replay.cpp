#include <iostream>

#include "app/commands.hpp"

namespace entrosim {

void ReplayCommand::execute() const {
  const Replay replayed = replay(file, cell, realization);
  RowWriter writer(std::cout, Format::csv, replayed.columns);
  for (auto row = replayed.sample.begin(); row != replayed.sample.end();
       row += std::ssize(replayed.columns)) {
    writer.write({row, row + std::ssize(replayed.columns)});
  }
  std::cout.flush();
  for (const std::string& remark : replayed.remarks) std::cerr << remark << "\n";
}

}  // namespace entrosim
