#include <algorithm>
#include <array>
#include <cmath>

#include "histogram/bounds.hpp"
#include "histogram/cell.hpp"
#include "histogram/measures.hpp"
#include "histogram/omega.hpp"
#include "information/exact_counts.hpp"
#include "information/union_sampler.hpp"
#include "scoring/errors.hpp"
#include "scoring/probability.hpp"

namespace entrosim::histogram {
namespace {

/// A mean and variance, by whichever method.
struct TwoMoments {
  Estimate mean;
  Estimate variance;
  bool few = false;

  static TwoMoments of(const std::vector<double>* values) {
    return values ? TwoMoments{{(*values)[exact::mean]}, {(*values)[exact::variance]}}
                  : TwoMoments{};
  }
};

class CellReport {
 public:
  CellReport(const HistogramCell& cell, const Outcomes& outcomes)
      : cell_(&cell),
        model_(&cell.model()),
        outcomes_(&outcomes),
        assumptions_(*cell.settings().law.law, cell.partition(), cell.model()),
        bounds_(cell.model(), assumptions_.rho, assumptions_.delta),
        least_mean_(std::ranges::min(model_->means)) {
    for (std::size_t j = 0; j < model_->size(); ++j)
      mean_slope_ += model_->bins.probabilities[j] * std::abs(model_->slopes[j]);
  }

  void facts(const Recorder& out) const {
    out.put(measure::bins, static_cast<double>(model_->bins.total));
    out.put(measure::approximation_error, approximation_error());
    out.put(measure::rho, assumptions_.rho);
    out.put(measure::delta, assumptions_.delta);
    out.put(measure::sampling_bias_miller, bounds_.miller_bias());
    out.put(measure::chi4_exact, bounds_.chi4());
    out.put(measure::variance_bound, bounds_.variance());
    out.put(measure::variance_bound_sharp, bounds_.variance_sharp());
    if (!assumptions_.a1.empty()) out.note("assumption A1 is not met: " + assumptions_.a1);
    if (!assumptions_.a2.empty()) out.note("assumption A2 is not met: " + assumptions_.a2);
    if (!assumptions_.a3.empty()) out.note("assumption A3 is not met: " + assumptions_.a3);
    cell_->settings().common.note_if_costly(exact_operations(model_->n, model_->bins.probabilities),
                                            out);
  }

  void estimators(const Recorder& cell) const {
    for (std::size_t i = 0; i < cell_->rivals().size(); ++i) {
      const Rival& rival = cell_->rivals()[i];
      const Recorder out = cell.at("estimator", cell_->settings().labels[i]);
      const double offset = rival.projected - rival.truth;
      if (const Tally* tally = outcomes_->tally("counts", rival.part)) {
        const Moments moments(*tally, variable::error, step(rival.estimator->order()));
        out.put(measure::sampling_bias, moments.mean());
        out.put(measure::bias, moments.mean().shifted(offset));
        out.put(measure::variance, moments.variance());
        out.put(measure::rmse, moments.root_mean_square(-offset));
        if (tally->failures() > 0) put_failures(out, *tally);
      }
      if (rival.part != part::plugin) continue;
      const TwoMoments exact = TwoMoments::of(outcomes_->values("exact", part::plugin));
      out.put(measure::sampling_bias_exact, exact.mean);
      out.put(measure::bias_exact, exact.mean.value + offset);
      out.put(measure::variance_exact, exact.variance);
      out.put(measure::rmse_exact,
              std::sqrt(exact.variance.value + square(exact.mean.value + offset)));
    }
  }

