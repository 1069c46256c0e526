#include "entropic_graphs/cell.hpp"

#include <fmt/format.h>

#include <cmath>

#include "entropic_graphs/lengths.hpp"
#include "estimators/points/neighbours.hpp"
#include "scoring/score_sheet.hpp"
#include "statistics/special.hpp"

namespace entrosim::entropic_graphs {
namespace {

struct Workspace {
  Observation observation;
  CellGraphs cells;
  std::vector<double> lengths;
};

/// On the torus the k-th neighbour's ball has a beta-distributed volume, unless it wraps around.
bool wraps_seldom(double n, double dimension, double k) {
  return beta_upper(k, n - k, std::exp(log_ball_volume(dimension)) * std::exp2(-dimension)) < 1e-9;
}

}  // namespace

GraphCell::GraphCell(const Settings& settings, std::int64_t n)
    : settings_(&settings),
      draws_(settings.common, settings.law, n),
      m_(read_integer(settings.cells, 1, 1'000'000, size_variables(n, settings.dimension()))) {
  if (m_ > 1 && (settings.torus || !settings.in_cube)) {
    settings.cells.fail(
        "cells cut the unit cube, which is not joined up; use a law on [0, 1] in each axis, and no "
        "torus");
  }
  if (std::pow(static_cast<double>(m_), static_cast<double>(settings.dimension())) > 4e9) {
    settings.cells.fail("there are more than 4e9 cells in all; use fewer on each axis");
  }
  for (std::size_t i = 0; i < settings.gammas.size(); ++i) {
    Node plugin = Node::map("", settings.partition.where);
    plugin.put(Node::scalar("type", "plugin", plugin.where));
    plugin.put(Node::scalar("order", number_text(settings.alpha(i)), plugin.where));
    plugins_.emplace_back(plugin, Source{n, settings.dimension(), false, settings.law.law.get(),
                                         &settings.partition});
  }
}

std::vector<Task> GraphCell::tasks() const {
  const auto n = static_cast<double>(draws_.n());
  const auto d = static_cast<double>(draws_.dimension());
  Task task = draws_.task("lengths", settings_->graph.cost(n, d),
                          std::array{settings_->graph.buffers(d), plugins_[0].buffers(d)});
  task.refusal = settings_->refusal;
  for (std::size_t i = 0; i < plugins_.size(); ++i) {
    const std::string graph =
        fmt::format("graph={}, cells={}, torus={}, gamma={}", settings_->graph_name, m_,
                    settings_->torus, settings_->gammas[i]);
    task.parts.insert(task.parts.end(),
                      {graph, "logarithm of " + graph, "estimator=" + plugins_[i].identity()});
  }
  task.make_simulator = [this, n] {
    return simulator_of([this, n, own = std::make_shared<Workspace>()](std::int64_t realization,
                                                                       ScoreSheet& sheet) {
      const std::vector<double>& gammas = settings_->gammas;
      draws_.draw(realization,
                  own->observation.reset(draws_.n(), draws_.dimension(), settings_->torus));
      own->lengths.assign(gammas.size(), 0);
      const auto add_lengths = [&](Sample& sample) {
        for (std::size_t i = 0; i < gammas.size(); ++i) {
          if (sheet.wants(length_part(i)) || sheet.wants(entropy_part(i)))
            own->lengths[i] += settings_->graph.length(sample, gammas[i]);
        }
      };
      own->cells.for_each_cell(own->observation.sample, m_, std::cref(add_lengths));
      for (std::size_t i = 0; i < gammas.size(); ++i) {
        const double alpha = settings_->alpha(i);
        const double normalized = own->lengths[i] / std::pow(n, alpha);
        sheet.put(length_part(i), realization, {normalized});
        sheet.put(entropy_part(i), realization, {std::log(normalized) / (1 - alpha)});
        if (sheet.wants(plugin_part(i)))
          sheet.put(plugin_part(i), realization,
                    {plugins_[i].estimate_or_fail(own->observation) - settings_->entropies[i]});
      }
    });
  };
  return {std::move(task)};
}

ErrorSummary graph_errors(const Settings& settings, std::size_t index, const Moments& moments) {
  const Estimate beta = settings.graph.constant(settings.dimension(), settings.gammas[index]);
  const double power = 1 - settings.alpha(index);
  return ErrorSummary(moments, -std::log(beta.value) / power - settings.entropies[index],
                      std::fmax(beta.se, 0) / beta.value / power);
}

ErrorSummary plugin_errors(const Settings& settings, std::size_t index, const Moments& moments) {
  return ErrorSummary(moments, std::isnan(settings.entropies[index]) ? missing : 0);
}

void GraphCell::report(const Outcomes& outcomes, const Recorder& cell) const {
  const auto n = static_cast<double>(draws_.n());
  const auto d = static_cast<double>(draws_.dimension());
  if (m_ > 1)
    cell.put({"cells_per_axis", "m, of the partition approximation"}, static_cast<double>(m_));
  for (std::size_t i = 0; i < plugins_.size(); ++i) {
    const double gamma = settings_->gammas[i];
    const double alpha = settings_->alpha(i);
    const Recorder out = cell.at("gamma", gamma);
    if (const Tally* plugin = outcomes.tally("lengths", plugin_part(i)))
      plugin_errors(*settings_, i, draws_.moments(*plugin))
          .put(out.at("estimator", "plugin"), *plugin);
    if (const Tally* own = outcomes.tally("lengths", entropy_part(i)))
      graph_errors(*settings_, i, draws_.moments(*own))
          .put(out.at("estimator", settings_->graph_name), *own);
    const Tally* tally = outcomes.tally("lengths", length_part(i));
    if (!tally) continue;
    const Moments lengths = draws_.moments(*tally);
    out.put({"normalized_length", "the mean of L/n^alpha"}, lengths.mean());
    out.put({"length_variance", "the variance of L"},
            lengths.variance().scaled(std::pow(n, 2 * alpha)));

    const auto k = static_cast<double>(settings_->graph.k);
    if (!settings_->uniform || !settings_->torus || k == 0 || k >= n || !wraps_seldom(n, d, k))
      continue;
    const double beta = settings_->graph.constant(draws_.dimension(), gamma).value;
    const double exact =
        beta * std::exp((1 - alpha) * std::log(n) + log_beta(n, gamma / d) - log_gamma(gamma / d));
    out.put({"normalized_length_exact", "the mean of L/n^alpha"}, exact);
    out.judge({"agree_normalized_length", "normalized_length = normalized_length_exact"},
              Comparison::equal(lengths.mean(), {exact}).doubted_if(lengths.count() < 100));
  }
}

}  // namespace entrosim::entropic_graphs
