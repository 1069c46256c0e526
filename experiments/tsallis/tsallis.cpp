#include <fmt/format.h>

#include <cmath>

#include "core/limits.hpp"
#include "distributions/smoothed.hpp"
#include "tsallis/cell.hpp"
#include "tsallis/theory.hpp"

namespace entrosim::tsallis {
namespace {

class TsallisSeries final : public SeriesOf<Settings, TsallisCell> {
 public:
  using SeriesOf::SeriesOf;

  std::vector<Axis> axes() const override {
    return {axis_of("n", settings().sizes), axis_of("v", settings().vs),
            axis_of("k", settings().ks),
            numbered_axis("root", settings().ks.empty() ? 0 : most_roots)};
  }

  void conclude(std::span<const Outcomes> cells, const Recorder& out) const override {
    out.put({"beta", "the least variance of the mixture's normal components"}, settings().beta);
    if (!settings().runs_exact && settings().common.exact != CommonSettings::Exact::never) {
      out.note(
          "exact values are left out; they are known on the line, for mixtures of normals and for "
          "products");
    }
    for (std::size_t i = 0; i < settings().vs.size(); ++i) {
      if (const auto* exact = cells[0].values("exact", i))
        conclude_v(*exact, out.at("v", settings().vs[i]));
    }
    for (std::size_t i = 0; i < settings().ks.size(); ++i) {
      if (const auto* exact = cells[0].values("exact", settings().vs.size() + i))
        conclude_k(i, *exact, out);
    }
  }

 private:
  static void conclude_v(std::span<const double> exact, const Recorder& out) {
    out.put({"s2_exact", "S2(X + sqrt(v) N)"}, exact[0]);
    out.put({"s2_slope_exact", "its slope in v"}, exact[1]);
    out.put({"s2_curvature_exact", "its second derivative"}, exact[2]);
    out.put({"relative_slope_exact", "R: the slope over that of pure noise"}, exact[3]);
    out.judge({"monotone_exact", "Lemma 2: s2_slope_exact >= 0"},
              Comparison::at_least({exact[1]}, {0}));
    out.judge({"slope_bound", "Lemma 3: relative_slope_exact <= 1"},
              Comparison::at_most({exact[3]}, {1}));
    out.judge({"concave_exact", "Lemma 4: s2_curvature_exact <= 0"},
              Comparison::at_most({exact[2]}, {0}));
  }

  void conclude_k(std::size_t index, std::span<const double> exact, const Recorder& series) const {
    const double k = settings().ks[index];
    const Recorder out = series.at("k", k);
    const std::span<const double> roots = exact.subspan(1, static_cast<std::size_t>(exact[0]));
    out.put({"roots_exact", "the number of v at which R = 1/k"}, exact[0]);
    out.put({"v0_exact", "the smallest of them"}, roots[0]);
    out.put({"measure_v_exact", "V = v0 (k^(2/3) - 1)"}, measure_v(roots[0], k));
    for (std::size_t root = 0; root < std::min(most_roots, roots.size()); ++root) {
      out.at("root", static_cast<std::int64_t>(root + 1))
          .put({"measure_v_roots_exact", "V at each root"}, measure_v(roots[root], k));
    }
    out.judge({"v_at_least_beta", "Lemma 5: measure_v_exact >= beta, for a mixture of normals"},
              Comparison::at_least({measure_v(roots[0], k)}, {settings().beta})
                  .assuming(!std::isnan(settings().beta)));
    if (index > 0) return;
    std::vector<double> vs;
    for (int i = 1; i <= tangent_points; ++i) vs.push_back(roots[0] * 2 * i / tangent_points);
    series.put_figure_data(
        {"tangent", {{"v", vs}, {"s2", {exact.end() - tangent_points, exact.end()}}}});
  }
};

const Registry<Experiment>::Add tsallis_experiment(
    {{"tsallis",
      "the kernel estimate of Tsallis's S2 and the measure V, after Marti, de Cabrera and Riba",
      {{"distribution", "", "the law to sample"},
       {"n", "", "a grid of sample sizes"},
       {"v", "", "a grid of noise variances"},
       {"k", "", "a grid of slope ratios above 1, for the measure V on the line"}}},
     {"n", "v", "k"},
     {{{"beta"}, ""},
      {{"s2", "s2_exact", "s2_slope", "s2_slope_exact", "s2_variance", "s2_variance_exact"}, ""},
      {{"measure_v", "measure_v_exact", "measure_v_sd", "several_roots", "roots_exact", "failures"},
       ""}},
     {("distribution: {type: mixture, components: "
       "[{type: normal, mean: -1, sd: 1/2}, {type: normal, mean: 1, sd: 1/2}]}"),
      "n: [100, 1000]", "v: {from: 0.01, to: 10, factor: 10}", "k: [2, 5, 10]",
      "realizations: 1000"},
     [](Arguments& arguments) { return std::make_unique<TsallisSeries>(arguments); }});

}  // namespace

Settings::Settings(Arguments& arguments)
    : common(arguments, {"monte_carlo", "exact"}),
      law(read_distribution(arguments.node("distribution"))),
      sizes(read_sizes(arguments, 2, limit::points)),
      beta(cluster_variance(*law.law)),
      runs_exact(common.runs_exact(0) && can_smooth(*law.law)) {
  if (arguments.has("v") || !arguments.has("k")) vs = read_grid(arguments.node("v"), positive);
  if (arguments.has("k")) ks = read_grid(arguments.node("k"), Allowed::from_to(1.0001, 1e9));
  if (!ks.empty() && law.law->dimension() > 1)
    arguments.node("k").fail("the measure V is defined on the line; remove 'k'");
  if (!ks.empty() && law.law->atoms() && std::exp(-law.law->renyi(2)) * ks.back() >= 1) {
    arguments.node("k").fail(fmt::format(
        "at least 1/k of this law's pairs are tied, so V has no root; keep k below {:.4g}",
        std::exp(law.law->renyi(2))));
  }
  // Whatever stands in the way of the exact values is found before the run.
  if (runs_exact || common.exact == CommonSettings::Exact::always) {
    arguments.node("distribution").locate([&] {
      return smoothed_means(*law.law, vs.empty() ? 1 : vs[0]);
    });
  }
}

}  // namespace entrosim::tsallis
