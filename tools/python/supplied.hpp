#pragma once

#include <nanobind/nanobind.h>

#include <memory>

#include "entrosim.hpp"

namespace entrosim::python {

/// Lets a study call a Python estimator, an own_estimators.Supplied. It is made
/// and destroyed with the GIL. The threads of an abandoned run may outlive it, and then get errors.
class PythonEstimator {
 public:
  explicit PythonEstimator(nanobind::handle supplied);
  PythonEstimator(const PythonEstimator&) = delete;
  PythonEstimator& operator=(const PythonEstimator&) = delete;
  ~PythonEstimator() { withdraw(); }

  /// No call starts any more, and those under way get a KeyboardInterrupt.
  void withdraw() const;

  const SuppliedFunction& function() const { return function_; }

  struct Link;

 private:
  std::shared_ptr<Link> link_;
  SuppliedFunction function_;
};

}  // namespace entrosim::python