  void plugin_claims(const Recorder& out) const {
    const Tally* tally = outcomes_->tally("counts", part::plugin);
    const TwoMoments exact = TwoMoments::of(outcomes_->values("exact", part::plugin));
    const TwoMoments simulated = tally ? unrestricted(*tally, variable::error) : TwoMoments{};
    if (tally) {
      const TwoMoments controlled = unrestricted(*tally, variable::minus_kl);
      out.put(measure::sampling_bias_controlled, controlled.mean);
      agreement(out, claim::agree_controlled, controlled.mean, exact.mean, controlled.few);
      agreement(out, claim::agree_sampling_bias, simulated.mean, exact.mean, simulated.few);
      agreement(out, claim::agree_variance, simulated.variance, exact.variance, simulated.few);
      fourth_moment(*tally, out);
    }
    const TwoMoments& best = exact.mean.known() ? exact : simulated;
    if (!best.mean.known()) return;
    const auto at_most = [&](double bound) {
      return Comparison::at_most(best.variance, {bound}, 1e-28).doubted_if(best.few);
    };
    out.judge(claim::prop_4_1, at_most(bounds_.variance()).assuming(on_grid()));
    out.judge(claim::remark_4_1, at_most(bounds_.variance_sharp()));
  }

  void at_eta(std::size_t index, const Recorder& cell) const {
    const double eta = cell_->settings().etas[index];
    const Recorder out = cell.at("eta", eta);
    const std::vector<double>* values = outcomes_->values("exact", part::first_eta + index);
    ProbabilityByMethod methods{outcomes_->tally("counts", part::first_eta + index)};
    if (values) methods.log_exact = (*values)[exact::log_outside];
    if (const Tally* scores = outcomes_->tally("importance", index)) {
      methods.importance =
          UnionSampler(omega_limits(model_->n, model_->bins.probabilities, eta)).result(*scores);
    }
    methods.put(out, measure::p_omega_c);
    const double outside = probability_used(methods, eta, out);
    for (const bool grid : {false, true}) {
      const double log_bound =
          grid ? bounds_.log_probability_on_grid(eta) : bounds_.log_probability(eta);
      if (std::isfinite(log_bound))
        out.put_probability(grid ? measure::p_omega_c_bound_grid : measure::p_omega_c_bound, {1},
                            log_bound);
      if (std::isnan(outside)) continue;
      out.judge(
          grid ? claim::remark_3_2 : claim::eq_7,
          (std::isfinite(log_bound) ? methods.at_most(log_bound) : Comparison::at_most({}, {}))
              .vacuous_if(log_bound >= 0)
              .assuming(grid ? on_grid() : regular()));
    }
    restricted_moments(eta, methods.plain, TwoMoments::of(values), outside, out);
  }

 private:
  bool regular() const { return assumptions_.a1.empty() && assumptions_.a2.empty(); }
  bool on_grid() const { return regular() && assumptions_.a3.empty(); }

  /// A law that is its own projection must not show the rounding of two entropies as an error.
  double approximation_error() const {
    const double difference = model_->projection_entropy - cell_->settings().entropy;
    return std::abs(difference) < 1e-14 * (1 + std::abs(model_->projection_entropy)) ? 0
                                                                                     : difference;
  }

  static void agreement(const Recorder& out, const Quantity& claim, const Estimate& simulated,
                        const Estimate& exact, bool few) {
    if (!simulated.known() || !exact.known()) return;
    out.judge(claim,
              Comparison::equal(simulated, exact, claim.nats == 2 ? 1e-28 : 1e-14).doubted_if(few));
  }

  double step(double order = 1) const { return rare_point_step(model_->bins, model_->n, order); }

  TwoMoments unrestricted(const Tally& tally, std::size_t variable) const {
    const Moments moments(tally, variable, step());
    return {moments.mean(), moments.variance(), moments.count() < enough_realizations};
  }

  /// A bin adds up to (1/(n·p) + 2D + 1)/n² to E (χ²)² however small p is, and the simulation
  /// misses the share of bins that it hardly ever hits.
  void fourth_moment(const Tally& tally, const Recorder& out) const {
    const Moments moments(tally, variable::chi4, model_->size() == 1 ? 0 : missing);
    double unseen = 0;
    for (const double mean : model_->means) {
      if (mean * moments.count() >= 100) continue;
      unseen += (1 / mean + 2 * static_cast<double>(model_->size()) + 1) /
                square(static_cast<double>(model_->n));
    }
    Estimate chi4 = moments.mean().clamped(0, infinity);
    chi4.high += unseen;
    out.put(measure::chi4, chi4);
    if (unseen > 0)
      out.note(
          "some bins are hardly ever hit, so the simulated chi4 may be far too low; its upper "
          "limit allows for that");
    out.judge(claim::lemma_4_1, Comparison::equal(chi4, {bounds_.chi4()}, 1e-28)
                                    .inconclusive_if(unseen > 0)
                                    .doubted_if(moments.count() * std::min(1.0, least_mean_) <
                                                10 * enough_realizations));
  }

