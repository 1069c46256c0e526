#include <fmt/format.h>

#include <iostream>

#include "api/loading.hpp"
#include "app/commands.hpp"
#include "core/text.hpp"
#include "engine/agenda.hpp"
#include "engine/derive.hpp"

namespace entrosim {

void CheckCommand::execute() const {
  const Threads pool(threads > 0 ? threads : default_threads());
  const Study study(load_config(config.path, config.overrides), pool);
  study.require_runnable({});
  study.require_room(pool.count());
  const Results known = derive_results(study, {}, pool);
  std::cout << fmt::format("{} is a valid {} study of {}. What is known before it runs, in {}:\n\n",
                           config.path, known.experiment,
                           counted(std::ssize(study.cells()), "cell"), known.units);
  print_results(std::cout, known, {});
  const Effort effort = Agenda(study, {}).effort;
  std::cout << fmt::format(
      "To do: {} realizations and {}.\nThat takes roughly {} on {}, and {} of memory.\n",
      grouped_text(effort.realizations),
      counted(static_cast<std::int64_t>(effort.computations), "exact computation"),
      duration_text(effort.nanoseconds * 1e-9 / pool.count() + 0.03),
      counted(pool.count(), "thread"), bytes_text(study.memory(pool.count())));
}

}  // namespace entrosim
