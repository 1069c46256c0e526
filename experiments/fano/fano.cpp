#include <fmt/format.h>

#include "core/limits.hpp"
#include "engine/experiment.hpp"
#include "fano/likelihood.hpp"
#include "scoring/agreement.hpp"
#include "statistics/special.hpp"

namespace entrosim::fano {
namespace {

const std::vector<std::string> rule_names{"maximum_likelihood", "nearest_mean", "random_guess"};

struct Fano : CommonSettings {
  explicit Fano(Arguments& arguments)
      : CommonSettings(arguments, Methods::with_exact, 1, limit::sample_size),
        family(arguments),
        delta(arguments.number("delta", Allowed::between(0, 1))),
        delta_l1(arguments.number("delta_l1", Allowed::between(0, 2))) {
    separation = separation_of(family);
    for (const std::vector<double>& row : family.kl)
      kl_mean += sum_of(row) / square(as_real(family.size()));
  }

  std::vector<Axis> axes() const {
    return {axis_of("estimator", rule_names), axis_of("n", sizes),
            numbered_axis("member", family.size()), numbered_axis("other", family.size())};
  }

  void conclude(std::span<const std::optional<double>> bayes_sizes, const Recorder& out) const {
    put_distances(out);

    put_size(out, "recovery", "the worst error can be below delta",
             [&](const Separation& own) { return own.recovery_threshold(delta); });
    put_size(out, "estimation", "the worst L1 risk can be below delta_l1",
             [&](const Separation& own) { return own.estimation_threshold(delta_l1); });
    out.put({"target_error", "delta"}, delta);
    if (family.size() > most_for_every_subset) {
      out.note(fmt::format(
          "with more than {} members the search for the best subfamily is not exhaustive",
          most_for_every_subset));
    }
    const std::optional<double> n_bayes = bayes_sizes[0];
    if (!n_bayes) return;
    out.put({"n_bayes", "the least n at which the Bayes error is at most delta"}, *n_bayes);
    out.judge({"n_recovery_is_necessary", "n_recovery <= n_bayes"},
              Comparison::at_most({least_size(separation.recovery_threshold(delta))}, {*n_bayes}));
  }

  void put_distances(const Recorder& out) const {
    double l1_min = infinity;
    for (std::size_t a = 0; a < family.size(); ++a) {
      const Recorder member = out.at_index("member", a);
      member.put({"member_mean", "its mean"}, family.members[a].mean);
      member.put({"member_variance", "its variance"}, family.members[a].variance);
      for (std::size_t b = 0; b < family.size(); ++b) {
        const Recorder pair = member.at_index("other", b);
        pair.put({"kl", "KL(member || other)", 1}, family.kl[a][b]);
        pair.put({"hellinger", "the squared Hellinger distance, 1 - int sqrt(f g)"},
                 family.hellinger[a][b]);
        pair.put({"l1", "int |f - g|"}, family.l1[a][b]);
        if (a != b) l1_min = std::min(l1_min, family.l1[a][b]);
      }
    }
    out.put({"kl_max", "beta, the largest divergence", 1}, separation.kl_max);
    out.put({"kl_mean", "the mean divergence over all ordered pairs", 1}, kl_mean);
    out.put({"alpha", "twice the least squared Hellinger distance, a lower bound on l1_min"},
            separation.alpha);
    out.put({"l1_min", "the least L1 distance"}, l1_min);
  }

  void put_size(const Recorder& out, const std::string& task, const std::string& aim,
                const std::function<double(const Separation&)>& threshold) const {
    out.put({task + "_threshold", "what n must exceed before " + aim}, threshold(separation));
    out.put({"n_" + task, "the least n at which " + aim}, least_size(threshold(separation)));
    const Subfamily best = best_subfamily(family, threshold);
    out.put({fmt::format("n_{}_subfamily", task),
             "the same from the best subfamily, which holds for the whole family too"},
            least_size(best.threshold));
    for (std::size_t member = 0; member < family.size(); ++member) {
      out.at_index("member", member)
          .put({fmt::format("in_{}_subfamily", task), "1 for the members of that subfamily"},
               as_real(std::ranges::count(best.members, member)));
    }
  }

  NormalFamily family;
  double delta;
  double delta_l1;
  Separation separation{};
  double kl_mean = 0;  // β̄, with the zeros of the diagonal
};

/// The largest of several estimates tends to be too large, so its lower limit allows for them all.
Estimate largest_of(std::span<const Estimate> estimates) {
  const double stretch = -normal_quantile(0.025 / as_real(estimates.size())) / z_95;
  Estimate largest = std::ranges::max(estimates, {}, &Estimate::value);
  largest.low = 0;
  if (largest.lacks_limits()) return largest;
  for (const Estimate& own : estimates) {
    largest.low = std::max(largest.low, own.value - stretch * (own.value - own.low));
    largest.high = std::max(largest.high, own.high);
  }
  return largest;
}

/// A realization draws the sufficient statistics once under each member.
class FanoCell {
 public:
  FanoCell(const Fano& fano, Plan& plan)
      : fano_(fano), n_(as_real(plan.n)), guesses_(rule_names.size() * fano.family.size()) {
    if (fano.monte_carlo) declare_guesses(plan);
    const double operations = exact_risk_operations(fano.family);
    if (!fano.runs_exact(operations)) return;
    exact_ = plan.compute("exact", {operations}).value("risks", [this] {
      return exact_risks(fano_.family, n_, /*with_l1=*/true);
    });
    bayes_size_ =
        plan.compute("search", {operations}, {"n"}).value(part_name("delta", fano.delta), [this] {
          return size_for_bayes_error(fano_.family, fano_.delta);
        });
  }

