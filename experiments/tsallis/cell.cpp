#include "tsallis/cell.hpp"

#include <fmt/format.h>

#include <cmath>

#include "distributions/smoothed.hpp"
#include "estimators/points/tsallis_kernel.hpp"
#include "scoring/errors.hpp"
#include "scoring/score_sheet.hpp"
#include "tsallis/theory.hpp"

namespace entrosim::tsallis {
namespace {

/// Empty where ties leave V undefined.
std::span<const double> roots_or_none(Sample& sample, double k) {
  try {
    return slope_roots(sample, k);
  } catch (const ValueError&) {
    return {};
  }
}

}  // namespace

std::vector<Task> TsallisCell::tasks() const {
  std::vector<Task> all;
  if (settings_->common.monte_carlo) all.push_back(estimates_task());
  if (settings_->runs_exact) all.push_back(exact_task());
  return all;
}

Task TsallisCell::estimates_task() const {
  const std::vector<double>& vs = settings_->vs;
  const std::vector<double>& ks = settings_->ks;
  const double each =
      pair_sum_cost(static_cast<double>(draws_.n()), static_cast<double>(draws_.dimension()));
  Task task = draws_.task("estimates", each * (static_cast<double>(vs.size()) + sum_of(ks)),
                          std::array{pair_sum_buffers(static_cast<double>(draws_.dimension()))});
  task.parts = parts_of("v", vs);
  for (const std::string& k : parts_of("k", ks)) {
    task.parts.push_back(k);
    for (std::size_t root = 1; root <= most_roots; ++root)
      task.parts.push_back(fmt::format("{}, root={}", k, root));
  }
  task.make_simulator = [&, this] {
    return simulator_of([&, this, sample = std::make_shared<Sample>()](std::int64_t realization,
                                                                       ScoreSheet& sheet) {
      draws_.draw(realization, sample->reset(draws_.n(), draws_.dimension()));
      for (std::size_t i = 0; i < vs.size(); ++i) {
        if (!sheet.wants(i)) continue;
        const Tsallis2 s(sample->pair_sums().at(vs[i]), vs[i], draws_.dimension());
        sheet.put(i, realization, {s.value, s.slope, s.curvature}, {s.relative_slope > 1 + 1e-12});
      }
      for (std::size_t i = 0; i < ks.size(); ++i) {
        const std::size_t part = part_of_k(i);
        if (!sheet.wants(part)) continue;
        const std::span<const double> roots = roots_or_none(*sample, ks[i]);
        const auto at = [&](std::size_t root) {
          return root < roots.size() ? measure_v(roots[root], ks[i]) : missing;
        };
        sheet.put(part, realization, {at(0), at(roots.size() - 1)},
                  {roots.size() > 1, at(0) < settings_->beta});
        for (std::size_t root = 0; root < most_roots; ++root)
          sheet.put(part + 1 + root, realization, {at(root)});
      }
    });
  };
  return task;
}

Task TsallisCell::exact_task() const {
  Task task{"exact", "distribution=" + settings_->law.identity, parts_of("v", settings_->vs)};
  for (std::string& k : parts_of("k", settings_->ks)) task.parts.push_back(std::move(k));
  task.cost = smooths_in_closed_form(*settings_->law.law) ? 1e5 : 2e7;
  task.compute = [this](std::size_t part) {
    const Distribution& law = *settings_->law.law;
    const auto at = [&](double v) { return Tsallis2(smoothed_means(law, v), v, law.dimension()); };
    if (part < settings_->vs.size()) {
      const Tsallis2 s = at(settings_->vs[part]);
      return std::vector{s.value, s.slope, s.curvature, s.relative_slope};
    }
    std::vector<double> values = slope_roots(law, settings_->ks[part - settings_->vs.size()]);
    const double root = values.at(0);
    values.insert(values.begin(), static_cast<double>(values.size()));
    for (int i = 1; i <= tangent_points; ++i)
      values.push_back(at(root * 2 * i / tangent_points).value);
    return values;
  };
  return task;
}

void TsallisCell::report(const Outcomes& outcomes, const Recorder& out) const {
  for (std::size_t i = 0; i < settings_->vs.size(); ++i)
    report_v(i, outcomes, out.at("v", settings_->vs[i]));
  for (std::size_t i = 0; i < settings_->ks.size(); ++i)
    report_k(i, outcomes, out.at("k", settings_->ks[i]));
}

void TsallisCell::report_v(std::size_t index, const Outcomes& outcomes, const Recorder& out) const {
  const double exact_variance = estimator_variance(*settings_->law.law, settings_->vs[index],
                                                   static_cast<double>(draws_.n()));
  out.put({"s2_variance_exact", "the variance of the estimate of S2"}, exact_variance);
  const Tally* tally = outcomes.tally("estimates", index);
  if (!tally) return;
  if (tally->failures() > 0) out.note_failures(tally->failures(), tally->first_failure());

  // With a narrow kernel and few points, everything rests on the few pairs that are near.
  const Moments estimates = draws_.moments(*tally, 0);
  const double peak = std::pow(4 * std::numbers::pi * settings_->vs[index],
                               -static_cast<double>(draws_.dimension()) / 2);
  const double near_pairs = estimates.count() * square(static_cast<double>(draws_.n())) / 2 *
                            (1 - estimates.mean().value) / peak;
  const bool few = estimates.count() < 100 || near_pairs < enough_realizations;
  const bool hardly_any = near_pairs < fewest_for_limits;
  if (hardly_any) out.note("hardly any pairs were near enough for the kernel; use a larger v or n");
  const auto guarded = [&](const Estimate& estimate) {
    return hardly_any ? estimate.without_limits(Withheld::heavy_tails) : estimate;
  };
  const Estimate value = guarded(estimates.mean());
  const Estimate slope = guarded(draws_.moments(*tally, 1).mean());
  const Estimate curvature = guarded(draws_.moments(*tally, 2).mean());
  const Estimate variance = guarded(estimates.variance()).clamped(0, infinity);
  out.put({"s2", "the mean estimate of S2(X + sqrt(v) N)"}, value);
  out.put({"s2_slope", "the mean estimate of its slope in v"}, slope);
  out.put({"s2_curvature", "the mean estimate of its second derivative"}, curvature);
  out.put({"s2_variance", "the variance of the estimate of S2"}, variance);
  out.judge({"sample_slope_bound", "the estimated relative slope is at most 1 in every sample"},
            Comparison::at_most({static_cast<double>(tally->counter(0))}, {0}));
  out.judge({"monotone", "Lemma 2: s2_slope >= 0"},
            Comparison::at_least(slope, {0}, 0).doubted_if(few));
  out.judge({"concave", "Lemma 4: s2_curvature <= 0"},
            Comparison::at_most(curvature, {0}, 0).doubted_if(few));
  if (const std::vector<double>* exact = outcomes.values("exact", index)) {
    out.judge({"unbiased", "Lemma 1: s2 = s2_exact"},
              Comparison::equal(value, {(*exact)[0]}).doubted_if(few));
    out.judge({"unbiased_slope", "Lemma 1: s2_slope = s2_slope_exact"},
              Comparison::equal(slope, {(*exact)[1]}).doubted_if(few));
  }
  if (std::isnan(exact_variance)) return;
  out.judge({"agree_s2_variance", "s2_variance = s2_variance_exact"},
            Comparison::equal(variance, {exact_variance}, 0)
                .doubted_if(few || estimates.count() < enough_realizations));
}

void TsallisCell::report_k(std::size_t index, const Outcomes& outcomes, const Recorder& out) const {
  const Tally* tally = outcomes.tally("estimates", part_of_k(index));
  if (!tally) return;
  const Moments smallest = draws_.moments(*tally, 0);
  out.put({"measure_v", "the mean estimate of V, by the smallest root"}, smallest.mean());
  out.put({"measure_v_sd", "its standard deviation"}, root_of(smallest.variance()));
  out.put({"measure_v_largest", "the mean estimate of V, by the largest root"},
          draws_.moments(*tally, 1).mean());
  out.put({"several_roots", "the share of samples with more than one root"},
          proportion(tally->counter(0), tally->successes()));
  if (!std::isnan(settings_->beta)) {
    out.put({"below_beta", "the share of estimates of V below beta"},
            proportion(tally->counter(1), tally->successes()));
  }
  if (tally->failures() > 0) put_failures(out, *tally);
  for (std::size_t root = 1; root <= most_roots; ++root) {
    const Tally* own = outcomes.tally("estimates", part_of_k(index) + root);
    if (!own) continue;
    out.at("root", static_cast<std::int64_t>(root))
        .put({"measure_v_roots",
              "the mean estimate of V at each root, over the samples that have that many"},
             draws_.moments(*own).mean());
  }
}

}  // namespace entrosim::tsallis
