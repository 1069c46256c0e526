#include <algorithm>
#include <cmath>

#include "core/limits.hpp"
#include "information/entropy.hpp"
#include "sanov/cell.hpp"

namespace entrosim::sanov {
namespace {

class SanovSeries final : public SeriesOf<Settings, SanovCell> {
 public:
  using SeriesOf::SeriesOf;

  std::vector<Axis> axes() const override {
    return {axis_of("n", settings().sizes), settings().letters,
            numbered_axis("constraint", settings().event.nearest().constraints.size())};
  }

  void conclude(std::span<const Outcomes> cells, const Recorder& out) const override {
    const Projection& projection = settings().event.nearest().projection;
    out.put({"rate_limit", "D(projection || law)", 1}, projection.divergence);
    put_by_letter(out, {"law", "the sampled law"}, settings().probabilities());
    put_maximum_entropy(out);
    if (projection.kind == Projection::Kind::infeasible) {
      return out.note(
          "the event is infeasible: no law on the sampled letters meets its constraints, so its "
          "probability is 0");
    }
    put_by_letter(out, {"projection", "the law in the event that is nearest to the sampled one"},
                  projection.law);
    out.put({"projection_entropy", "its entropy", 1}, shannon_entropy(projection.law));
    if (projection.kind == Projection::Kind::boundary) {
      out.note(
          "the target is on the boundary: the projection gives some letters no mass, and no finite "
          "theta exists");
    }
    for (std::size_t k = 0;
         projection.kind == Projection::Kind::interior && k < projection.theta.size(); ++k) {
      out.at("constraint", static_cast<std::int64_t>(k + 1))
          .put(
              {"theta", "the tilt that meets each constraint; at_most tilts the negated statistic"},
              projection.theta[k]);
    }
    if (settings().event.has_rival())
      out.note(
          "several laws in the event are equally near; the projection shown is the first, and the "
          "conditional law tends to a mixture");
    if (cells.size() > 1) judge_limits(cells, out);
  }

 private:
  void put_by_letter(const Recorder& out, const Quantity& measure,
                     std::span<const double> law) const {
    for (std::size_t x = 0; x < law.size(); ++x)
      out.at("x", settings().letters.labels[x]).put(measure, law[x]);
  }

  void put_maximum_entropy(const Recorder& out) const {
    const std::size_t letters = settings().letters.labels.size();
    Projection best{Projection::Kind::infeasible, {}, {}, infinity};
    for (const Piece& piece : settings().event.pieces) {
      Projection own =
          i_projection(std::vector(letters, 1 / static_cast<double>(letters)), piece.constraints);
      if (own.divergence < best.divergence * (1 - 1e-10)) best = std::move(own);
    }
    put_by_letter(out, {"maxent", "the law in the event that has the most entropy"}, best.law);
    if (!best.law.empty()) out.put({"maxent_entropy", "its entropy", 1}, shannon_entropy(best.law));
  }

  /// Both theorems need a positive law, and an event that is the closure of its interior.
  void judge_limits(std::span<const Outcomes> cells, const Recorder& out) const {
    const Piece& nearest = settings().event.nearest();
    const bool regular = std::ranges::min(settings().probabilities()) > 0 &&
                         nearest.projection.kind == Projection::Kind::interior &&
                         std::ranges::none_of(nearest.constraints, &Constraint::equality);
    const auto rate_gap = [&](std::size_t i) {
      const std::int64_t n = settings().sizes[i];
      return distance_from(
          SanovCell(settings(), n).methods(cells[i]).best_rate(static_cast<double>(n)),
          nearest.projection.divergence);
    };
    judge_approach(out, {"sanov", "Theorem 1: the rate nears rate_limit as n grows", 1},
                   rate_gap(0), rate_gap(cells.size() - 1), regular);

    const auto variation = [&](const Outcomes& outcomes) {
      const std::vector<double>* exact = outcomes.values("exact");
      if (!exact || exact->size() == 1) return Estimate{};
      double sum = 0;
      for (std::size_t x = 0; x + 1 < exact->size(); ++x)
        sum += std::abs((*exact)[1 + x] - nearest.projection.law[x]) / 2;
      return Estimate{sum};
    };
    judge_approach(
        out, {"conditional_limit", "Theorem 2: conditional_exact nears the projection as n grows"},
        variation(cells.front()), variation(cells.back()),
        regular && settings().event.pieces.size() == 1 && nearest.projection.divergence > 0);
  }
};

const Registry<Experiment>::Add sanov_experiment(
    {{"sanov",
      "the chance of an atypical sample, and the I-projection, after Janzura",
      {{"distribution", "", "a discrete law"},
       {"n", "", "a grid of sample sizes"},
       {"event", "",
        "{mean: C} or {statistic: {values: V, ...C}}, where C has at_least, at_most or equals; or "
        "{all: [...]} or {any: [...]} of those"}}},
     {"n"},
     {{{"rate_limit", "projection_entropy", "maxent_entropy"}, ""},
      {{"law", "projection", "maxent"}, ""},
      {{"probability", "probability_importance", "probability_exact", "probability_bahadur_rao",
        "rate_exact"},
       ""},
      {{"conditional_exact", "conditional_importance", "conditional"}, "n"}},
     {"distribution: {type: categorical, values: [1, 2, 3, 4, 5, 6]}", "n: [10, 100, 1000]",
      "event: {mean: {at_least: 4.5}}", "methods: [monte_carlo, exact, importance]",
      "realizations: 1e5"},
     [](Arguments& arguments) { return std::make_unique<SanovSeries>(arguments); }});

}  // namespace

Settings::Settings(Arguments& arguments)
    : common(arguments, {"monte_carlo", "exact", "importance"}),
      law(read_finite_law(arguments.node("distribution"))),
      letters(letter_axis(*law.law)),
      event(arguments.node("event"), *law.law),
      sizes(read_sizes(arguments, 1, limit::sample_size / 1000)) {}

}  // namespace entrosim::sanov
