#include "estimators/points/rescaled.hpp"

#include <Eigen/LU>

#include "core/interruption.hpp"
#include "estimators/points/knn.hpp"
#include "geometry/whiten.hpp"
#include "random/shuffle.hpp"

namespace entrosim {
namespace {

/// Of a larger sample, so many random points choose the map.
constexpr std::size_t most_choosing_points = 200'000;

/// The rotation Q of a regular matrix Q·S, where S is symmetric and positive definite. Higham,
/// "Computing the Polar Decomposition with Applications", 1986.
Eigen::MatrixXd polar_factor(Eigen::MatrixXd matrix) {
  constexpr double last_step = 1e-8;  // the error after a step is about its square
  for (double step = 1; step > last_step;) {
    check_interruption();
    const Eigen::MatrixXd inverse = matrix.inverse();
    const double balance = std::sqrt(inverse.norm() / matrix.norm());
    const Eigen::MatrixXd next = (balance * matrix + inverse.transpose() / balance) / 2;
    step = (next - matrix).norm();
    matrix = next;
  }
  return matrix;
}

/// As `whiten` does, but by R^(−½), the symmetric root of the correlation matrix. That moves the
/// standardised points least, and treats all axes alike.
///
/// If the standardised points z are L·w for white points w, then R^(−½)·z = R^(−½)·L·w, and
/// R^(−½)·L is L's polar factor. This way R, which has lost half the digits, is never formed.
std::optional<double> whiten_symmetrically(std::span<double> points, std::size_t dimension) {
  const std::optional<double> of_scales = standardise(points, dimension);
  if (!of_scales) return std::nullopt;
  const auto d = static_cast<Eigen::Index>(dimension);
  Eigen::Map<Eigen::MatrixXd> moved(points.data(), d, std::ssize(points) / d);
  const Eigen::VectorXd mean = moved.rowwise().mean();
  Eigen::MatrixXd standard = moved.colwise() - mean;
  const std::optional<double> of_correlations = whiten(points, dimension);
  if (!of_correlations) return std::nullopt;
  const Eigen::MatrixXd rotation = polar_factor(standard * moved.transpose());
  standard.noalias() = rotation * moved;
  moved = standard;
  return *of_scales + *of_correlations;
}

std::optional<double> move_points(Sample& sample, Rescale how, Norm norm) {
  if (how == Rescale::none) return 0;
  const std::span<double> points = sample.reset(sample.size(), sample.dimension());
  if (how == Rescale::standardise) return standardise(points, sample.dimension());
  // Two ways to whiten differ by a rotation, to which Euclidean distances are blind.
  return (norm == Norm::max ? whiten_symmetrically : whiten)(points, sample.dimension());
}

/// The best sample keeps its search, which the estimator that follows will ask for.
Rescaling try_each(Sample& sample, std::size_t k, Norm norm) {
  const auto entropy = [knn = Knn(std::min(k, sample.size() - 1), norm)](Sample& of) {
    try {
      return knn.estimate(of);
    } catch (const TieError&) {
      return missing;  // which loses no comparison and wins none
    }
  };
  Rescaling best;
  double least = entropy(sample);
  thread_local Sample trial;
  for (const Rescale how : {Rescale::standardise, Rescale::whiten}) {
    trial.assign(sample.points());
    const double log_volume = best.log_volume + move_points(trial, how, norm).value_or(missing);
    const double value = std::isnan(log_volume) ? missing : entropy(trial) + log_volume;
    if (value < least) {
      std::swap(sample, trial);
      best = {how, log_volume};
      least = value;
    }
  }
  return best;
}

}  // namespace

Rescaling rescale(Sample& sample, Rescale how, std::size_t k, Norm norm) {
  if (sample.dimension() == 1 || how == Rescale::none) return {};
  if (how == Rescale::best) {
    if (sample.size() <= most_choosing_points) return try_each(sample, k, norm);
    std::vector<std::uint32_t> order = indices_below(sample.size());
    RandomEngine engine(Stream("rescale"), 0);
    shuffle(order, engine);
    Sample some;
    some.assign(sample.points(), std::span(order).first(most_choosing_points));
    how = try_each(some, k, norm).taken;
  }
  const std::optional<double> log_volume = move_points(sample, how, norm);
  if (!log_volume)
    throw ValueError("the points fill no volume, so they cannot be rescaled; use 'rescale: none'");
  return {how, *log_volume};
}

Rescaling rescale(Sample& sample, Rescale how, const Estimator& estimator) {
  if (estimator.rescaled()) return rescale(sample, how, *estimator.rescaled()->inner);
  const auto* const knn = dynamic_cast<const Knn*>(&estimator);
  return rescale(sample, how, knn ? knn->k : 4, estimator.needs().norm);
}

double Rescaled::estimate(Sample& sample) const {
  if (how == Rescale::none || sample.dimension() == 1) return inner->estimate(sample);
  if (sample.on_torus()) throw ValueError("a torus cannot be rescaled; use 'rescale: none'");
  thread_local Sample moved;
  moved.assign(sample.points());
  const double log_volume = rescale(moved, how, *inner).log_volume;
  return inner->estimate(moved) + log_volume;
}

Buffers Rescaled::buffers(std::size_t dimension) const {
  Buffers all = inner->buffers(dimension);
  if (how == Rescale::none || dimension == 1) return all;
  for (const auto& [name, bytes] : inner->buffers(dimension)) all["rescaled " + name] = bytes;
  all["trials of rescaling"] = 2 * (8 * as_real(dimension + 1) + search_bytes(dimension, 4));
  return all;
}

Parameter rescale_parameter() {
  return {"rescale", "none",
          "none, standardise (each axis), whiten, or auto for the best of them, which is the "
          "default on data",
          InKey::unless_default};
}

EstimatorPtr with_rescale(std::shared_ptr<const PointEstimator> estimator, Arguments& arguments) {
  static const std::vector<std::string> names{"none", "standardise", "whiten", "auto"};
  if (!arguments.has("rescale")) return estimator;
  return std::make_shared<Rescaled>(
      std::move(estimator),
      static_cast<Rescale>(index_in(names, arguments.choice("rescale", names))));
}

}  // namespace entrosim