  std::optional<double> report(const Outcomes& found, const Recorder& cell) const {
    const Separation& separation = fano_.separation;
    const double average_bound = separation.fano(n_, fano_.kl_mean);
    const double worst_bound = separation.fano(n_, separation.kl_max);
    const double l1_bound = separation.alpha / 2 * worst_bound;
    cell.put({"error_lower_bound", "Fano's bound with the mean divergence"}, average_bound);
    cell.put({"worst_error_lower_bound", "Theorem 2.1: Fano's bound with the largest divergence"},
             worst_bound);
    cell.put({"l1_risk_lower_bound", "Theorem 2.2: that times alpha/2"}, l1_bound);
    fano_.note_if_costly(exact_risk_operations(fano_.family), cell);

    const Risks exact = report_exact(found[exact_], cell);
    for (std::size_t rule = 0; rule < rule_names.size(); ++rule) {
      const Recorder out = cell.at("estimator", rule_names[rule]);
      const Risks simulated = simulated_risks(found, rule, out);
      const Risks own = rule == 0 ? exact : Risks{};
      const Estimate& error = simulated.error;
      const bool few = !(error.se > 0) || too_few_if_near_normal(square(error.value / error.se));
      put_with_exact(out, {"error", "the chance of a wrong guess, averaged over the members"},
                     {error, few}, own.error.value);
      put_with_exact(out, {"worst_error", "the largest chance of a wrong guess"},
                     {simulated.worst_error, few}, own.worst_error.value);
      put_with_exact(out, {"l1_risk", "the largest mean L1 distance from the guess to the truth"},
                     {simulated.l1_risk, few}, own.l1_risk.value);
      const Risks& best = own.error.known() ? own : simulated;
      if (!best.error.known()) continue;
      out.judge({"fano", "error >= error_lower_bound"},
                Comparison::at_least(best.error, {average_bound}).vacuous_if(average_bound == 0));
      out.judge({"theorem_2_1", "worst_error >= worst_error_lower_bound"},
                Comparison::at_least(best.worst_error, {worst_bound}).vacuous_if(worst_bound == 0));
      out.judge({"theorem_2_2", "l1_risk >= l1_risk_lower_bound"},
                Comparison::at_least(best.l1_risk, {l1_bound}, 0).vacuous_if(l1_bound == 0));
      if (rule > 0 && exact.error.known())
        out.judge({"bayes_optimal", "error >= bayes_error"},
                  Comparison::at_least(error, exact.error).doubted_if(few));
    }
    return found[bayes_size_];
  }

 private:
  /// Of one rule under one member.
  struct Guess {
    Statistic loss;  // in L1
    Indicator wrong;
  };
  struct Risks {
    Estimate error;
    Estimate worst_error;
    Estimate l1_risk;
  };

  /// It draws a whole block from the address of its first realization, even if fewer are wanted.
  class Runner final : public Simulator {
   public:
    static constexpr int block_size = 512;

    Runner(const FanoCell& cell, Stream stream)
        : cell_(cell), family_(cell.fano_.family), stream_(stream) {
      for (const Member truth : family_.members) {
        for (const Member own : family_.members) {
          by_likelihood_.emplace_back(truth, own, cell.n_);
          by_mean_.push_back(Candidate::by_mean(truth, own, cell.n_));
        }
      }
    }

    void run(Block block, std::span<Tally* const> tallies) override {
      const std::size_t k = family_.size();
      RandomEngine engine(stream_, block.first);
      for (std::size_t truth = 0; truth < k; ++truth) {
        draw_standard_normals(engine, z_);
        draw_chi_squares(engine, cell_.n_ - 1, w_);
        choose_best(std::span(by_likelihood_).subspan(truth * k, k), z_, w_.data(), chosen_.data());
        score(0, truth, block, tallies);
        choose_best(std::span(by_mean_).subspan(truth * k, k), z_, w_.data(), chosen_.data());
        score(1, truth, block, tallies);
        for (std::int32_t& guess : chosen_)
          guess = static_cast<std::int32_t>(engine.uniform() * as_real(k));
        score(2, truth, block, tallies);
      }
    }

