#pragma once

#include "estimators/on_samples.hpp"
#include "estimators/points/graphs.hpp"
#include "scoring/errors.hpp"
#include "scoring/point_draws.hpp"

namespace entrosim::entropic_graphs {

/// The task's parts for the i-th γ. A length of zero is a length, but gives no entropy.
constexpr std::size_t length_part(std::size_t i) { return 3 * i; }
constexpr std::size_t entropy_part(std::size_t i) { return 3 * i + 1; }
constexpr std::size_t plugin_part(std::size_t i) { return 3 * i + 2; }

/// What the cells of a series share.
struct Settings {
  explicit Settings(Arguments& arguments);

  std::size_t dimension() const { return law.law->dimension(); }
  double alpha(std::size_t index) const {
    return 1 - gammas[index] / static_cast<double>(dimension());
  }

  CommonSettings common;
  NamedLaw law;
  std::vector<std::int64_t> sizes;
  std::vector<double> gammas;
  std::vector<double> entropies;  // Rényi's, of the order of each γ; NaN where there is none
  std::string refusal;
  Graph graph;
  std::string graph_name;
  Node cells;
  bool torus;
  Node partition;  // of the plug-in
  bool in_cube;    // whether the law lies in the unit cube
  bool uniform;    // whether it is the uniform law there
};

/// Its task "lengths" has three parts for each γ: L/n^α; its logarithm over 1 − α, which is the
/// entropy but for a constant; and the plug-in's error.
class GraphCell final : public Cell {
 public:
  GraphCell(const Settings& settings, std::int64_t n);

  std::vector<Task> tasks() const override;
  void report(const Outcomes& outcomes, const Recorder& cell) const override;
  std::optional<Replay> replay(std::int64_t realization) const override {
    return draws_.replay(realization);
  }

  std::int64_t cells_an_axis() const { return m_; }

 private:
  const Settings* settings_;
  PointDraws draws_;
  std::int64_t m_;
  std::vector<SampleEstimator> plugins_;  // of the order of each γ
};

/// Of the estimate from the graph or of the plug-in, whose moments these are, for the γ of that
/// index.
ErrorSummary graph_errors(const Settings& settings, std::size_t index, const Moments& moments);
ErrorSummary plugin_errors(const Settings& settings, std::size_t index, const Moments& moments);

}  // namespace entrosim::entropic_graphs
