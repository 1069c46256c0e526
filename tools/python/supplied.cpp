#include "supplied.hpp"

#include <cxxabi.h>
#include <nanobind/stl/string.h>
#include <unistd.h>

#include <cstring>
#include <optional>

namespace nb = nanobind;

namespace entrosim::python {
namespace {

using Lent = std::shared_ptr<std::atomic<PyObject*>>;

/// Calls a method that returns bytes. An interpreter that shuts down ends any thread which wants
/// the GIL by unwinding it, and the engine's threads would abort on that. So no destructor here
/// touches Python, and such a thread waits for the process to end.
template <class... Arguments>
std::string call_method(const Lent& lent, const char* name, const char* format,
                        Arguments... arguments) {
  std::optional<std::string> bytes;
  try {
    if (*lent != nullptr) {
      const PyGILState_STATE python = PyGILState_Ensure();
      PyObject* const object = *lent;
      PyObject* const result =
          object ? PyObject_CallMethod(object, name, format, arguments...) : nullptr;
      if (result && PyBytes_Check(result))
        bytes.emplace(PyBytes_AsString(result), PyBytes_Size(result));
      Py_XDECREF(result);
      PyErr_Clear();
      PyGILState_Release(python);
    }
  } catch (const abi::__forced_unwind&) {
    while (true) pause();
  }
  if (!bytes) throw RunError("a Python estimator failed");  // Supplied has kept its exception
  return *bytes;
}

ExternalFunction::Code code_of(const Lent& lent) {
  const auto call = [lent](const PointSet& samples, std::size_t n, std::span<double> estimates) {
    const std::string found = call_method(
        lent, "estimate", "y#nn", reinterpret_cast<const char*>(samples.coordinates.data()),
        static_cast<Py_ssize_t>(samples.coordinates.size_bytes()), static_cast<Py_ssize_t>(n),
        static_cast<Py_ssize_t>(samples.dimension));
    std::memcpy(estimates.data(), found.data(), std::min(found.size(), estimates.size_bytes()));
  };
  return {call, [lent] { return call_method(lent, "settings", ""); }};
}

}  // namespace

SuppliedFunction::SuppliedFunction(nb::handle supplied)
    : object_(std::make_shared<std::atomic<PyObject*>>(supplied.ptr())),
      function_({nb::cast<std::string>(supplied.attr("name")),
                 nb::cast<std::string>(supplied.attr("version")),
                 nb::cast<std::string>(supplied.attr("source")),
                 nb::cast<double>(supplied.attr("order"))},
                code_of(object_)) {}

}  // namespace entrosim::python
