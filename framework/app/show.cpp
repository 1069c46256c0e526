#include <iostream>

#include "app/commands.hpp"

namespace entrosim {

void ShowCommand::execute() const {
  if (config) {
    std::cout << load_stored_config(file);
    return;
  }
  StudyResults loaded = load_results(file);
  if (!loaded.caution.empty()) std::cerr << loaded.caution << "\n";
  const bool text = selection.format == Format::text;
  if (!loaded.unfinished.empty())
    (text ? std::cout : std::cerr) << loaded.unfinished << (text ? "\n\n" : "\n");
  if (text && !selection.checks && selection.names.empty())
    return print_summary(std::cout, std::move(loaded), file);
  print_results(std::cout, loaded, selection);
  if (text && selection.checks) std::cout << verdict_counts(loaded);
}

}  // namespace entrosim
