#include "core/interruption.hpp"
#include "estimators/points/gaussian.hpp"
#include "geometry/ranks.hpp"
#include "statistics/special.hpp"

namespace entrosim {
namespace {

constexpr Account gaussian_copula_account{
    .formula = R"(On each axis, each value is replaced by its normal score

    Φ⁻¹(rank/(n + 1))

where Φ is the standard normal distribution function, the least value has the rank 1, and tied values
share their mean rank. The estimate is that of `gaussian` on the scores, with the same `corrected`.
No increasing map of an axis changes it.)",
    .source = R"(Ince, Giordano, Kayser, Rousselet, Gross and Schyns, "A Statistical Framework for
Neuroimaging Data Analysis Based on Mutual Information Estimated via a Gaussian Copula", 2017. Their
program ranks ties in the order of the rows.)",
    .assumes = R"(Independent points from a law that becomes jointly normal when each axis is mapped
to a normal one, and more points than axes.)",
    .fails = R"(It misses any dependence that leaves the scores uncorrelated, such as Y = X² plus
noise. Between two single axes with nothing given it then tends to a value below the truth; otherwise
it may err either way. The correction is exact for normal points and not for their scores, so a bias
remains in small samples. There is no estimate if two axes have the same or the opposite order.)"};

const Registry<InformationMethod>::Add gaussian_copula_method(
    {{.name = "gaussian_copula",
      .help = "gaussian, after each axis is made normal by its ranks; it sees monotone dependence",
      .parameters = {corrected_parameter()},
      .account = gaussian_copula_account},
     [](Arguments& arguments, const Question& question) {
       require_measurements_for_fit(question);
       return std::make_shared<GaussianCopula>(question.blocks, arguments.flag("corrected"));
     }});

/// Φ⁻¹(rank/(n + 1)), for a doubled rank. The lower tail keeps more digits.
double normal_score(std::size_t doubled, std::size_t n) {
  const std::size_t whole = 2 * (n + 1);
  return 2 * doubled > whole ? -normal_score(whole - doubled, n)
                             : normal_quantile(as_real(doubled) / as_real(whole));
}

/// By whole rank, which is the only kind without ties.
std::span<const double> normal_score_table(std::size_t n) {
  thread_local std::vector<double> scores;
  if (scores.size() == n + 1) return scores;
  scores.resize(n + 1);
  for (std::size_t rank = 1; 2 * rank <= n + 1; ++rank) {
    scores[rank] = normal_score(2 * rank, n);
    scores[n + 1 - rank] = -scores[rank];
  }
  return scores;
}

}  // namespace

PointSet GaussianCopula::fitted(const PointSet& points, std::span<double> room) const {
  const std::size_t n = points.size();
  const std::size_t d = axes().size();
  const std::span<const double> table = normal_score_table(n);
  thread_local std::vector<std::uint32_t> kept;
  kept.resize(n * d);
  const std::span ranks(kept);
  for (std::size_t c = 0; c < d; ++c) {
    check_interruption();
    gather(&points.coordinates[axes()[c]], points.dimension, room.first(n));
    doubled_ranks(room.first(n), ranks.subspan(c * n, n));
  }
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t c = 0; c < d; ++c) {
      const std::uint32_t doubled = ranks[c * n + i];
      room[i * d + c] = doubled % 2 == 0 ? table[doubled / 2] : normal_score(doubled, n);
    }
  }
  return {room, d};
}

double GaussianCopula::estimate(Sample& sample) const {
  return of(fitted(sample.points(), sample.scratch(sample.size() * axes().size())), places());
}

Buffers GaussianCopula::buffers(std::size_t dimension) const {
  Buffers all = GaussianInformation::buffers(dimension);
  all.insert({{"scratch", 8 * axes().size()}, {"normal scores", 4 * axes().size() + 20}});
  return all;
}

}  // namespace entrosim
