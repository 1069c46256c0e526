#pragma once

#include "scoring/point_draws.hpp"

namespace entrosim::tsallis {

/// Samples with more roots than this are rare; their further roots are only counted.
inline constexpr std::size_t most_roots = 5;
/// The points on which the tangent's figure draws S, from v₀/20 to 2·v₀.
inline constexpr int tangent_points = 40;

/// What the cells of a series share.
struct Settings {
  explicit Settings(Arguments& arguments);

  CommonSettings common;
  NamedLaw law;
  std::vector<std::int64_t> sizes;
  std::vector<double> vs;
  std::vector<double> ks;
  double beta;  // of a mixture of normals
  bool runs_exact;
};

/// The task "estimates" has a part for each v, and then for each k one for V and one for each root.
/// The task "exact", which all cells share, has a part for each v, with S, S′, S″ and R; and then
/// one for each k, with the number of roots, the roots, and S on the tangent's points.
class TsallisCell final : public Cell {
 public:
  TsallisCell(const Settings& settings, std::int64_t n)
      : settings_(&settings), draws_(settings.common, settings.law, n) {}

  std::vector<Task> tasks() const override;
  void report(const Outcomes& outcomes, const Recorder& out) const override;
  std::optional<Replay> replay(std::int64_t realization) const override {
    return draws_.replay(realization);
  }

 private:
  std::size_t part_of_k(std::size_t index) const {
    return settings_->vs.size() + index * (1 + most_roots);
  }
  Task estimates_task() const;
  Task exact_task() const;
  void report_v(std::size_t index, const Outcomes& outcomes, const Recorder& out) const;
  void report_k(std::size_t index, const Outcomes& outcomes, const Recorder& out) const;

  const Settings* settings_;
  PointDraws draws_;
};

}  // namespace entrosim::tsallis
