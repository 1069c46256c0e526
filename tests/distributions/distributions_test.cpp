#include <cmath>
#include <numbers>

#include "binning/read_partition.hpp"
#include "distributions/numerical.hpp"
#include "distributions/quadrature.hpp"
#include "distributions/quantiles.hpp"
#include "statistics/estimates.hpp"
#include "support/support.hpp"

namespace entrosim::test {
namespace {

const std::vector<std::string> example_laws{
    "uniform",
    "{type: uniform, low: -3, high: 5, dimension: 2, truncate: [0, 9]}",
    "{type: normal, mean: 3, variance: 4}",
    "{type: normal, truncate: [20, 21]}",
    "{type: normal, sd: 1e9, truncate: [0, 1]}",
    "{type: normal, mean: 1/2, sd: 1/4, truncate: [0, 1], dimension: 2}",
    "{type: exponential, rate: 3}",
    "{type: exponential, truncate: [2, inf]}",
    "{type: beta, a: 2, b: 5}",
    "{type: beta, a: 0.7, b: 1}",
    "{type: beta, a: 0.7, b: 3, truncate: [0, 0.5]}",
    "{type: gamma, shape: 0.8, scale: 2}",
    "{type: gamma, shape: 40, rate: 3}",
    "{type: laplace, mean: -1, scale: 0.3}",
    "{type: lognormal, mu: 1, sigma: 0.8}",
    "{type: weibull, shape: 0.8, scale: 3}",
    "{type: pareto, shape: 0.9, scale: 1e-3}",
    "{type: student_t, df: 3, location: 2, scale: 0.5}",
    "{type: student_t, df: 1, truncate: [0, inf]}",
    "{type: mixture, weights: [1, 3], components: [{type: normal, mean: -50, sd: 0.01}, uniform]}",
    ("{type: mixture, components: [{type: normal, dimension: 2}, {type: uniform, dimension: 2}], "
     "truncate: [-1, 2]}"),
    "{type: mixture, components: [{type: zipf, size: 3}, {type: categorical, values: [3, 9]}]}",
    "{type: blocks, edges: [0, 0.1, 0.5, 2], heights: [3, 0, 1]}",
    "{type: blocks, weights: [[1, 2, 3], [4, 5, 6]]}",
    "{type: formula, pdf: '1 + sin(6*x)^2', support: [0, 1]}",
    "{type: formula, pdf: 'x^2*exp(-x)', support: [0, inf]}",
    "{type: formula, pdf: 'x^-0.3', support: [0, 2]}",
    "{type: formula, pdf: 'floor(3*x) + (x < 0.1)', support: [0, 1]}",
    "{type: categorical, probabilities: [0.2, 0, 0.8], values: [5, 1, -2]}",
    "{type: zipf, size: 50, exponent: 1.2, truncate: [2, 30]}",
    "{type: zipf, size: 4, dimension: 2}",
    "{type: multivariate_normal, mean: [1, 2], covariance: [[1, -0.9], [-0.9, 2]]}",
    "{type: multivariate_normal, covariance: [[1, 0.8], [0.8, 1]], truncate: [[-1, 2], [0, 1]]}",
    "{type: product, factors: [{type: beta, a: 2, b: 2}, exponential]}"};

double density_itself(Point /*x*/, double log_f, double log_weight) {
  return std::exp(log_f + log_weight);
}

/// The hard cases above, and every registered family with its example.
std::vector<std::string> laws_to_test() {
  std::vector<std::string> all = example_laws;
  for (const auto& [name, kind] : Registry<DistributionKind>::all()) {
    if (read_sampler(yaml(example_of(kind.about)))->as_distribution())
      all.push_back(example_of(kind.about));
  }
  return all;
}

/// |F(x(u)) − u| ≤ 10⁻¹⁰·min(u, 1 − u), give or take the last bits of u and x. The table's pieces
/// are tried without its slices too; arguments that are close together then take another path.
void expect_exact_quantiles(const Distribution& law) {
  std::vector<double> given;
  RandomEngine engine(Stream("inversion"), 0);
  for (double tail = 0x1p-53; tail < 0.5; tail *= tail < 1e-8 ? 50 : 1.4)
    given.insert(given.end(), {tail, 1 - tail});
  for (int i = 0; i < 500; ++i) given.push_back(engine.uniform());
  for (int i = 0; i < 41; ++i) given.push_back(0.3 + 1e-4 * i);
  for (double tail = 0.5; tail > 1e-4; tail /= 2) {  // where octaves of slices meet
    for (const double near : {tail * (1 - 0x1p-40), tail, tail * (1 + 0x1p-40)})
      given.insert(given.end(), {near, 1 - near});
  }
  const auto check = [&](const Piecewise& table) {
    std::vector<double> found = given;
    table.apply(found);
    for (std::size_t i = 0; i < given.size(); ++i) {
      const double tail = std::min(given[i], 1 - given[i]);
      const double blur = std::max(std::abs(found[i]) * 0x1p-50, 1e-300);
      const auto beyond = [&](double x) {
        return law.mass(
            std::array{given[i] < 0.5 ? Interval{-infinity, x} : Interval{x, infinity}});
      };
      const auto [least, most] = std::minmax({beyond(found[i] - blur), beyond(found[i] + blur)});
      const double allowed = 1e-10 * tail + given[i] * 0x1p-52;
      ASSERT_TRUE(law.support()[0].holds(found[i])) << given[i];
      ASSERT_LE(least, tail + allowed) << given[i];
      ASSERT_GE(most, tail - allowed) << given[i];
    }
  };
  Piecewise unsliced = *law.quantiles();
  unsliced.slices.clear();
  on_every_instruction_set([&] {
    check(*law.quantiles());
    check(unsliced);
  });
}

class EveryLaw : public testing::TestWithParam<std::string> {
 protected:
  DistributionPtr law = law_of(GetParam());

