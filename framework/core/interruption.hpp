#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <thread>

/// Ending long computations early, when nobody waits for their results any more.
namespace entrosim {

class Interrupted : public std::exception {};

/// While it lives, it covers the work of the thread that made it, and of the threads started from
/// there.
class Interruption {
 public:
  Interruption();
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption();

  /// The work throws Interrupted at its next check.
  void request() const;

  struct Flag;

 private:
  std::shared_ptr<Flag> flag_;
};

/// For loops that may run for seconds. It costs a nanosecond.
void check_interruption();

/// Throws RunError if the system allows no more threads.
std::jthread start_thread(std::function<void()> work);

}  // namespace entrosim