   private:
    void score(std::size_t rule, std::size_t truth, Block block, std::span<Tally* const> tallies) {
      const Guess& own = cell_.guesses_[rule * family_.size() + truth];
      Tally* tally = tallies[own.loss.part];
      if (!tally) return;
      const double* const distances = family_.l1[truth].data();
      const auto size = static_cast<std::size_t>(block.size);
      std::int64_t wrong = 0;
      for (std::size_t i = 0; i < size; ++i) {
        losses_[i] = distances[chosen_[i]];
        wrong += static_cast<std::size_t>(chosen_[i]) != truth ? 1 : 0;
      }
      tally->add(std::span(losses_).first(size), block.first);
      tally->increase(own.wrong.index, wrong);
    }

    const FanoCell& cell_;
    const NormalFamily& family_;
    Stream stream_;
    std::vector<Candidate> by_likelihood_, by_mean_;  // by truth, then member
    std::array<double, block_size> z_{}, w_{}, losses_{};
    std::array<std::int32_t, block_size> chosen_{};
  };

  void declare_guesses(Plan& plan) {
    const std::size_t k = fano_.family.size();
    const TaskBuilder simulation =
        plan.simulate("guesses", {.size = as_real(k), .block_size = Runner::block_size});
    for (std::size_t i = 0; i < guesses_.size(); ++i) {
      PartBuilder part =
          simulation.part(fmt::format("{} under member {}", rule_names[i / k], i % k + 1));
      guesses_[i] = {part.statistic(), part.indicator()};
    }
    simulation.task().make_simulator = [this, stream = plan.stream("statistics")] {
      return std::make_unique<Runner>(*this, stream);
    };
  }

  static Risks report_exact(const std::optional<MaximumLikelihoodRisks>& exact,
                            const Recorder& cell) {
    if (!exact) return {};
    const std::vector<double>& errors = exact->errors;
    const double bayes_error = exact->bayes_error();
    cell.put({"bayes_error", "the least average error of any rule, which is maximum likelihood's"},
             bayes_error);
    for (std::size_t member = 0; member < errors.size(); ++member) {
      cell.at("estimator", rule_names[0])
          .at_index("member", member)
          .put({"member_error_exact", "the chance of a wrong guess under each member"},
               errors[member]);
    }
    return {{bayes_error}, {std::ranges::max(errors)}, {exact->l1_risk}};
  }

  Risks simulated_risks(const Outcomes& found, std::size_t rule, const Recorder& out) const {
    const std::size_t k = fano_.family.size();
    std::vector<Estimate> errors;
    std::vector<Estimate> losses;
    std::int64_t wrong = 0;
    std::int64_t trials = 0;
    double variance = 0;
    for (std::size_t member = 0; member < k; ++member) {
      const Guess& guess = guesses_[rule * k + member];
      const Share own = found[guess.wrong];
      if (!own) return {};
      errors.push_back(own.estimate());
      out.at_index("member", member)
          .put({"member_error", "the chance of a wrong guess under each member"}, errors.back());
      losses.push_back(found.moments(guess.loss, std::ranges::max(fano_.family.l1[member])).mean());
      wrong += own.hits;
      trials += own.trials;
      variance += square(errors.back().se / as_real(k));
    }
    // Pooled trials of unequal chances vary less than binomial ones, so exact limits are narrowed
    // to fit.
    constexpr std::int64_t near_normal = 30;  // events of each kind
    Estimate error = proportion(wrong, trials);
    const double narrowing = std::min(wrong, trials - wrong) >= near_normal && variance > 0
                                 ? std::sqrt(variance) / error.se
                                 : 1;
    error = error.shifted(-error.value).scaled(narrowing).shifted(error.value);
    return {error, largest_of(errors), largest_of(losses)};
  }

  const Fano& fano_;
  double n_;
  std::vector<Guess> guesses_;  // by rule and member
  Computed<MaximumLikelihoodRisks> exact_;
  Computed<double> bayes_size_;
};

const Registry<Experiment>::Add fano_experiment(
    {{"fano",
      "Fano's limits on telling normal densities apart, after Brofos",
      {{"family", "", "a list of normal distributions"},
       {"n", "", "a grid of sample sizes"},
       {"delta", "0.1", "the error that is sought", InKey::never},
       {"delta_l1", "1e-6", "the L1 risk that is sought", InKey::never}}},
     {"n"},
     {{{"kl_max", "kl_mean", "alpha", "l1_min", "n_recovery", "n_estimation",
        "n_recovery_subfamily", "n_estimation_subfamily", "n_bayes"}},
      {{"worst_error_lower_bound", "error_lower_bound", "bayes_error", "l1_risk_lower_bound"}},
      {{"error", "worst_error", "l1_risk"}}},
     {"family: [{type: normal, mean: 0}, {type: normal, mean: 0.2, variance: 1.1}, {type: normal, "
      "mean: -0.1, variance: 1.3}]",
      "n: [2, 20, 200]", "delta: 0.1", "realizations: 1e4"},
     series_of<Fano, FanoCell>});

}  // namespace
}  // namespace entrosim::fano
