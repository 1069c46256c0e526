#pragma once

#include <chrono>
#include <string>

#include "engine/agenda.hpp"

namespace entrosim {

/// Progress on standard error: a bar on a terminal, and in a log a line now and then.
class ProgressDisplay {
 public:
  ProgressDisplay();
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;
  ~ProgressDisplay() { clear(); }

  void update(const Effort& done, const Effort& total);
  void clear();
  double seconds() const;

 private:
  std::chrono::steady_clock::time_point start_;
  bool terminal_;
  bool drawn_ = false;
  double next_;  // the time of the next update
};

/// " 42%  1.2e+08 realizations/s  3 min left".
std::string progress_text(const Effort& done, const Effort& total, double seconds);

}  // namespace entrosim
