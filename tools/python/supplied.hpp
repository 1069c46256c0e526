#pragma once

#include <nanobind/nanobind.h>

#include <memory>

#include "estimators/external.hpp"

namespace entrosim::python {

/// Lends a Python estimator, an own_estimators.Supplied, to the studies of this process. It is made
/// and destroyed with the GIL. The threads of an abandoned run may outlive it, and then get errors.
class SuppliedFunction {
 public:
  explicit SuppliedFunction(nanobind::handle supplied);
  SuppliedFunction(const SuppliedFunction&) = delete;
  SuppliedFunction& operator=(const SuppliedFunction&) = delete;
  ~SuppliedFunction() { withdraw(); }

  /// No call starts any more, and those under way get a KeyboardInterrupt.
  void withdraw() const;

  const ExternalFunction& function() const { return function_; }

  struct Link;

 private:
  std::shared_ptr<Link> link_;
  ExternalFunction function_;
};

}  // namespace entrosim::python
