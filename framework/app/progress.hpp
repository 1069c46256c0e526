#pragma once

#include <chrono>
#include <mutex>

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
  /// For work whose length is not known.
  void update(const std::string& stage);
  void clear();
  double seconds() const;

 private:
  void draw(const std::string& text, std::optional<double> share);

  std::chrono::steady_clock::time_point start_;
  bool terminal_;
  bool drawn_ = false;
  double next_;  // the time of the next update
};

/// Shows the stage that work has reached from a thread of its own, since one stage may take
/// minutes.
class StageDisplay {
 public:
  StageDisplay();

  void show(const std::string& stage);

 private:
  std::mutex mutex_;
  std::string stage_ = "reading";
  std::jthread ticker_;
};

}  // namespace entrosim
