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
  using Call =
      std::function<void(const PointSet& samples, std::size_t n, std::span<double> estimates)>;

  struct Description {
    std::string name;
    std::string version;  // empty if the user gave none
    std::string source;   // a digest of its code
    double order = 1;
  };

  ExternalFunction(Description description, Call call);
  ExternalFunction(const ExternalFunction&) = delete;
  ExternalFunction& operator=(const ExternalFunction&) = delete;
  ~ExternalFunction();

  /// Appends it to every list of estimators in the config, in place of any earlier one or mere
  /// mention of its name.
  void add_to(Node& config) const;

  /// Whether a part of stored work comes from this function and must be redone: it has no version,
  /// or a new one. Throws InputError if its source has changed under the same version.
  [[nodiscard]] bool supersedes(const std::string& part) const;

 private:
  [[nodiscard]] Node settings() const;

  Description description_;
  std::string identity_;
};

}  // namespace entrosim
