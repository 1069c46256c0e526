#include <cmath>
#include <numbers>

#include "distributions/divergence.hpp"
#include "distributions/divergence_methods.hpp"
#include "distributions/marginals.hpp"
#include "distributions/tabulated_formula.hpp"
#include "estimands/estimand.hpp"
#include "support/support.hpp"

namespace entrosim::test::true_values {
namespace {

SamplerPtr sampler_of(const std::string& text) { return read_sampler(yaml(text)).object; }

void expect_value(double found, const Node& row) {
  const double value = read_number(*row.find("value"), Allowed::with_infinities());
  EXPECT_TRUE(found == value || close(found, value, 1e-8, 1e-10)) << found << yaml_line(row);
}

AxisBlocks::Axes axes_at(const Node* node) {
  if (!node) return {};
  return mapped(read_numbers(*node),
                [](double axis) { return static_cast<std::size_t>(axis - 1); });
}

const AxisBlocks first_two{{0}, {1}};

TEST(TrueEntropy, MatchesTheReference) {
  const Node file = reference("true_values");
  for (const Node& row : table(file, "entropies"))
    expect_value(read_sampler(*row.find("law"))->renyi(number(row, "order")), row);
}

TEST(TrueInformation, MatchesTheReference) {
  const Node file = reference("true_values");
  for (const Node& row : table(file, "information")) {
    const AxisBlocks blocks{axes_at(row.find("x")), axes_at(row.find("y")),
                            axes_at(row.find("given"))};
    expect_value(information_estimand(blocks)->truth(*read_sampler(*row.find("law"))).value, row);
  }
}

TEST(TrueDivergence, MatchesTheReference) {
  const Node file = reference("true_values");
  for (const Node& row : table(file, "divergences")) {
    const EstimandPtr estimand =
        divergence_estimand({.order = number(row, "order")}, read_sampler(*row.find("q")));
    EXPECT_EQ(
        refusal([&] { expect_value(estimand->truth(*read_sampler(*row.find("p"))).value, row); }),
        "")
        << yaml_line(row);
  }
}

TEST(TrueDivergence, OfJensenShannonAndHenzePenrose) {
  for (const auto& [p, q] :
       {std::pair("normal", "{type: normal, mean: 2.56}"),
        std::pair("lognormal", "{type: lognormal, mu: 2.56}"),
        std::pair("{type: normal, d: 16}", "{type: normal, mean: 0.64, d: 16}")}) {
    const SamplerPtr first = sampler_of(p), second = sampler_of(q);
    EXPECT_NEAR(jensen_shannon_divergence(*first, *second).value, 0.453048723059, 1e-9) << p;
    EXPECT_NEAR(henze_penrose_divergence(*first, *second, 0.5).value, 0.70820449274, 1e-9) << p;
    EXPECT_NEAR(henze_penrose_divergence(*first, *second, 0.25).value, 0.678440522035, 1e-9) << p;
  }
  // Half of each law lies where the other has nothing, and the other halves are equal.
  for (const auto& [p, q] : {std::pair("uniform", "{type: uniform, low: 0.5, high: 1.5}"),
                             std::pair("[1, 1, 0]", "[0, 1, 1]")}) {
    const SamplerPtr first = sampler_of(p), second = sampler_of(q);
    EXPECT_NEAR(jensen_shannon_divergence(*first, *second).value, std::numbers::ln2 / 2, 1e-12);
    EXPECT_NEAR(henze_penrose_divergence(*first, *second, 0.3).value, 0.5, 1e-12);
  }
}

TEST(TrueDivergence, IsSimulatedRightOrFoundInfinite) {
  const SamplerPtr p = sampler_of("normal"), q = sampler_of("{type: normal, mean: 1, sd: 2}");
  for (const double order : {0.2, 0.5, 1.0, 2.0}) {
    EXPECT_TRUE(agrees(simulated_renyi_divergence(*p, *q, order, truth_se),
                       renyi_divergence(*p, *q, order)))
        << order;
  }
  for (const auto& [heavy, light, order] :
       {std::tuple("normal", "{type: uniform, low: -10, high: 10}", 1.0),
        std::tuple("{type: student_t, df: 2}", "{type: normal, sd: 1000}", 1.0),
        std::tuple("laplace", "{type: normal, sd: 100}", 2.0)}) {
    EXPECT_EQ(
        simulated_renyi_divergence(*sampler_of(heavy), *sampler_of(light), order, truth_se).value,
        infinity)
        << heavy;
  }
  // Four axes on which the laws agree make it too many to integrate over, and change nothing.
  const Estimate padded = henze_penrose_divergence(
      *sampler_of("{type: product, factors: [normal, {type: laplace, d: 4}]}"),
      *sampler_of("{type: product, factors: [{type: normal, mean: 2.56}, {type: laplace, d: 4}]}"),
      0.5);
  EXPECT_TRUE(agrees(padded, 0.70820449274));
}

TEST(TrueValues, AreSimulatedWhereQuadratureWouldSpendItsBudget) {
  const Estimate divergence = renyi_divergence_estimate(
      *sampler_of("{type: multivariate_normal, size: 3, correlation: 0.5}"),
      *sampler_of("{type: laplace, d: 3}"), 1);
  EXPECT_GT(divergence.se, 0);
  EXPECT_TRUE(agrees(divergence, 3 * (std::numbers::ln2 + std::sqrt(2 / std::numbers::pi) -
                                      normal_law()->entropy()) +
                                     std::numbers::ln2 / 2));
  // The third axis tells the component, within which the others are independent.
  const Estimate information =
      sampler_of("{type: mixture, size: 3, components: [laplace, {type: normal, mean: 60}]}")
          ->information({{0}, {1}, {2}});
  EXPECT_LE(information.se, truth_se);
  EXPECT_NEAR(information.value, 0, 5 * information.se);
}

TEST(TrueEntropy, IsSimulatedWhereQuadratureWouldSpendItsBudget) {
  const Estimate found =
      sampler_of("{type: mixture, size: 3, components: [laplace, {type: normal, mean: 60}]}")
          ->renyi_estimate(1, truth_se);
  EXPECT_GT(found.se, 0);
  EXPECT_TRUE(
      agrees(found, std::numbers::ln2 + 1.5 * (1 + std::numbers::ln2 + normal_law()->entropy())));
}

TEST(TrueEntropy, OfATransformedDensityIsThatOfItsImage) {
  for (const auto& [text, image] :
       {std::pair("{type: normal, transform: exp(x)}", "lognormal"),
        std::pair("{type: normal, transform: Phi(x)}", "uniform"),
        std::pair("{type: uniform, transform: -log(x), d: 3}", "{type: exponential, d: 3}"),
        std::pair("{type: exponential, transform: sqrt(x)}", "{type: weibull, shape: 2}"),
        std::pair("{type: student_t, df: 3, transform: 7 - 2*x}",
                  "{type: student_t, df: 3, scale: 2}")}) {
    for (const double order : {0.6, 1.0, 2.0}) {
      Estimate found;
      const std::string message =
          refusal([&] { found = sampler_of(text)->renyi_estimate(order, truth_se); });
      if (order > 1 && image == std::string("uniform")) {  // Φ is flat in doubles beyond 8
        EXPECT_THAT(message, HasSubstr("too flat"));
        continue;
      }
      EXPECT_NEAR(found.value, law_of(image)->renyi(order), 3e-8 + std::fmax(found.se, 0))
          << text << " at " << order << message;
    }
  }
  // E ln(3·Z²) = ln 1.5 − γ, and the density of Z³ has a pole that is not square integrable.
  const SamplerPtr cubed = sampler_of("{type: normal, mean: 1, transform: (x - 1)^3}");
  const Estimate found = cubed->renyi_estimate(1, truth_se);
  EXPECT_NEAR(found.value, normal_law()->entropy() + std::log(1.5) - std::numbers::egamma,
              found.se);
  EXPECT_THAT(refusal([&] { cubed->renyi(2); }), HasSubstr("infinite"));
  const std::string pair = "{type: multivariate_normal, size: 2, correlation: 0.5, mean: 1";
  EXPECT_NEAR(sampler_of(pair + ", transform: [x, exp(x)]}")->entropy(),
              sampler_of(pair + "}")->entropy() + 1, 1e-8);
}

// No draw of P comes near the zero at x = 7, which makes ∫p²/q infinite from the power 1 on.
TEST(TrueDivergence, IsFoundInfiniteAtAZeroBetweenTheDraws) {
  const auto finiteness = [](double power, std::size_t d) {
    const SamplerPtr p = copies_of(normal_law(), d);
    const LogDensities of_q = [=](Point points, std::span<double> logs) {
      for (std::size_t i = 0; i < logs.size(); ++i) {
        const Point x = points.subspan(i * d, d);
        logs[i] = power * std::log(std::abs(x[0] - 7)) - dot(x, x) / 8;
      }
    };
    return finiteness_along_rays(*p, log_densities_of(*p->as_distribution()->as_density()), *p,
                                 of_q, 2);
  };
  for (const std::size_t d : {1, 4}) {
    EXPECT_EQ(finiteness(0.9, d), Finiteness::finite);
    EXPECT_EQ(finiteness(1, d), Finiteness::infinite);
    EXPECT_EQ(finiteness(2, d), Finiteness::infinite);
  }
}

// The sine is odd, so the normalising constant is 2·∫exp(−x⁴) = 4·Γ(5/4).
TEST(FormulaDensity, MayOscillateWhereItHasDiedAway) {
  const DensityPtr law = formula_law("exp(-x^4)*(2+sin(9*x))", {-infinity, infinity});
  EXPECT_NEAR(law->density(std::array{0.0}), 0.5 / std::tgamma(1.25), 1e-10);
  EXPECT_EQ(refusal([&] { law->entropy(); }), "");
}

TEST(TrueDivergence, FollowsAFormulaPastItsUnderflowByItsExponent) {
  const auto from = [](const char* pdf) {
    return renyi_divergence(*normal_law(), *formula_law(pdf, {-infinity, infinity}), 1);
  };
  EXPECT_NEAR(from("exp(-x^4)"), 3 + std::log(2 * std::tgamma(1.25)) - normal_law()->entropy(),
              1e-8);
  EXPECT_THAT(refusal([&] { from("exp(-x^4)*exp(-x^2)"); }), HasSubstr("as one exp(...)"));
}

TEST(TrueDivergence, OfLabelledLawsIsASumOverTheLabels) {
  const SamplerPtr p = labelled_law({normal_law(), normal_law()}, {0.5, 0.5});
  const SamplerPtr q = labelled_law({normal_law(), normal_law(1)}, {0.25, 0.75});
  const SamplerPtr first_only = labelled_law({normal_law(), normal_law()}, {1, 0});
  EXPECT_NEAR(renyi_divergence(*p, *q, 1), std::log(4.0 / 3) / 2 + 0.25, 1e-12);
  EXPECT_NEAR(renyi_divergence(*p, *q, 2), std::log(1 + std::numbers::e / 3), 1e-12);
  EXPECT_EQ(renyi_divergence(*p, *first_only, 1), infinity);
  EXPECT_NEAR(renyi_divergence(*p, *first_only, 0.5), std::numbers::ln2, 1e-12);
  EXPECT_NEAR(henze_penrose_divergence(*p, *first_only, 0.5).value, 1.0 / 3, 1e-9);
  EXPECT_NEAR(jensen_shannon_divergence(*p, *first_only).value, 0.75 * std::log(4.0 / 3), 1e-9);
}

TEST(CutTails, AreTruncatedWithoutBeingListedWhole) {
  EXPECT_NEAR(law_of("{type: geometric, p: 1e-9, truncate: [0, 499]}")->entropy(), std::log(500),
              1e-10);
  EXPECT_NEAR(law_of("{type: geometric, p: 1e-9, d: 2, truncate: [[0, 4], [10, 19]]}")->entropy(),
              std::log(50), 1e-10);
}

TEST(CutTails, AreReachedByTruncatingAProduct) {
  EXPECT_NEAR(law_of("{type: poisson, mean: 4, d: 2, truncate: [40, 60]}")->entropy(),
              2 * law_of("{type: poisson, mean: 4, truncate: [40, 60]}")->entropy(), 1e-12);
}

TEST(CutTails, OfAMixtureInSeveralDimensionsAreRefusedWhereTheyMatter) {
  const DistributionPtr pair = product_of({poisson_law(4), poisson_law(4)});
  const DistributionPtr mixture = mixture_of({pair, pair}, {0.5, 0.5});
  EXPECT_THAT(refusal([&] { truncated_to(mixture, Box(2, {29, 60})); }), HasSubstr("cut off"));

  const Box corner(2, {0, 1});
  const DistributionPtr kept = truncated_to(mixture, corner);
  EXPECT_NEAR(kept->entropy(), truncated_to(pair, corner)->entropy(), 1e-12);
  const DistributionPtr square = table_law({{0, 1}, {0, 1}}, {1, 1, 1, 1});
  EXPECT_THAT(refusal([&] { renyi_divergence(*kept, *square, 1); }), HasSubstr("cut off"));
  EXPECT_EQ(renyi_divergence(*mixture, *square, 1), infinity);
}

TEST(TrueInformation, OfANormalMixtureIsSimulatedInManyDimensions) {
  const auto labelled = [](const std::string& size) {
    return sampler_of("{type: labelled, size: " + size +
                      ", components: [normal, {type: multivariate_normal, mean: 2/sqrt(d)}]}");
  };
  const Estimate found = labelled("5")->information({{0}, {1, 2, 3, 4, 5}});
  EXPECT_LE(found.se, truth_se);
  EXPECT_TRUE(agrees(found, labelled("1")->information(first_two).value));
}

TEST(TrueInformation, OfATruncatedLawIsIntegrated) {
  const SamplerPtr hardly_cut =
      sampler_of("{type: multivariate_normal, size: 2, correlation: 0.9, truncate: [-9, 9]}");
  EXPECT_NEAR(hardly_cut->information(first_two).value, 0.830365603411, 1e-8);
}

TEST(Marginals, HaveTheMassOfTheirAxes) {
  for (const char* text :
       {"{type: multivariate_t, df: 2, shape: [[2, 0.6], [0.6, 1]], location: [1, 0]}",
        "{type: additive_noise, signal: exponential, noise: laplace}",
        "{type: mixture, components: [{type: normal, d: 2}, {type: blocks, weights: [[1, 2]]}]}",
        "{type: table, weights: [[1, 2], [3, 4]], values: [0, 0.5]}"}) {
    const DistributionPtr law = law_of(text);
    const Interval side{0.25, 2};
    const double in_halves =
        law->mass(Box{{-infinity, 0.3}, side}) + law->mass(Box{{0.3, infinity}, side});
    EXPECT_NEAR(marginal_of(law, {1})->mass({&side, 1}), in_halves, 1e-10) << text;
  }
}

// The mean and standard deviation over seeds are those of the priors, by Wolpert and Wolf's and by
// Archer, Park and Pillow's formulas. The test has the suite's false-alarm rate.
TEST(RandomLaws, HaveTheirPriorsEntropyOverSeeds) {
  const auto expect_moments = [](const auto& law, double mean, double sd) {
    constexpr int seeds = 1000;
    Tally tally;
    for (int seed = 0; seed < seeds; ++seed) tally.add(std::array{law(seed)->entropy()}, seed);
    EXPECT_TRUE(agrees(Moments(tally).mean(), mean));
    EXPECT_TRUE(agrees(Moments(tally).variance(), sd * sd));
  };
  expect_moments([](int seed) { return random_dirichlet_law(100, 0.5, seed); }, 3.88549969945,
                 0.0877088886161);
  // The symbols beyond these hold some 10⁻⁵ of the mass.
  expect_moments([](int seed) { return random_pitman_yor_law(10, 0.25, 2000, seed); },
                 3.43761346885, 0.279541839974);
  EXPECT_NEAR(random_dirichlet_law(50, 1e-9)->entropy(), 0, 1e-9);
}

TEST(CutTails, AreNoAlphabetUnlessTruncated) {
  for (const char* text : {"{type: poisson, mean: 2}", "{type: geometric, p: 0.5, dimension: 2}",
                           "{type: mixture, components: [[1, 2], {type: poisson, mean: 2}]}",
                           "{type: poisson, mean: 2, transform: sqrt(x)}"})
    EXPECT_TRUE(law_of(text)->atoms()->unbounded) << text;
  const DistributionPtr truncated = law_of("{type: poisson, mean: 2, truncate: [0, 99]}");
  EXPECT_FALSE(truncated->atoms()->unbounded);
  EXPECT_EQ(truncated->atoms()->probabilities.size(), 100);
}

TEST(LawsThatAreOnlyDrawn, PutTheirAxesInOrder) {
  const auto expect_points = [](const std::string& text, const std::vector<bool>& labels,
                                const std::function<bool(Point)>& is_right) {
    const SamplerPtr law = sampler_of(text);
    for (std::size_t axis = 0; axis < labels.size(); ++axis)
      EXPECT_EQ(law->is_discrete_on(axis), labels[axis]) << text;
    const std::vector<double> points = draw(*law, 5000);
    for (Point rest = points; !rest.empty(); rest = rest.subspan(labels.size()))
      ASSERT_TRUE(is_right(rest)) << text;
  };
  const std::string labelled =
      "type: labelled, weights: [1, 0, 1], components: [{type: uniform, low: 1, high: 2}, normal, "
      "{type: uniform, low: 3, high: 4}]";
  expect_points("{" + labelled + ", dimension: 2}", {true, false, true, false},
                [](Point x) { return x[0] == std::floor(x[1]) && x[2] == std::floor(x[3]); });
  expect_points("{" + labelled + ", transform: [x, -x]}", {true, false},
                [](Point x) { return x[0] == std::floor(-x[1]); });
  expect_points("{type: additive_noise, signal: [1, 2], noise: uniform}", {true, false},
                [](Point x) { return x[0] == std::floor(x[1]); });
  expect_points("{type: product, factors: [uniform, [0, 1], {type: normal, transform: -exp(x)}]}",
                {false, true, false}, [](Point x) { return x[0] > 0 && x[1] == 2 && x[2] < 0; });
}

TEST(LawsThatAreOnlyDrawn, MixAtomsInByTheirWeight) {
  const std::vector<double> points =
      draw(*sampler_of("{type: mixture, weights: [1, 2, 1], components: [normal, [1], uniform]}"),
           20'000);
  EXPECT_TRUE(plausible_share(std::ranges::count(points, 1.0), std::ssize(points), 0.5, 0.5));
}

TEST(TabulatedFormula, AgreesWithItsFormula) {
  const std::vector<double> xs =
      joined(draw(*student_t_law(0.5), 20'000), std::array{0.0, -1.0, 0x1p12});
  for (const char* text : {"x*sqrt(abs(x))", "Phi(x)", "-asinh(x)", "x < 0.7 ? x : 3*x - 1.4",
                           "x + (x > 1.01)", "cbrt(x - 0.3)"}) {
    const TabulatedFormula formula(text);
    std::vector<double> images = xs;
    EXPECT_TRUE(std::isnan(formula.apply(images, 1)));
    for (std::size_t i = 0; i < xs.size(); ++i)
      ASSERT_TRUE(close(images[i], formula.exact(xs[i]), 1e-10)) << text << " at " << xs[i];
  }
  std::array outside{1.0, -2.0};
  EXPECT_EQ(TabulatedFormula("log(x)").apply(outside, 1), -2);
}

TEST(LawsWithoutATruth, SayWhatIsWrong) {
  const auto entropy_of = [](const char* text) {
    return refusal([&] { sampler_of(text)->entropy(); });
  };
  for (const auto& [text, message] : std::vector<std::pair<const char*, const char*>>{
           {"{type: geometric, p: 1e-9}", "more than 10,000,000 values"},
           {"{type: poisson, mean: 1e14}", "more than 10,000,000 values"},
           {"{type: negative_binomial, r: 1e9, p: 1e-300}", "more than 10,000,000 values"},
           {"{type: random_pitman_yor, concentration: 0}", "above 0"},
           {"{type: multivariate_t, df: 3, shape: [[1, 2], [2, 1]]}", "shape is not positive"},
           {"{type: table, weights: [[1, 2], [3]]}", "ragged"},
           {"{type: table, weights: [[1, 2]], values: [1, 2]}", "give one for each"},
           {"{type: additive_noise, signal: normal, noise: [1, 1]}", "infinite"},
           {"{type: labelled, components: [normal, uniform]}", "partly discrete"},
           {"{type: product, factors: [normal, [1, 1]]}", "partly discrete"},

           {"{type: normal, mean: 5, transform: x^2}", "turns back"},
           {"{type: normal, transform: 'max(x, 0)'}", "keeps the law's values apart"},
           {"{type: normal, transform: log(x)}", "undefined"},
           {"{type: normal, transform: [x, x]}", "2 formulas"}})
    EXPECT_THAT(entropy_of(text), HasSubstr(message)) << text;
  EXPECT_THAT(refusal([] {
                renyi_divergence(*sampler_of("{type: normal, transform: 2*x}"), *normal_law(), 1);
              }),
              HasSubstr("'transform' that the other lacks"));
}

}  // namespace
}  // namespace entrosim::test::true_values
