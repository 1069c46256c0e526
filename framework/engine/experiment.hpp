#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "config/registry.hpp"
#include "engine/recorder.hpp"
#include "engine/task.hpp"

/// What an experiment supplies. Scheduling, progress, resuming, shards, files and tables are the
/// engine's, and the engine knows no entropy.
namespace entrosim {

/// What the tasks of a cell have returned so far, by task name and part index.
class Outcomes {
 public:
  struct Part {
    Tally tally;
    std::optional<std::vector<double>> values;
  };

  void add(const std::string& task, Part part) { tasks_[task].push_back(std::move(part)); }

  /// Null if there is no such task, or no realization of it is done.
  const Tally* tally(const std::string& task, std::size_t part = 0) const;
  /// Null if there is no such task, or it is not done.
  const std::vector<double>* values(const std::string& task, std::size_t part = 0) const;

 private:
  std::map<std::string, std::vector<Part>> tasks_;
};

/// The realization that `replay` redoes, and what came of it.
struct Replay {
  std::vector<std::string> columns;
  std::vector<double> sample;  // row after row
  std::vector<std::string> remarks;
};

/// One sample size of a series. It is immutable, and cheap to make: the engine makes it once to
/// validate it, once to run it and once to report it. Tables belong in a Lazy member.
class Cell {
 public:
  Cell() = default;
  Cell(const Cell&) = delete;
  Cell& operator=(const Cell&) = delete;
  virtual ~Cell() = default;

  /// Their functions may refer to the cell.
  virtual std::vector<Task> tasks() const = 0;
  /// `out` is placed at the cell's n. Any outcome may be absent: `check` has none at all.
  virtual void report(const Outcomes& outcomes, const Recorder& out) const = 0;
  /// Empty if the experiment has no samples to show.
  virtual std::optional<Replay> replay(std::int64_t /*realization*/) const { return std::nullopt; }
};

/// One case at one point of its sweep.
class Series {
 public:
  Series() = default;
  Series(const Series&) = delete;
  Series& operator=(const Series&) = delete;
  virtual ~Series() = default;

  /// The axes of its results, in order. One is "n", with a whole number for each cell.
  virtual std::vector<Axis> axes() const = 0;
  virtual std::unique_ptr<Cell> cell(std::int64_t n) const = 0;
  /// Results that hold for every n, or span them. `cells` are in the order of the axis.
  virtual void conclude(std::span<const Outcomes> cells, const Recorder& out) const = 0;
};

/// The usual series: it reads its settings once, and makes each cell from them and an n.
template <class Settings, class OwnCell>
class SeriesOf : public Series {
 public:
  explicit SeriesOf(Arguments& arguments) : settings_(arguments) {}

  std::unique_ptr<Cell> cell(std::int64_t n) const final {
    return std::make_unique<OwnCell>(settings_, n);
  }

 protected:
  const Settings& settings() const { return settings_; }

 private:
  Settings settings_;
};

/// A kind of study. Add one with a Registry<Experiment>::Add in a folder of its own.
struct Experiment {
  Description about;
  /// The keys whose values are axes of the results.
  std::vector<std::string> grids;
  std::vector<SummaryTable> summary;
  /// The settings of a small study, a line each; `init` adds their help as comments.
  std::vector<std::string> example;
  /// The series must copy what it needs of `arguments`.
  std::function<std::unique_ptr<Series>(Arguments&)> make;

  static constexpr std::string_view kind = "experiment";
  static std::vector<Parameter> common_parameters();
};

/// The settings that every experiment has.
struct CommonSettings {
  enum class Exact : std::uint8_t { never, if_cheap, always };

  /// `methods` are those that the experiment offers; the first `defaults` of them run by default.
  CommonSettings(Arguments& arguments, const std::vector<std::string>& methods,
                 std::size_t defaults = 2);

  /// By a count of operations, never a timing, so that the choice is the same on every machine.
  /// Infinitely many stand for a computation that is out of reach.
  bool runs_exact(double operations) const;

  /// Notes, if so, that exact values were left out for their cost.
  void note_if_costly(double operations, const Recorder& out) const;

  std::string seed;  // "seed=2012", with which keys and the names of streams begin
  std::int64_t realizations = 0;
  bool monte_carlo = false;
  bool importance = false;
  Exact exact = Exact::never;
  double nats_per_unit = 1;
};

/// Reads the grid `n`.
std::vector<std::int64_t> read_sizes(Arguments& arguments, std::int64_t least, std::int64_t most);

template <class Value>
Axis axis_of(std::string name, const std::vector<Value>& values) {
  return {std::move(name), {values.begin(), values.end()}};
}

/// With the labels 1, 2, ..., `count`.
Axis numbered_axis(std::string name, std::size_t count);

/// "eta=0.05", "eta=0.1", ...
std::vector<std::string> parts_of(std::string_view name, std::span<const double> values);

}  // namespace entrosim
