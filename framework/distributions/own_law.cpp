#include "distributions/own_law.hpp"

#include <fmt/format.h>

#include "core/eigen.hpp"
#include "distributions/transformed.hpp"
#include "statistics/probe.hpp"

namespace entrosim {
namespace {

/// A few numbers that move with any of the values, at any scale: for each eighth of them, how many
/// are positive, and Σ ln|x|.
std::vector<double> summary_of(std::span<const double> values) {
  constexpr std::size_t parts = 8;
  std::vector<double> summary(2 * parts);
  for (std::size_t i = 0; i < values.size(); ++i) {
    double* const own = &summary[2 * (i % parts)];
    own[0] += values[i] > 0 ? 1 : 0;
    own[1] += values[i] == 0 ? 0 : std::log(std::abs(values[i]));
  }
  return summary;
}

/// The same text for all ways to write one mutual information.
std::string symmetric_key(AxisBlocks blocks) {
  for (AxisBlocks::Axes* axes : {&blocks.x, &blocks.y, &blocks.given}) std::ranges::sort(*axes);
  if (blocks.y[0] < blocks.x[0]) std::swap(blocks.x, blocks.y);
  return blocks.key();
}

class SupportAlone final : public Distribution {
 public:
  using Distribution::Distribution;

  double mass(BoxView /*box*/) const override { refuse(); }
  double renyi(double /*order*/) const override { refuse(); }
  void sample(RandomEngine& /*engine*/, std::span<double> /*points*/) const override { refuse(); }

