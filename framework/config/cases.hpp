#pragma once

#include <string>
#include <vector>

#include "config/node.hpp"
#include "core/results.hpp"

namespace entrosim {

/// One named case of a config: the shared settings with its own on top, and its sweep.
class Case {
 public:
  /// Sweeping one of `grid_keys`, which are axes already, just sets that grid.
  Case(const Node& config, const Node* own, std::span<const std::string> grid_keys);

  const std::string& name() const { return name_; }
  /// The name as the user wants it typeset; empty if they did not say.
  const std::string& latex() const { return latex_; }
  const std::vector<Axis>& swept() const { return axes_; }
  /// The size of the sweep's product; 1 without a sweep.
  std::size_t points() const { return points_; }
  Node settings(std::size_t point) const;
  /// "distribution.sd=0.1, partition.bins=4".
  std::string describe(std::size_t point) const;

 private:
  /// Of a swept key: those that its entry lists, or the numbers of its grid.
  struct Values {
    Node entry;
    std::vector<double> grid;

    Node operator[](std::size_t index) const;
  };

  void add_axis(const Node& entry);
  /// The index on each swept axis; the last varies fastest.
  Position position(std::size_t point) const;

  std::string name_ = "default";
  std::string latex_;
  Node settings_;
  std::vector<Axis> axes_;
  std::vector<Values> values_;  // of each axis
  std::size_t points_ = 1;
};

/// The `latex` of a case or an estimator. Refuses the slips that would break a table.
const std::string& read_latex(const Node& entry);

std::vector<Case> read_cases(const Node& config, std::span<const std::string> grid_keys);

}  // namespace entrosim
