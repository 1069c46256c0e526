#pragma once

#include "config/arguments.hpp"
#include "engine/recorder.hpp"
#include "random/stream.hpp"

namespace entrosim {

/// The methods that an experiment offers. Only importance sampling does not run by default.
enum class Methods : std::uint8_t { monte_carlo, with_exact, with_importance };

/// A count of operations as `runs_exact` takes it: infinite beyond some hours of work.
inline double if_in_reach(double operations) { return operations <= 1e13 ? operations : infinity; }

/// The rule that stops a cell once the standard errors of a quantity are small enough. The cell
/// runs in rounds, and the size of each follows from the results of the one before.
struct Precision {
  explicit Precision(const Node& node);

  /// Enough to judge the spread, and few enough for the slowest cells.
  static constexpr std::int64_t first_round = 200;

  std::string quantity;
  Location where;  // of its name
  double relative = 0;
  double absolute = 0;  // in the results' unit
};

/// The settings that every experiment has. Its own derive from these.
struct CommonSettings {
  enum class Exact : std::uint8_t { never, if_cheap, always };

  CommonSettings(Arguments& arguments, Methods offered, std::int64_t least_n, std::int64_t most_n);

  /// The axes of the results, in order. An experiment with more than "n" hides this.
  std::vector<Axis> axes() const { return {axis_of("n", sizes)}; }

  /// By a count of operations, never a timing, so that the choice is the same on every machine.
  /// Infinitely many stand for a computation that is out of reach.
  bool runs_exact(double operations) const;
  /// Notes, if so, that exact values were left out for their cost.
  void note_if_costly(double operations, const Recorder& out) const;
  /// The random stream of that key and purpose, under this seed.
  Stream stream(const Key& key, const std::string& purpose) const;

  std::string seed;  // "seed=2012", with which keys and the names of streams begin
  std::vector<std::int64_t> sizes;
  std::int64_t realizations = 0;  // with a `precision`, the most
  std::optional<Precision> precision;
  bool monte_carlo = false;
  bool importance = false;
  Exact exact = Exact::never;
  double nats_per_unit = 1;
};

}  // namespace entrosim
