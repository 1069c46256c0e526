#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <set>

#include "core/results.hpp"
#include "statistics/verdict.hpp"

namespace entrosim {

/// A quantity or claim of an experiment.
struct Quantity {
  std::string_view name;
  std::string_view meaning;
  int nats = 0;  // the power of the unit of entropy: 1 for a bias, 2 for a variance
};

/// Gathers the arrays of one case, from any number of threads and in any order.
class CaseBuilder {
 public:
  CaseBuilder(std::string name, std::vector<Axis> axes, std::size_t swept, std::string units);

  /// How many of its comparisons could call a true claim violated.
  std::size_t false_alarm_risks() const;
  /// Reaches the verdicts, as part of a study that has so many such comparisons in all.
  CaseResults take(std::size_t risks_in_study = 0);

 private:
  friend class Recorder;

  /// A comparison that waits for the study's level to be known.
  struct Pending {
    Comparison comparison;
    Claim* claim;
    std::size_t offset;
  };

  std::string place_text(const Position& at) const;

  CaseResults results_;
  std::string units_;
  std::vector<std::map<Label, std::size_t>> indices_;  // of the labels of each axis
  std::mutex writing_;
  std::map<std::string, QuantityArray, std::less<>> quantities_;
  std::map<std::string, Claim, std::less<>> claims_;
  std::deque<Pending> pending_;
  std::map<std::string, std::set<Position>> notes_;
  /// By reason, the quantities that lack limits somewhere, and those places.
  std::map<Withheld, std::pair<std::set<std::string>, std::set<Position>>> withheld_;
  std::map<std::string, FigureData> figure_data_;
};

/// Where a cell puts its results, in nats: a position on some of the case's axes. A quantity has
/// the axes of the recorder that it is put through.
class Recorder {
 public:
  /// `swept` is the position on the swept axes, which is the sweep's `point`.
  Recorder(CaseBuilder& builder, const Position& swept, std::size_t point);

  Recorder at(std::string_view axis, const Label& label) const;
  /// On an axis that is numbered from 1.
  Recorder at_index(std::string_view axis, std::size_t index) const {
    return at(axis, static_cast<std::int64_t>(index + 1));
  }
  /// For an estimator whose target is no logarithm, and so has no unit.
  Recorder without_units() const;

  /// A missing value is left out. Limits that are withheld get a note with the reason.
  void put(const Quantity& quantity, const Estimate& estimate) const;
  void put(const Quantity& quantity, double value) const { put(quantity, Estimate{value}); }
  /// Puts a probability, and its twin `log10_NAME`. The value is `estimate`·exp(`log_scale`).
  void put_probability(const Quantity& quantity, const Estimate& estimate,
                       double log_scale = 0) const;
  void judge(const Quantity& claim, const Comparison& comparison) const;
  /// A remark for the summary. Equal remarks are shown once, with the places that made them.
  void note(const std::string& text) const;
  /// Notes that realizations failed here, with the command that replays the first.
  void note_failures(std::int64_t failures, std::int64_t first) const;
  /// Data for the figure, which only the first points of a sweep keep.
  void put_figure_data(FigureData drawn) const;
  bool keeps_figure_data() const;

 private:
  double unit_factor(const Quantity& quantity) const;
  /// Finds or makes the quantity's array; the caller holds the lock.
  template <class Array>
  Array& array_in(std::map<std::string, Array, std::less<>>& arrays,
                  const Quantity& quantity) const;

  CaseBuilder* builder_;
  Position position_;
  std::vector<std::size_t> axes_;
  std::size_t point_;
  bool has_units_ = true;
};

}  // namespace entrosim
