#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/limits.hpp"
#include "fano/cell.hpp"

namespace entrosim::fano {
namespace {

class FanoSeries final : public SeriesOf<Settings, FanoCell> {
 public:
  using SeriesOf::SeriesOf;

  std::vector<Axis> axes() const override {
    const std::size_t members = settings().family.size();
    return {axis_of("estimator", rule_names), axis_of("n", settings().sizes),
            numbered_axis("member", members), numbered_axis("other", members)};
  }

  void conclude(std::span<const Outcomes> cells, const Recorder& out) const override {
    put_distances(out);
    const double delta = settings().delta;
    const double delta_l1 = settings().delta_l1;
    put_size(out, "recovery", "the worst error can be below delta",
             [&](const Separation& own) { return own.recovery_threshold(delta); });
    put_size(out, "estimation", "the worst L1 risk can be below delta_l1",
             [&](const Separation& own) { return own.estimation_threshold(delta_l1); });
    out.put({"target_error", "delta"}, delta);
    if (settings().family.size() > most_for_every_subset) {
      out.note(fmt::format(
          "with more than {} members the search for the best subfamily is not exhaustive",
          most_for_every_subset));
    }
    const std::vector<double>* found = cells[0].values("search");
    if (!found) return;
    out.put({"n_bayes", "the least n at which the Bayes error is at most delta"}, found->front());
    out.judge({"n_recovery_is_necessary", "n_recovery <= n_bayes"},
              Comparison::at_most({least_size(settings().separation.recovery_threshold(delta))},
                                  {found->front()}));
  }

 private:
  void put_distances(const Recorder& out) const {
    const NormalFamily& family = settings().family;
    double l1_min = infinity;
    for (std::size_t a = 0; a < family.size(); ++a) {
      const Recorder member = out.at("member", static_cast<std::int64_t>(a + 1));
      member.put({"member_mean", "its mean"}, family.members[a].mean);
      member.put({"member_variance", "its variance"}, family.members[a].variance);
      for (std::size_t b = 0; b < family.size(); ++b) {
        const Recorder pair = member.at("other", static_cast<std::int64_t>(b + 1));
        pair.put({"kl", "KL(member || other)", 1}, family.kl[a][b]);
        pair.put({"hellinger", "the squared Hellinger distance, 1 - int sqrt(f g)"},
                 family.hellinger[a][b]);
        pair.put({"l1", "int |f - g|"}, family.l1[a][b]);
        if (a != b) l1_min = std::min(l1_min, family.l1[a][b]);
      }
    }
    out.put({"kl_max", "beta, the largest divergence", 1}, settings().separation.kl_max);
    out.put({"kl_mean", "the mean divergence over all ordered pairs", 1}, settings().kl_mean);
    out.put({"alpha", "twice the least squared Hellinger distance, a lower bound on l1_min"},
            settings().separation.alpha);
    out.put({"l1_min", "the least L1 distance"}, l1_min);
  }

  void put_size(const Recorder& out, const std::string& task, const std::string& aim,
                const std::function<double(const Separation&)>& threshold) const {
    out.put({task + "_threshold", "what n must exceed before " + aim},
            threshold(settings().separation));
    out.put({"n_" + task, "the least n at which " + aim},
            least_size(threshold(settings().separation)));
    const Subfamily best = best_subfamily(settings().family, threshold);
    out.put({fmt::format("n_{}_subfamily", task),
             "the same from the best subfamily, which holds for the whole family too"},
            least_size(best.threshold));
    for (std::size_t member = 0; member < settings().family.size(); ++member) {
      out.at("member", static_cast<std::int64_t>(member + 1))
          .put({fmt::format("in_{}_subfamily", task), "1 for the members of that subfamily"},
               static_cast<double>(std::ranges::count(best.members, member)));
    }
  }
};

const Registry<Experiment>::Add fano_experiment(
    {{"fano",
      "Fano's limits on telling normal densities apart, after Brofos",
      {{"family", "", "a list of normal distributions"},
       {"n", "", "a grid of sample sizes"},
       {"delta", "0.1", "the error that is sought"},
       {"delta_l1", "1e-6", "the L1 risk that is sought"}}},
     {"n"},
     {{{"kl_max", "kl_mean", "alpha", "l1_min", "n_recovery", "n_estimation",
        "n_recovery_subfamily", "n_estimation_subfamily", "n_bayes"},
       ""},
      {{"worst_error_lower_bound", "error_lower_bound", "bayes_error", "l1_risk_lower_bound"}, ""},
      {{"error", "worst_error", "l1_risk"}, ""}},
     {"family: [{type: normal, mean: 0}, {type: normal, mean: 0.2, variance: 1.1}, {type: normal, "
      "mean: -0.1, variance: 1.3}]",
      "n: [2, 20, 200]", "delta: 0.1", "realizations: 1e4"},
     [](Arguments& arguments) { return std::make_unique<FanoSeries>(arguments); }});

}  // namespace

Settings::Settings(Arguments& arguments)
    : common(arguments, {"monte_carlo", "exact"}),
      family(arguments),
      delta(arguments.number("delta", Allowed::between(0, 1))),
      delta_l1(arguments.number("delta_l1", Allowed::between(0, 2))),
      sizes(read_sizes(arguments, 1, limit::sample_size)) {
  std::vector<std::size_t> all(family.size());
  std::iota(all.begin(), all.end(), 0);
  separation = separation_of(family, all);
  for (const std::vector<double>& row : family.kl)
    kl_mean += sum_of(row) / square(static_cast<double>(family.size()));
}

}  // namespace entrosim::fano
