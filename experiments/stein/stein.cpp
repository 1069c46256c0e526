#include <map>

#include "core/limits.hpp"
#include "stein/cell.hpp"

namespace entrosim::stein {
namespace {

/// On the letters of both laws.
Hypotheses hypotheses_of(const Distribution& null, const Distribution& alternative) {
  if (null.dimension() != alternative.dimension())
    throw ValueError("the two laws differ in dimension; give them the same");
  std::map<std::vector<double>, std::array<double, 2>> letters;
  for (std::size_t which = 0; const Distribution* law : {&null, &alternative}) {
    const auto d = static_cast<std::ptrdiff_t>(law->dimension());
    for (auto point = law->atoms()->points.begin(); const double p : law->atoms()->probabilities) {
      letters[{point, point + d}][which] = p;
      point += d;
    }
    ++which;
  }
  std::array<std::vector<double>, 2> laws;
  for (const auto& [point, pair] : letters) {
    laws[0].push_back(pair[0]);
    laws[1].push_back(pair[1]);
  }
  return {laws[0], laws[1]};
}

class SteinSeries final : public SeriesOf<Settings, SteinCell> {
 public:
  using SeriesOf::SeriesOf;

  std::vector<Axis> axes() const override { return {axis_of("n", settings().sizes)}; }

  void conclude(std::span<const Outcomes> cells, const Recorder& out) const override {
    const double limit = settings().hypotheses.divergence;
    out.put({"rate_limit", "D(p0 || p1)", 1}, limit);
    if (cells.size() < 2) return;
    const auto gap = [&](std::size_t i) {
      const std::int64_t n = settings().sizes[i];
      return distance_from(
          SteinCell(settings(), n).methods(cells[i]).best_rate(static_cast<double>(n)), limit);
    };
    judge_approach(out, {"stein", "Stein's lemma: the rate nears rate_limit as n grows", 1}, gap(0),
                   gap(cells.size() - 1), std::isfinite(limit));
  }
};

const Registry<Experiment>::Add stein_experiment(
    {{"stein",
      "the error of the most powerful test between two discrete laws, against Stein's lemma",
      {{"p0", "", "the null law, which is discrete"},
       {"p1", "", "the alternative, likewise"},
       {"level", "0.05", "the chance of rejecting p0 when it is true"},
       {"n", "", "a grid of sample sizes"}}},
     {"n"},
     {{{"rate_limit"}, ""},
      {{"size", "beta", "beta_importance", "beta_exact", "rate_exact", "rate_second_order"}, ""}},
     {"p0: [0.5, 0.5]", "p1: [0.2, 0.8]", "level: 0.05", "n: [10, 100, 1000]",
      "methods: [monte_carlo, exact, importance]", "realizations: 1e5"},
     [](Arguments& arguments) { return std::make_unique<SteinSeries>(arguments); }});

}  // namespace

Settings::Settings(Arguments& arguments)
    : common(arguments, {"monte_carlo", "exact", "importance"}),
      null(read_finite_law(arguments.node("p0"))),
      alternative(read_finite_law(arguments.node("p1"))),
      hypotheses(
          arguments.node("p1").locate([&] { return hypotheses_of(*null.law, *alternative.law); })),
      level(arguments.number("level", Allowed::from_to(1e-12, 1 - 1e-12))),
      sizes(read_sizes(arguments, 1, limit::sample_size / 1000)) {}

}  // namespace entrosim::stein