 private:
  [[noreturn]] static void refuse() {
    throw ValueError(
        "of a law of your own, bins know only the support, and must cover it all; use 'bins' with "
        "no 'range', or give quantiles as 'edges', such as law.ppf(numpy.linspace(0, 1, BINS + "
        "1))");
  }
};

}  // namespace

OwnLaw::OwnLaw(std::string label, SuppliedLaw law)
    : Sampler(law.dimension), label_(std::move(label)), law_(std::move(law)) {
  require_allowed_dimension(dimension());
  if (!law_.labels.empty() && law_.labels.size() != dimension())
    throw ValueError(
        fmt::format("the law '{}' does not say of every axis whether it holds labels", label_));
  if (!law_.support.empty() && (law_.support.size() > 1 || dimension() > 1))
    throw ValueError(
        fmt::format("the law '{}' has several dimensions; leave out its support", label_));
  set_key(identity());
  list_atoms();
  if (!can_draw())
    throw ValueError(fmt::format("the law '{}' has no sampler; give it 'sample'", label_));
  probe_ = joined(std::array{as_real(digest(law_.source) >> 11)},
                  summary_of(table_ ? joined(law_.atoms.points, law_.atoms.probabilities)
                                    : repeatable_sample()));
}

bool OwnLaw::supersedes(std::string_view key) const {
  const auto has = [&](const std::string& text) { return key.find(text) != std::string::npos; };
  return !probe_.empty() && has(fmt::format("external({}, version=", label_)) &&
         (law_.version.empty() || !has(identity()));
}

bool OwnLaw::probes_differ(std::span<const double> first, std::span<const double> second) {
  return first[0] != second[0] ||
         Probe{{first.begin(), first.end()}}.differs_from({{second.begin(), second.end()}});
}

std::vector<double> OwnLaw::repeatable_sample() const {
  constexpr std::size_t samples = 64, n = 32;
  const auto drawn = [&](std::int64_t address) {
    std::vector<double> points(samples * n * dimension());
    RandomEngine engine(Stream("probe"), address);
    sample_many(engine, n, points);
    return points;
  };
  std::vector<double> first = drawn(0);
  const std::vector<double> other = drawn(1);
  if (drawn(0) != first) {
    throw ValueError(fmt::format(
        "the law '{}' gave two different samples from one seed, so its results could not be "
        "repeated; take all its randomness from 'rng', as in rng.normal(size=shape) or "
        "rvs(size=shape, random_state=rng), and keep no state between calls",
        label_));
  }
  const bool is_constant = std::ranges::equal(std::span(first).subspan(dimension()),
                                              std::span(first).first(first.size() - dimension()));
  if (other == first && !(is_constant && law_.discrete)) {
    throw ValueError(
        fmt::format("the law '{}' gave the same sample from two different seeds; take all its "
                    "randomness from 'rng', and not from a generator with a seed of its own",
                    label_));
  }
  return first;
}

void OwnLaw::sample_many(RandomEngine& engine, std::size_t n, std::span<double> points) const {
  if (!law_.sample) throw InputError(only_python_draws(label_));
  law_.sample(engine, n, points);
  if ((as_vector(points) * 0).sum() == 0) return;  // 0·x is NaN unless x is finite
  throw InputError(fmt::format(
      "the law '{}' drew {}; make its sampler return finite numbers only", label_,
      std::ranges::any_of(points, [](double x) { return std::isnan(x); }) ? "NaN" : "an infinity"));
}

Estimate OwnLaw::renyi_estimate(double order, double se) const {
  if (!is_discrete() && contains(law_.labels, true)) refuse_entropy_of_partly_discrete();
  const std::scoped_lock lock(finding_);
  for (const double asked : {0.0, se}) {
    if (entropies_.contains({order, asked})) return entropies_.at({order, asked});
  }
  const double exact = order == 1 && law_.entropy ? law_.entropy() : missing;
  if (!std::isnan(exact)) return entropies_[{order, 0}] = {exact};
  const Estimate simulated = simulated_entropy(order, se);
  return entropies_[{order, se}] = simulated;
}

Estimate OwnLaw::simulated_entropy(double order, double se) const {
  if (!law_.sample) throw ValueError(only_python_draws(label_));
  if (law_.log_density) return simulated_renyi(*this, law_.log_density, order, se);
  throw ValueError(
      order == 1
          ? fmt::format("the law '{}' has no entropy to score this estimator against; give "
                        "it 'entropy' or 'log_density'",
                        label_)
          : fmt::format("the Renyi entropy of order {:.6g} of the law '{}' is not known; give "
                        "it 'log_density', from which that is simulated",
                        order, label_));
}

Estimate OwnLaw::recorded_truth(const std::string& name,
                                const std::function<Estimate()>& find) const {
  {
    const std::scoped_lock lock(finding_);
    if (truths_.contains(name)) return truths_.at(name);
  }
  if (!can_draw()) throw ValueError(only_python_draws(label_));
  const Estimate found = find();
  const std::scoped_lock lock(finding_);
  return truths_[name] = found;
}

double OwnLaw::stated_for(const std::string& field, double value, const std::string& asked,
                          std::string_view choices) const {
  const std::scoped_lock lock(finding_);
  if (std::isnan(value) || first_asked_.try_emplace(field, asked).first->second == asked)
    return value;
  throw ValueError(fmt::format(
      "the law '{}' states one '{}', but the study asks for it with several {}; give a law of "
      "another name for each, or a function that takes the swept number and returns the law",
      label_, field, choices));
}

Estimate OwnLaw::information(const AxisBlocks& blocks) const {
  const std::string axes = symmetric_key(blocks);
  return recorded_truth("mutual_information(" + axes + ")", [&]() -> Estimate {
    const double stated =
        stated_for("mutual_information", law_.mutual_information, axes, "choices of axes");
    if (!std::isnan(stated)) return {stated};
    if (law_.same_as) return law_.same_as->information(blocks);
    throw ValueError(fmt::format(
        "the law '{}' has no mutual information to score the estimators against, and a joint "
        "density would not tell it; give it as entrosim.Law(..., mutual_information=NATS)",
        label_));
  });
}

double OwnLaw::stated_divergence(const Sampler& reference) const {
  return stated_for("divergence", law_.divergence, reference.key(), "references");
}

const LogDensities& OwnLaw::log_densities() const {
  if (law_.log_density) return law_.log_density;
  throw ValueError(fmt::format(
      "the law '{}' has no log density, from which this divergence would be simulated; give it "
      "'log_density'. A stated 'divergence' serves only as Kullback and Leibler's of the study's "
      "distribution, with no 'transform': alone, or as copies against copies of one reference",
      label_));
}

void OwnLaw::replace_with_tails(std::span<double> values) const {
  if (law_.tails) return law_.tails(values);
  throw InputError(can_draw()
                       ? fmt::format("the law '{}' is a known reference; give it 'tails'", label_)
                       : only_python_draws(label_));
}

DistributionPtr law_for_bins(const SamplerPtr& law) {
  if (!law) return nullptr;
  if (law->as_distribution()) return distribution_of(law);
  const Box support = law->known_support();
  return support.empty() ? nullptr : std::make_shared<SupportAlone>(support);
}

std::vector<const OwnLaw*> own_laws_in(const Sampler& law) {
  if (const auto* own = dynamic_cast<const OwnLaw*>(&law)) return {own};
  if (const auto* image = dynamic_cast<const Transformed*>(&law))
    return own_laws_in(*image->source());
  std::vector<const OwnLaw*> all;
  for (const SamplerPtr& part : law.independent_parts())
    std::ranges::copy(own_laws_in(*part), std::back_inserter(all));
  return all;
}

bool can_be_drawn(const Sampler& law) {
  return std::ranges::all_of(own_laws_in(law), &OwnLaw::can_draw);
}

std::string only_python_draws(const std::string& label) {
  return fmt::format(
      "the law '{}' is written in Python, which only Python can run; call entrosim.run(CONFIG, "
      "distributions={{...}}) there. On a cluster, give each task shard=(I, N) and an output= of "
      "its own, then join the files with 'entrosim merge'",
      label);
}

}  // namespace entrosim
