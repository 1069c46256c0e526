#include <numbers>

#include "core/remembered.hpp"
#include "estimators/points/kde.hpp"
#include "geometry/gaussian_sums.hpp"
#include "geometry/whiten.hpp"

namespace entrosim {
namespace {

constexpr Account kde_account{
    .formula = R"(Each point's density is estimated from the others, with the density φ of a
centred normal law for the kernel:

    Ĥ = −(1/n)·Σ_i ln(Σ_{j≠i} φ(x_i − x_j)/(n − 1))

A number h for `bandwidth` gives the kernel the standard deviation h on every axis. By Scott's
rule, the default, its covariance is the sample's (with divisor n − 1) times n^(−2/(d+4)).)",
    .source = R"(Hall and Morton, "On the Estimation of Entropy", 1993; the bandwidth from
Scott, "Multivariate Density Estimation", 1992.)",
    .assumes = R"(A smooth density with light tails. Scott's rule is tuned for a normal law.)",
    .fails = R"(It is biased upward, since it smooths over edges, poles and narrow modes. Heavy
tails ruin it: they widen Scott's kernel, and under a fixed h one point at a distance r from the
others adds r²/(2h²n). Scott's rule fails if the covariance is singular.)"};

constexpr auto scott = [](double n, double d) { return std::pow(n, -1 / (d + 4)); };

/// What turns a sum of exp(−r²/2h²) into a density.
constexpr auto log_divisor = [](double n, double d, double h) {
  return std::log(n - 1) + d * (std::log(h) + std::log(2 * std::numbers::pi) / 2);
};

/// Moves the points to the sample's scratch, and whitens them there.
double whiten_copy(PointSet& points, Sample& sample) {
  const std::span<double> copy = sample.scratch(points.coordinates.size());
  std::copy_n(points.coordinates.data(), copy.size(), copy.data());
  points.coordinates = copy;
  if (const std::optional<double> log_volume = whiten(copy, points.dimension)) return *log_volume;
  throw ValueError(
      "the points' covariance is singular to rounding, so Scott's rule fails; remove far "
      "outliers, or give a 'bandwidth'");
}

const Registry<Method>::Add kde_method(
    {{"kde",
      "from a Gaussian kernel density that leaves each point out; beyond two dimensions its time "
      "grows like n^2",
      {{"bandwidth", "scott", "the kernel's standard deviation, or Scott's rule",
        InKey::unless_default}},
      {},
      kde_account},
     [](Arguments& arguments) {
       if (arguments.node("bandwidth").word() == "scott") return std::make_shared<Kde>();
       return std::make_shared<Kde>(arguments.number("bandwidth"));
     }});

}  // namespace

Kde::Kde(std::optional<double> bandwidth) : bandwidth_(bandwidth) {
  if (bandwidth) checked("bandwidth", *bandwidth, positive);
}

double Kde::estimate(Sample& sample) const {
  PointSet points = sample.dimension() == 1 ? PointSet{sample.sorted(), 1} : sample.points();
  points.torus = false;
  const double log_volume = bandwidth_ ? 0 : whiten_copy(points, sample);
  const double h = bandwidth_ ? *bandwidth_ : remembered(scott, sample.n(), sample.d());
  return remembered(log_divisor, sample.n(), sample.d(), h) + log_volume -
         sum_of_log_kernel_sums(points, 1 / (std::numbers::sqrt2 * h)) / sample.n();
}

}  // namespace entrosim
