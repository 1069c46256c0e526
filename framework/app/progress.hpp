#pragma once

#include <chrono>

#include "entrosim.hpp"

namespace entrosim {

/// Progress on standard error: a bar on a terminal, and in a log a line now and then.
class ProgressDisplay {
 public:
  ProgressDisplay();
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;
  ~ProgressDisplay() { clear(); }

  void update(const Progress& progress);
  void clear();
  double seconds() const;

 private:
  std::chrono::steady_clock::time_point start_;
  bool terminal_;
  bool drawn_ = false;
  double next_;  // the time of the next update
};

}  // namespace entrosim
