#pragma once

#include <atomic>
#include <memory>
#include <mutex>

namespace entrosim {

/// A table of an immutable object that is built on first use, once, by whichever thread needs it.
template <class T>
class Lazy {
 public:
  template <class Build>
  const T& get(const Build& build) const {
    if (!built_.load(std::memory_order_acquire)) {
      const std::scoped_lock lock(building_);
      if (!value_) value_.reset(new T(build()));  // make_unique would need T to be movable
      built_.store(true, std::memory_order_release);
    }
    return *value_;
  }

 private:
  mutable std::atomic<bool> built_ = false;
  mutable std::mutex building_;
  mutable std::unique_ptr<const T> value_;
};

}  // namespace entrosim
