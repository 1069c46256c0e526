#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/ranges.hpp"
#include "statistics/tally.hpp"

namespace entrosim {

/// The finished work on one part of a task.
struct Record {
  RangeSet blocks;  // the realizations of the whole blocks in `tally`
  Tally tally;
  Range short_block;  // kept apart, since an extension has to redo it
  Tally short_tally;
  std::optional<std::vector<double>> values;  // of a computation

  /// The union of the two. Throws InputError if they share a realization.
  void merge(Record other);
  RangeSet realizations() const;
  Tally total() const;

  std::string pack() const;
  static Record unpack(std::string_view bytes);
};

/// Finished work under its keys. Resuming, extending and merging are all `merge`.
class WorkStore {
 public:
  struct Entry {
    int version = 0;
    std::map<std::string, std::string> parts;  // packed records, since a sweep can have millions

    friend bool operator==(const Entry&, const Entry&) = default;
  };

  void add(const std::string& key, int version, const std::string& part, const Record& record);
  void merge(WorkStore other);
  /// Whether there were any.
  bool erase_parts(const std::function<bool(const std::string& part)>& unwanted);

  /// An empty record if there is none.
  Record find(const std::string& key, const std::string& part) const;
  const std::map<std::string, Entry>& entries() const { return entries_; }
  bool empty() const { return entries_.empty(); }
  /// Whether everything in `other` is here too.
  bool covers(const WorkStore& other) const;
  friend bool operator==(const WorkStore&, const WorkStore&) = default;

  std::string pack() const;
  static WorkStore unpack(std::string_view bytes);

 private:
  std::map<std::string, Entry> entries_;
};

}  // namespace entrosim
