#include "scoring/law_samples.hpp"

#include <fmt/format.h>

#include "core/limits.hpp"
#include "core/machine.hpp"
#include "distributions/own_law.hpp"
#include "distributions/registry.hpp"
#include "scoring/point_estimates.hpp"

namespace entrosim {

namespace {

std::string too_many_points(std::string_view user) {
  return fmt::format("{} needs a sample's points, and those are limited to {}", user,
                     counted(limit::points, "point"));
}

Workload workload_of(const Draws& draws, std::span<const Buffers> buffers) {
  if (!draws.counts) return draws.points.workload(buffers);
  Workload own = draws.counts->workload();
  if (buffers.empty()) return own;
  const Workload of_points = draws.points.workload(buffers);
  own.size = of_points.size;
  own.bytes += of_points.bytes;
  return own;
}

}  // namespace

SampledLaw::SampledLaw(const Node& node)
    : Named(read_sampler(node)),
      where(node.where),
      discrete(object->is_discrete()),
      rounding(Rounding::of(*object)) {
  if (object->as_distribution() ||
      !contains(mapped(object->known_support(), &Interval::width), infinity))
    for_bins = law_for_bins(object);
}

void SampledLaw::require_fits(std::span<const std::int64_t> sizes, const Node& grid) const {
  if (has_atoms() || std::ranges::max(sizes) <= limit::points) return;
  grid.fail(too_many_points(discrete ? "a law that can only be drawn from"
                                     : "a law that is not discrete") +
            "; lower n");
}

LawSamples::LawSamples(const CommonSettings& settings, const SampledLaw& law, std::int64_t n,
                       Question question, const SampledLaw* second)
    : law_(&law), second_law_(second), question_(std::move(question)), first_(settings, law, n) {
  if (!second) return;
  // Its own name keeps it independent of the first, even if the laws are the same.
  second_.emplace(
      settings,
      Named<Sampler>{second->object, fmt::format("beside {} points, {}", n, second->identity)},
      question_.m);
}

Variables LawSamples::variables() const {
  Variables all = shape().variables();
  if (second_) all.emplace_back("m", as_real(question_.m));
  return all;
}

SampleSource LawSamples::source() const {
  return {shape(),           law_->discrete, law_->for_bins.get(), nullptr, question_,
          /*simulated=*/true};
}

Workload LawSamples::workload(Members estimators) const {
  std::vector<Buffers> buffers;
  for (const EstimatorPanel::Member& member : estimators) {
    if (needs_points(*member.estimator))
      buffers.push_back(member.estimator->buffers(shape().dimension));
  }
  Workload own = workload_of(first_, buffers);
  if (!second_) return own;
  const Workload other = workload_of(*second_, buffers);
  own.size += other.size;
  own.bytes += other.bytes;
  own.rare_points = std::min(own.rare_points, other.rare_points);
  // A supplied law draws a whole block of its own, however few of its samples are wanted.
  if ((*second_law_)->is_supplied() ||
      (!(*law_)->is_supplied() && other.block_size < own.block_size))
    own.block_size = other.block_size;
  return own;
}

std::string LawSamples::refusal(Members estimators) const {
  const auto [n, d] = shape();
  for (const auto& [node, label, estimator] : estimators) {
    if (estimator->needs().distinct_points) {
      for (const auto& [law, size] : {std::pair{law_, n}, {second_law_, question_.m}}) {
        const std::string ties = law ? law->rounding.ties_among(size, d) : "";
        if (!ties.empty()) return law->where.prefix() + ties;
      }
    }
    if (std::max(n, question_.m) > limit::points && needs_points(*estimator))
      return node->where.prefix() + too_many_points("this estimator") +
             "; lower n, or use an estimator of counts without a partition";
  }
  return "";
}

void LawSamples::note_lack_of_alphabet(const Estimator& estimator, const Recorder& out) const {
  const CountEstimator* const formula = estimator.of_counts();
  if (!formula || !formula->needs().alphabet || formula->alphabet() > 0 ||
      !formula->binning()->by_distinct_points() ||
      std::isfinite(alphabet_of(law_->object->as_distribution())))
    return;
  out.note(
      "the estimator needs the number of possible symbols, and the law states none; give it an "
      "'alphabet'");
}

void LawSamples::draw_input(std::int64_t realization, Observation& observation) const {
  if (!question_.knows_reference()) return reader().draw(realization, observation);
  Observation drawn;
  reader().draw(realization, drawn);
  ToUnitCube(question_.reference.object)(drawn.sample(), observation);
}

Replay LawSamples::replay(std::int64_t realization, Observation& observation) const {
  const std::int64_t n = shape().n + question_.m;
  const std::size_t d = shape().dimension;
  if (n > limit::points) throw InputError(too_many_points("replay") + "; choose a smaller n");
  constexpr double bytes_a_coordinate = 32;  // its copies, and the buffers that count them
  require_memory(bytes_a_coordinate * as_real(n) * as_real(d), law_->where, "replay a smaller n");
  reader().draw(realization, observation);
  Replay replayed = replay_points(observation.sample().points());
  if (!second_) return replayed;
  const Replay other = replay_points(observation.second().points());
  for (std::size_t axis = 0; axis < d; ++axis)
    std::ranges::copy(other.sample[axis].second, std::back_inserter(replayed.sample[axis].second));
  std::vector<double>& which =
      replayed.sample.emplace_back("sample", observation.sample().size()).second;
  std::ranges::fill(which, 1);
  which.resize(static_cast<std::size_t>(n), 2);
  return replayed;
}

std::unique_ptr<BlockEstimates> LawSamples::estimates() const {
  if (question_.knows_reference()) return estimates_against_known(first_.points);
  if (question_.answered_by() != Subject::entropy) return comparison_estimates(reader());
  if (first_.counts) return estimates_from_counts(*first_.counts);
  return entropy_estimates(first_.points);
}

}  // namespace entrosim
