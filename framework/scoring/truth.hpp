#pragma once

#include <map>
#include <mutex>

#include "core/error.hpp"
#include "estimands/estimand.hpp"

namespace entrosim {

/// The value that an estimator is scored against; or NaN, with the reason. That is kept, not
/// thrown, so that a file which holds work on such a study still opens.
struct Truth {
  Estimate value;
  std::string refusal;
};

/// The truths of one law. Each may take a quadrature, so it is found once.
class Truths {
 public:
  explicit Truths(std::shared_ptr<const Sampler> law) : law_(std::move(law)) {}

  /// `remedy` ends the refusal of an infinite one.
  Truth of(const Estimand& estimand,
           const std::string& remedy = "choose an order nearer to 1") const {
    const std::scoped_lock lock(finding_);
    const std::string key = estimand.key();
    if (truths_.contains(key)) return truths_[key];
    try {
      const Estimate value = estimand.truth(*law_);
      if (std::isfinite(value.value)) return truths_[key] = {value, ""};
      throw ValueError("this law's " + estimand.description() +
                       " is infinite, so there is nothing to estimate; " + remedy);
    } catch (const ValueError& error) {
      return truths_[key] = {{}, error.what()};
    }
  }

 private:
  std::shared_ptr<const Sampler> law_;
  mutable std::mutex finding_;
  mutable std::map<std::string, Truth> truths_;
};

}  // namespace entrosim
