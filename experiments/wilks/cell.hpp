#pragma once

#include "scoring/type_draws.hpp"
#include "wilks/families.hpp"

namespace entrosim::wilks {

/// What the cells of a series share.
struct Settings {
  explicit Settings(Arguments& arguments);

  CommonSettings common;
  NamedLaw law;
  ExponentialFamily model;
  ExponentialFamily null;
  double degrees;  // of freedom
  std::vector<double> levels;
  std::vector<double> critical_values;
  std::vector<std::int64_t> sizes;
};

/// Its tasks have a part for the statistic and then one for each level; the simulation's last is
/// for the estimate of θ.
class WilksCell final : public Cell {
 public:
  WilksCell(const Settings& settings, std::int64_t n);

  std::vector<Task> tasks() const override;
  void report(const Outcomes& outcomes, const Recorder& out) const override;
  std::optional<Replay> replay(std::int64_t realization) const override;

 private:
  std::span<const double> probabilities() const;
  double fit_cost() const;
  double operations() const;
  double statistic(const Projection& estimate, std::span<const double> counts) const;
  Task simulation(std::vector<std::string> parts) const;

  /// The statistic's mean, then the size at each level.
  std::vector<double> enumerate() const;

  const Settings* settings_;
  std::int64_t n_;
  std::string tested_;
  TypeDraws draws_;
  Lazy<std::vector<double>> enumerated_;
};

/// From the tally of that part.
Estimate mean_statistic(const Tally& tally, const Settings& settings, std::int64_t n);

}  // namespace entrosim::wilks
