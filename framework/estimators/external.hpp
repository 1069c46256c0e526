#pragma once

#include <functional>
#include <string>

#include "estimators/on_samples.hpp"

namespace entrosim {

/// A function that the calling program lends to studies for as long as this object lives. Configs
/// refer to it as {type: external, function: NAME, version: ..., source: ...}, so that any entrosim
/// can read and merge its results, though only that program can add to them.
class ExternalFunction {
 public:
  struct Code {
    std::function<void(const PointSet& samples, std::size_t n, std::span<double> estimates)> call;
    /// A digest of the values that it holds, for a function whose results are random.
    std::function<std::string()> settings;
  };

  struct Description {
    std::string name;
    std::string version;  // empty if the user gave none
    std::string source;   // a digest of its code
    double order = 1;
  };

  ExternalFunction(Description description, Code code);
  ExternalFunction(const ExternalFunction&) = delete;
  ExternalFunction& operator=(const ExternalFunction&) = delete;
  ~ExternalFunction();

  /// Appends it to every list of estimators in the config, in place of any earlier one or mere
  /// mention of its name.
  void add_to(Node& config) const;

  /// A test of whether a part of stored work comes from this function and must be redone: it has no
  /// version, or a new one. The test throws InputError if the source has changed under one version.
  std::function<bool(const std::string& part)> supersedes() const;

 private:
  Node settings() const;

  Description description_;
  std::string identity_;
};

/// "the estimator 'NAME'", from the name of a part of its work.
std::string supplied_estimator_in(const std::string& part);

/// Throws the InputError for stored work that is from another function of this name and version.
[[noreturn]] void fail_changed_estimator(const std::string& part);

}  // namespace entrosim
