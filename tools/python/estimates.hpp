#pragma once

#include <nanobind/nanobind.h>

namespace entrosim::python {

/// Adds `read` and `estimate`.
void bind_estimates(nanobind::module_& module);

}  // namespace entrosim::python