  /// The P for Proposition 3.1: the exact one, or else the least upper bound on it that is known.
  /// NaN if no method ran.
  double probability_used(const ProbabilityByMethod& methods, double eta,
                          const Recorder& out) const {
    if (!methods.any()) return missing;
    std::array<double, 4> sources{infinity, infinity, infinity, infinity};
    if (methods.log_exact) {
      sources[0] = std::exp(*methods.log_exact);
    } else {
      if (methods.importance) {
        sources[1] = std::min(
            1.0, methods.importance->estimate.scaled(std::exp(methods.importance->log_scale)).high);
      } else {
        sources[2] = proportion(methods.plain->counter(0), methods.plain->realizations()).high;
      }
      if (regular()) sources[3] = std::exp(bounds_.log_probability(eta));
    }
    const auto* const least = std::ranges::min_element(sources);
    out.put(measure::p_omega_c_used, *least);
    out.put(measure::p_omega_c_source, static_cast<double>(least - sources.begin()));
    return *least;
  }

  void restricted_moments(double eta, const Tally* tally, const TwoMoments& exact, double outside,
                          const Recorder& out) const {
    TwoMoments simulated;
    if (tally) {
      const auto inside = static_cast<double>(tally->realizations() - tally->counter(0));
      // Where Ω is the rarer event, each visit is a step. On Ω, KL ≤ χ² ≤ η², and the linear part
      // of Eq. (8) is at most η·Σ p·|ln(p/w) + H_M|.
      const Moments moments(
          *tally, 0,
          inside < static_cast<double>(tally->counter(0)) ? eta * (eta + mean_slope_) : step());
      simulated = {moments.mean(), moments.variance(), inside < enough_realizations};
    }
    out.put(measure::restricted_bias, simulated.mean);
    out.put(measure::restricted_variance, simulated.variance);
    out.put(measure::restricted_bias_exact, exact.mean);
    out.put(measure::restricted_variance_exact, exact.variance);
    agreement(out, claim::agree_restricted_bias, simulated.mean, exact.mean, simulated.few);
    agreement(out, claim::agree_restricted_variance, simulated.variance, exact.variance,
              simulated.few);

    const auto finite = [](double bound) {
      return Estimate{std::isfinite(bound) ? bound : missing};
    };
    const Estimate lower = finite(bounds_.restricted_bias_lower(eta, outside));
    const Estimate upper = finite(bounds_.restricted_bias_upper(eta, outside));
    const Estimate spread = finite(bounds_.restricted_variance(eta));
    out.put(measure::restricted_bias_lower_bound, lower);
    out.put(measure::restricted_bias_upper_bound, upper);
    out.put(measure::restricted_variance_bound, spread);
    const TwoMoments& best = exact.mean.known() ? exact : simulated;
    if (!best.mean.known()) return;
    const bool applies = regular() && model_->size() >= 2;
    out.judge(claim::prop_3_1_lower,
              Comparison::at_least(best.mean, lower).doubted_if(best.few).assuming(applies));
    out.judge(claim::prop_3_1_upper,
              Comparison::at_most(best.mean, upper).doubted_if(best.few).assuming(applies));
    out.judge(
        claim::prop_4_2,
        Comparison::at_most(best.variance, spread, 1e-28).doubted_if(best.few).assuming(regular()));
  }

  const HistogramCell* cell_;
  const Model* model_;
  const Outcomes* outcomes_;
  Assumptions assumptions_;
  Bounds bounds_;
  double least_mean_;  // n·min p
  double mean_slope_ = 0;
};

}  // namespace

void HistogramCell::report(const Outcomes& outcomes, const Recorder& out) const {
  const CellReport report(*this, outcomes);
  report.facts(out);
  report.estimators(out);
  report.plugin_claims(out);
  for (std::size_t index = 0; index < settings_->etas.size(); ++index) report.at_eta(index, out);
}

}  // namespace entrosim::histogram