  /// Cells of about equal probability, or one for each atom.
  Partition cells() const {
    std::vector<std::vector<double>> edges(law->dimension(), {-infinity});
    const int steps = law->dimension() == 1 ? 40 : 6;
    for (std::size_t axis = 0; axis < edges.size(); ++axis) {
      for (int i = 1; i < steps; ++i) {
        edges[axis].push_back(
            law->atoms() ? i - 0.5
                         : marginal_quantile(*law, axis, {1.0 * i / steps, 1 - 1.0 * i / steps}));
      }
      edges[axis].push_back(infinity);
    }
    return Partition(edges);
  }
};

TEST_P(EveryLaw, IntegratesToOne) {
  EXPECT_NEAR(law->mass(law->support()), 1, 1e-11);
  if (!law->atoms())
    EXPECT_NEAR(resolved_integral(*law->as_density(), density_itself).value, 1, 1e-9);
}

TEST_P(EveryLaw, MassIsTheIntegralOfItsDensity) {
  if (law->atoms()) return;
  Box box(law->dimension());
  cells().bounds(law->dimension() == 1 ? 17 : 14, box);
  const DistributionPtr part = truncated_to(mixture_of({law, law}, {0.5, 0.5}),
                                            box);  // a mixture has no form of its own for it
  EXPECT_NEAR(resolved_integral(*part->as_density(), density_itself).value, 1, 1e-9);
}

TEST_P(EveryLaw, SamplersFitItsCdf) {
  const Partition partition = cells();
  const std::size_t d = law->dimension();
  std::vector<double> expected;
  Box box(d);
  for (std::size_t cell = 0; cell < partition.size(); ++cell) {
    partition.bounds(cell, box);
    expected.push_back(law->mass(box));
  }
  std::vector<double> points(200'000 * d);
  const auto expect_fit = [&] {
    std::vector<double> seen(partition.size());
    for (Point rest = points; !rest.empty(); rest = rest.subspan(d)) {
      ASSERT_TRUE(holds(law->support(), rest));
      std::size_t cell = 0;
      for (std::size_t axis = 0; axis < d; ++axis) {
        const std::vector<double>& edges = partition.edges(axis);
        cell = cell * (edges.size() - 1) +
               (std::ranges::upper_bound(edges, rest[axis]) - edges.begin() - 1);
      }
      ++seen[cell];
    }
    EXPECT_GT(chi_square_p_value(seen, expected), false_alarm);
  };
  RandomEngine engine(Stream(GetParam()), 0);
  law->sample(engine, points);
  expect_fit();
  on_every_instruction_set([&] {
    draw_points(*law, engine, points);
    expect_fit();
  });
}

// H_α = ln(E f^(α−1))/(1 − α). Draws owe nothing to the closed forms or to the quadrature, and
// truths_test.cpp has the digits. The orders are near 1, so that f^(α−1) has moments.
TEST_P(EveryLaw, EntropiesMatchItsDraws) {
  const std::size_t d = law->dimension();
  std::vector<double> points(400'000 * d);
  RandomEngine engine(Stream("entropies of " + GetParam()), 0);
  law->sample(engine, points);
  std::vector<double> logs;
  Box atom(d);
  for (Point rest = points; !rest.empty(); rest = rest.subspan(d)) {
    for (std::size_t axis = 0; axis < d; ++axis) atom[axis] = {rest[axis], rest[axis]};
    logs.push_back(law->atoms() ? std::log(law->mass(atom))
                                : law->as_density()->log_density(rest.first(d)));
  }
  for (const double order : {0.9, 1.0, 1.3}) {
    const double entropy = law->renyi(order);
    std::vector<double> terms;  // their mean is 0
    for (const double log_f : logs)
      terms.push_back(order == 1 ? log_f + entropy
                                 : std::expm1((order - 1) * (log_f + entropy)) / (order - 1));
    Tally tally;
    tally.add(terms, 0);
    const Moments moments(tally);
    const double se = std::sqrt(moments.variance().value / moments.count());
    EXPECT_LT(se, 0.01) << order;
    EXPECT_LE(std::abs(moments.mean().value), z_limit * se + 1e-9) << order;
    EXPECT_TRUE(close(law->tsallis(order),
                      order == 1 ? entropy : (1 - std::exp((1 - order) * entropy)) / (order - 1),
                      1e-12, 1e-12));
  }
}

TEST_P(EveryLaw, QuantilesAreGoodToTenDigitsInBothTails) {
  if (law->has_quantiles()) expect_exact_quantiles(*law);
}

TEST(Quantiles, HoldAtTheEndsOfWhatLawsAllow) {
  for (const char* law :
       {"{type: gamma, shape: 0.05}", "{type: gamma, shape: 1e6}", "{type: beta, a: 0.05, b: 0.05}",
        "{type: beta, a: 1e6, b: 3}", "{type: student_t, df: 0.2}", "{type: student_t, df: 1e6}",
        "{type: lognormal, mu: 300, sigma: 30}", "{type: normal, mean: 1e9}",
        "{type: weibull, shape: 0.05}", "{type: weibull, shape: 1e4}", "{type: pareto, shape: 0.1}",
        "{type: pareto, shape: 1e4}", "{type: normal, sd: 1e-200}",
        "{type: uniform, low: -1e299, high: 1e299}",
        "{type: mixture, weights: [1, 1e-9], components: [normal, {type: laplace, mean: 1e4}]}",
        "{type: mixture, components: [normal, {type: gamma, shape: 0.1}]}",
        "{type: formula, pdf: 'sin(20*pi*x)^2', support: [0, 1]}",
        "{type: formula, pdf: '1/(1 + x^2)', support: [-inf, inf]}"}) {
    SCOPED_TRACE(law);
    expect_exact_quantiles(*law_of(law));
  }
}

TEST(Quantiles, AreNotTabulatedFromAPartThatDeclinesThem) {
  struct Declining final : Density {  // its one draw tells its own sampler from a table
    Declining() : Density(Box{Interval{0, 1}}) {}
    double log_density(Point /*x*/) const override { return 0; }
    double mass(BoxView box) const override { return uniform_law()->mass(box); }
    std::vector<double> knots(Point /*earlier*/) const override { return {}; }
    bool has_quantiles() const override { return false; }
    void sample(RandomEngine& /*engine*/, std::span<double> points) const override {
      std::ranges::fill(points, 0.25);
    }
  };
  const DistributionPtr own = std::make_shared<Declining>();
  const DistributionPtr mixture = mixture_of({own, own}, {0.5, 0.5});
  const Box half{Interval{0, 0.5}};
  for (const DistributionPtr& law :
       {mixture, truncated_to(own, half), truncated_to(mixture, half)}) {
    std::vector<double> points(200);
    RandomEngine engine(Stream("declining"), 0);
    draw_points(*law, engine, points);
    EXPECT_EQ(points, std::vector(200, 0.25));
  }
  // A large mixture declines only the cost, and rejection could not reach its tail.
  const DistributionPtr large =
      mixture_of(std::vector<DistributionPtr>(64, normal_law()), std::vector(64, 1.0 / 64));
  EXPECT_FALSE(large->has_quantiles());
  EXPECT_TRUE(truncated_to(large, Box{Interval{8, 9}})->has_quantiles());
}

INSTANTIATE_TEST_SUITE_P(Examples, EveryLaw, testing::ValuesIn(laws_to_test()));

TEST(MultivariateNormal, MapsNormalsByItsCholeskyFactor) {
  // The factor of min(i, j) is all ones, so a point is a random walk from its mean.
  for (const std::size_t d : {2, 4, 7, 9}) {
    Matrix covariance(d);
    for (std::size_t i = 0; i < d * d; ++i)
      covariance[i / d].push_back(as_real(1 + std::min(i / d, i % d)));
    on_every_instruction_set([&] {
      const std::vector<double> steps = draw(*normal_law(), 101 * d);
      const std::vector<double> walks =
          draw(*multivariate_normal_law(std::vector(d, 5.0), covariance), 101);
      for (std::size_t i = 0; i < walks.size(); ++i)
        ASSERT_NEAR(walks[i] - (i % d == 0 ? 5 : walks[i - 1]), steps[i], 1e-13) << d;
    });
  }
}

double mass_of(const std::string& law, double low, double high) {
  return law_of(law)->mass(std::array{Interval{low, high}});
}

// The expected values are from mpmath at 50 digits.
TEST(Masses, KeepTheirDigitsFarIntoATail) {
  EXPECT_TRUE(close(mass_of("normal", 30, 31), 4.906713927147918e-198, 1e-11));
  EXPECT_TRUE(close(mass_of("normal", -31, -30), 4.906713927147918e-198, 1e-11));
  EXPECT_TRUE(close(mass_of("normal", 1, 1 + 0x1p-30), 2.253527980358032e-10, 1e-12));
  EXPECT_TRUE(close(mass_of("{type: formula, pdf: 'exp(-x^2/2)', support: [-inf, inf]}", 30, 31),
                    4.906713927147918e-198, 1e-10));
  EXPECT_TRUE(close(mass_of("{type: gamma, shape: 3}", 500, 501), 5.638907775854718e-213, 1e-11));
  EXPECT_TRUE(
      close(mass_of("{type: beta, a: 2, b: 50}", 0.98, 0.99), 5.629499534213365e-84, 1e-11));
  const DistributionPtr correlated =
      law_of("{type: multivariate_normal, covariance: [[1, 0.8], [0.8, 1]]}");
  EXPECT_TRUE(close(correlated->mass(Box{{5, 6}, {-6, -5}}), 2.165960756168701e-58, 1e-10));
  EXPECT_TRUE(close(correlated->mass(Box{{0, infinity}, {0, infinity}}),
                    0.25 + std::asin(0.8) / (2 * std::numbers::pi), 1e-12));
}

TEST(FormulaDensity, FindsANarrowSpikeOrRefuses) {
  for (const std::string width : {"1e-3", "1e-6", "1e-9", "1e-15"}) {
    const std::string mixture =
        "{type: mixture, components: [uniform, {type: normal, mean: 0.3137, sd: " + width + "}]}";
    for (const std::string offset : {"x - 0.3137", "(10*x - 3.137)/10"}) {
      const std::string spike = "{type: formula, support: [0, 1], pdf: '1 + exp(-((" + offset +
                                ")/" + width + ")^2/2)/(sqrt(2*pi)*" + width + ")'}";
      double entropy = missing;
      if (refusal([&] { entropy = law_of(spike)->entropy(); }).empty()) {
        EXPECT_NEAR(entropy, law_of(mixture)->entropy(), 1e-7) << spike;
      } else {
        EXPECT_LT(std::stod(width), 1e-6) << spike;
      }
    }
  }
  const DistributionPtr far =
      law_of("{type: formula, pdf: 'exp(-(x - 12345)^2/2)', support: [-inf, inf]}");
  EXPECT_NEAR(far->entropy(), 1.4189385332046727, 1e-9);
  const DistributionPtr logistic =
      law_of("{type: formula, pdf: 'exp(x)/(1 + exp(x))^2', support: [-inf, inf]}");
  EXPECT_NEAR(logistic->entropy(), 2, 1e-10);
}

TEST(Distributions, BadOnesGetALocatedError) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"{type: formula, pdf: 'x - 0.5', support: [0, 1]}", "non-negative"},
      {"{type: formula, pdf: '1/x', support: [0, 1]}", "not integrable"},
      {"{type: formula, pdf: '1/(x - 0.5)^2', support: [0, 1]}", "not integrable"},
      {"{type: formula, pdf: '1/(1 + x)', support: [0, inf]}", "not integrable"},
      {"{type: formula, pdf: 'sqrt(x)', support: [-1, 1]}", "undefined"},
      {"{type: formula, pdf: '0', support: [0, 1]}", "zero"},
      {"{type: formula, pdf: 'y', support: [0, 1]}", "'y' is unknown"},
      {"{type: multivariate_normal, covariance: [[1, 2], [2, 1]]}", "positive definite"},
      {"{type: multivariate_normal, covariance: [[1, 0.1], [0.2, 1]]}", "symmetric"},
      {"{type: normal, sd: 0}", "above 0"},
      {"{type: normal, sd: 1, variance: 1}", "keep one"},
      {"{type: normal, sigma: 1}", "unknown key 'sigma'"},
      {"{type: normal, truncate: [50, 51]}", "too little"},
      {"{type: exponential, truncate: [-2, -1]}", "no mass"},
      {"{type: mixture, components: [normal, {type: zipf, size: 2}]}", "partly discrete"},
      {"{type: mixture, weights: [1], components: [normal, normal]}", "one for each"},
      {"{type: multivariate_normal, covariance: 0.5, dimension: 2}", "[[1, 0.5], [0.5, 1]]"},
      {"cauchy", "did you mean 'student_t'"},
      {"gaussian", "did you mean 'normal'"},
      {"{type: formula, pdf: x<0.5?1:2, support: [0, 1]}", "in quotes"},
      {"{type: formula, pdf: 'exp(-x^2/2)^0.01', support: [-inf, inf]}", "underflows"},
      {"nromal", "did you mean 'normal'"}};
  for (const auto& bad : cases) {
    EXPECT_THAT(refusal([&] { law_of(bad.first); }),
                AllOf(HasSubstr("test.yaml:1:"), HasSubstr(bad.second)))
        << bad.first;
  }
}

TEST(Distributions, SpellingsOfOneLawShareAnIdentity) {
  EXPECT_EQ(read_distribution(yaml("{variance: 1/16, type: normal}")).identity,
            read_distribution(yaml("{type: normal, mean: 0, sd: 0.25}")).identity);
}

TEST(Distributions, KnowTheirLeastDensity) {
  EXPECT_NEAR(law_of("{type: formula, pdf: '1.5 + sin(17*x)', support: [0, 1]}")
                  ->as_density()
                  ->least_density(Box{{0, 1}}),
              0.5 / (1.5 + (1 - std::cos(17)) / 17), 1e-12);
  EXPECT_EQ(law_of("{type: formula, pdf: 'abs(sin(10*x))', support: [0.1, 1]}")
                ->as_density()
                ->least_density(Box{{0.1, 1}}),
            0);
  EXPECT_NEAR(law_of("{type: beta, a: 0.5, b: 0.5}")->as_density()->least_density(Box{{0, 1}}),
              2 / std::numbers::pi, 1e-12);
}

Bins binned(const std::string& law_text, const std::string& partition) {
  const DistributionPtr law = law_of(law_text);
  const Named<Partition> named = read_partition(yaml(partition), *law, {{"n", 1e5}});
  return bin_law(*law, &*named);
}

TEST(Partitions, AValueTypedAsAnEdgeBelongsToTheBinOnItsRight) {
  const Partition tenths({equal_edges({0, 1}, 10)});
  EXPECT_EQ(tenths.locate(std::array{0.3}), 3);
  EXPECT_EQ(tenths.locate(std::array{0.7}), 7);
  EXPECT_EQ(tenths.locate(std::array{1.0}), 9);
  EXPECT_EQ(tenths.locate(std::array{1.01}), std::nullopt);
}

TEST(Partitions, GiveProbabilitiesAndVolumes) {
  EXPECT_EQ(binned("uniform", "{bins: ceil(n^(1/5))}").total, 10);
  EXPECT_THAT(binned("{type: uniform, low: 1000, high: 1001}", "{bins: 10}").probabilities,
              testing::Each(testing::DoubleNear(0.1, 1e-16)));
  EXPECT_THAT(binned("{type: beta, a: 2, b: 5}", "{quantiles: 7}").probabilities,
              testing::Each(testing::DoubleNear(1.0 / 7, 1e-15)));
  EXPECT_THAT(binned("{type: zipf, size: 4, exponent: 0}", "{edges: [1, 2, 4]}").probabilities,
              ElementsAre(0.25, 0.75));
  const Bins gap = binned("uniform", "{bins: 4, range: [0, 2]}");
  EXPECT_EQ(gap.total, 4);
  EXPECT_THAT(gap.probabilities, ElementsAre(0.5, 0.5));
  for (const char* partition :
       {"{edges: [[0, 0.25, 1], [0, 0.5, 1]]}", "[{edges: [0, 0.25, 1]}, {bins: 2}]"}) {
    const Bins plane = binned("{type: uniform, dimension: 2}", partition);
    EXPECT_THAT(plane.probabilities, ElementsAre(0.125, 0.125, 0.375, 0.375));
    EXPECT_NEAR(plane.log_widths[3], std::log(0.375), 1e-15);
  }
}

TEST(Partitions, BadOnesAreRefused) {
  const auto message = [](const char* law, const char* partition) {
    return refusal([&] { binned(law, partition); });
  };
  EXPECT_THAT(message("normal", "{edges: [-1, 0, 1]}"),
              AllOf(HasSubstr("0.317"), HasSubstr("truncate")));
  EXPECT_THAT(message("normal", "{edges: [-inf, 0, inf]}"), HasSubstr("truncate"));
  EXPECT_THAT(message("normal", "{quantiles: 4}"), HasSubstr("truncate"));
  EXPECT_THAT(message("uniform", "{edges: [0, 0.6, 0.5, 1]}"),
              AllOf(HasSubstr(":1:18:"), HasSubstr("increasing")));
  EXPECT_THAT(message("{type: uniform, dimension: 20}", "{bins: 10}"),
              HasSubstr("more than 10,000,000 bins"));
  EXPECT_THAT(message("{type: normal, truncate: [-60, 60]}", "{bins: 6}"), HasSubstr("too small"));
  EXPECT_THAT(message("{type: formula, pdf: 'exp(-x^2)', support: [-60, 60]}", "{bins: 6}"),
              HasSubstr("too small"));
}

}  // namespace
}  // namespace entrosim::test
