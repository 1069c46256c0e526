#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "distributions/own_law.hpp"

namespace entrosim {

/// The files of counts that a study's `fitted` laws name. Each is read once.
class CountFiles {
 public:
  /// `record` is as `record()` gave it, or null. Its files are not read again.
  explicit CountFiles(const Node* record);

  /// `file` holds a path; `column` may be empty.
  Frequencies at(const Node& file, const std::string& column);
  /// A list of those that `at` was asked for.
  Node record() const;

  std::function<Frequencies(const Node& file, const std::string& column)> read;

 private:
  using Columns = std::map<std::pair<std::string, std::string>, Frequencies>;

  mutable std::mutex reading_;
  Columns recorded_;
  Columns used_;
};

/// The laws that the calling program supplies, by the names that a config calls them.
class OwnLaws {
 public:
  /// `record` is as `record()` gave it, or null.
  explicit OwnLaws(const Node* record);

  /// In place of any record of that name. It must come before the study is planned.
  void supply(SuppliedDistribution distribution);
  bool has(const std::string& name) const { return families_.contains(name); }
  const std::vector<std::string>& parameters(const std::string& name) const {
    return families_.at(name).supplied.parameters;
  }
  /// Each is made once. Throws ValueError.
  std::shared_ptr<const OwnLaw> at(const std::string& name, const Variables& given);

  /// Those that `at` was asked for.
  std::vector<std::shared_ptr<const OwnLaw>> used() const;
  /// A map of them.
  Node record() const;

 private:
  using ByLabel = std::map<std::string, std::shared_ptr<const OwnLaw>>;
  struct Family {
    SuppliedDistribution supplied;
    ByLabel recorded{};
    ByLabel used{};
  };

  mutable std::mutex making_;
  std::map<std::string, Family> families_;
};

/// What the laws of a study take from outside its config: files of counts, and the calling
/// program's functions. Whatever planning asks of those is recorded in the config that is stored,
/// so that any entrosim can read and merge the results without them.
class Outside {
 public:
  /// It starts from the config's records.
  explicit Outside(const Node& config);

  /// The one that travels with the config and its copies. The first call attaches it.
  static std::shared_ptr<Outside> of(Node& config);
  /// Null unless `settings` has marked the node as a name of something outside.
  static Outside* marking(const Node& node);

  /// The config without its records, and with those marks. It refers to this object.
  Node settings(Node config);
  void record_in(Node& config) const;

  CountFiles count_files;
  OwnLaws own_laws;

 private:
  void mark(Node& node);
};

}  // namespace entrosim
