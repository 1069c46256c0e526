#include <fmt/format.h>
#include <unistd.h>

#include <cmath>
#include <numbers>

#include "estimators/read_estimators.hpp"
#include "support/support.hpp"

namespace entrosim::test {
namespace {

TEST(Library, EstimatesFromPlainValues) {
  const std::vector<double> x{0, 1, 3, 7, 15};
  EXPECT_NEAR(estimate(Knn(1), PointSet{x, 1}).value, 3.608257130565, 1e-11);
  EXPECT_NEAR(estimate(Knn(1), PointSet{x, 1}, {.units = "bits"}).value,
              3.608257130565 / std::numbers::ln2, 1e-11);
  const double plugin = -0.6 * std::log(0.6) - 0.35 * std::log(0.35) - 0.05 * std::log(0.05);
  EXPECT_NEAR(MillerMadow().estimate(CountTable({12, 7, 1}, 100)), plugin + 2.0 / 40, 1e-14);
  EXPECT_NEAR(Dirichlet(1).estimate(CountTable({2}, 3)), -0.6 * std::log(0.6) - 0.4 * std::log(0.2),
              1e-14);
  const std::vector<double> letters{1, 1, 2, 3};
  EXPECT_NEAR(estimate(Plugin(), PointSet{letters, 1}, {.discrete = true}).value,
              1.5 * std::numbers::ln2, 1e-14);
  const Binned halves(std::make_shared<Plugin>(),
                      std::make_shared<Binning>(std::vector<AxisBins>{{.edges = {0, 2, 4}}}));
  EXPECT_NEAR(estimate(halves, PointSet{letters, 1}).value, std::log(4), 1e-14);
}

TEST(Library, ComparesPlainValues) {
  const std::vector<double> u{1, 1, 2, 2}, v{5, 6, 5, 6}, either{0, 1, 1, 0};
  const EstimateOptions bits{.discrete = true, .units = "bits"};
  const CountInformation given_either({{0}, {1}, {2}}, std::make_shared<Plugin>());
  EXPECT_NEAR(mutual_information(given_either, {{u}, {v}, {either}}, bits).value, 1, 1e-14);
  EXPECT_THROW(mutual_information(given_either, {{u}, {v}}, bits), InputError);
  const std::vector<double> mostly_2{2, 1, 2, 2};
  EXPECT_NEAR(divergence({u}, {mostly_2}, bits).value, std::log2(4.0 / 3) / 2, 1e-14);

  const DistributionPtr wide = normal_law(0, 2);
  const std::vector<double> x = draw(*normal_law(0, 1), 500, 1), y = draw(*wide, 500, 2);
  std::vector<double> sum = x;
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += y[i];
  const auto holds = [](const DataEstimate& own, double truth) {
    return own.low <= truth && truth <= own.high;
  };
  const DataEstimate found =
      mutual_information({y}, {sum}, {.with_error = true, .permutations = 99});
  EXPECT_EQ(found.label, "ksg");
  EXPECT_TRUE(holds(found, std::log(5) / 2));
  EXPECT_TRUE(contains(found.details, std::pair(std::string("p_value"), 0.01)));
  const double truth = std::numbers::ln2 - 3.0 / 8;
  EXPECT_TRUE(holds(divergence(KnnDivergence(3), {x}, {y}, {.with_error = true}), truth));
  EXPECT_TRUE(holds(divergence(Vasicek(10), {x}, wide, {.with_error = true}), truth));
  EXPECT_THROW(mutual_information({x}, {u}), InputError);
}

TEST(Library, GivesWhatAConfigsEstimatorGives) {
  const std::vector<double> x = draw(Normal(0, 1), 600);
  const DataEstimate plain = estimate(Knn(3), PointSet{x, 2}, {.with_error = true});
  const DataEstimate named =
      estimate(yaml("{type: knn, k: 3}"), DataTable::of(x, 2), {.with_error = true})[0];
  EXPECT_EQ(plain.value, named.value);
  EXPECT_EQ(plain.se, named.se);
  EXPECT_GT(plain.se, 0);
}

TEST(Library, BuildsLaws) {
  EXPECT_NEAR(Normal(0, 1).entropy(), 1.4189385332046727, 1e-15);
  EXPECT_NEAR(truncated_to(uniform_law(0, 8), {{2, 4}})->entropy(), std::log(2), 1e-15);
  EXPECT_NEAR(mixture_of({uniform_law(0, 1), uniform_law(2, 3)}, {0.5, 0.5})->entropy(),
              std::log(2), 1e-9);
  EXPECT_NEAR(product_of({exponential_law(), laplace_law()})->entropy(), 2 + std::log(2), 1e-14);
  EXPECT_NEAR(multivariate_normal_law({0, 0}, {{1, 0.6}, {0.6, 1}})->entropy(),
              2 * 1.4189385332046727 + std::log(0.8), 1e-14);
  EXPECT_NEAR(zipf_law(4, 0)->entropy(), std::log(4), 1e-15);
}

TEST(Library, RefusesBadValuesByName) {
  const std::vector<double> x{0, 1, 3, 7, 15};
  const std::vector<std::pair<std::function<void()>, std::string>> cases{
      {[] { Normal(0, -1); }, "'sd' cannot be -1"},
      {[] { gamma_law(0); }, "'shape'"},
      {[] { mixture_of({normal_law(), normal_law()}, {1, 1}); }, "sum of the weights"},
      {[] { product_of({}); }, "empty"},
      {[] { run_study(Config::yaml("n: 3"), {.shard = {0, 0}}); }, "not a shard"},
      {[] { replay("any.h5", {}, -1); }, "'realization' cannot be -1"},
      {[] { CountTable({3, -1}); }, "'counts'"},
      {[] { CountTable({0, 0}); }, "sum of the counts"},
      {[] { CountTable({3, 1, 1}, 2); }, "'alphabet'"},
      {[&] { estimate(Knn(5), PointSet{x, 1}); }, "smaller k"},
      {[&] { estimate(Knn(0), PointSet{x, 1}); }, "'k'"},
      {[&] { estimate(Knn(1), PointSet{x, 2}); }, "whole points"},
      {[&] { estimate(Vasicek(3), PointSet{x, 1}); }, "smaller m"},
      {[&] { estimate(Plugin(), PointSet{x, 1}); }, "Binned"},
      {[] { estimate(Knn(1), PointSet{std::vector{0.0, 1.0, missing}, 1}); }, "NaN"}};
  for (const auto& [action, words] : cases) EXPECT_THAT(refusal(action), HasSubstr(words));
}

TEST(Sample, KeepsEachRanksDistancesApart) {
  for (const std::size_t d : {1, 2}) {
    Observation observation;
    observation.assign({draw(*uniform_law(), 50 * d), d});
    const std::span<const double> first = observation.sample().neighbour_distances(1);
    const double sum = sum_of(first);
    EXPECT_GT(sum_of(observation.sample().neighbour_distances(7)), sum);
    EXPECT_EQ(sum_of(first), sum);
  }
}

// What follows are components of a user's own, which the contract tests take up too.

struct Triangle final : Sampler {
  Triangle() : Sampler(1) {}
  void sample(RandomEngine& engine, std::span<double> points) const override {
    for (double& x : points) x = engine.uniform() + engine.uniform();
  }
  double renyi(double order) const override {
    return order == 1 ? 0.5 : std::log(2 / (order + 1)) / (1 - order);
  }
};
const Registry<DistributionKind>::Add triangle_kind({{"triangle", "a sum of two uniforms", {}},
                                                     [](Arguments&) {
                                                       return std::make_shared<Triangle>();
                                                     }});

const Registry<BinRuleKind>::Add thirds_rule({{"thirds", "a third of the range", {}},
                                              bins_of_width([](Point sorted) {
                                                return (sorted.back() - sorted.front()) / 2.5;
                                              })});

// These stand for edits between two builds.
double own_scale = 10;
int own_revision = 0;

struct EntropyPower final : Estimand {
  std::string key() const override { return "entropy_power"; }
  std::string description() const override { return "exp(entropy)/10"; }
  Estimate truth(const Sampler& law) const override {
    return {std::exp(law.entropy()) / own_scale};
  }
  bool has_units() const override { return false; }
};

std::atomic<int> own_calls = 0;

/// Its author reads `c` in a way that gives it no normal form, and added `later` after a release.
struct PowerByKnn final : PointEstimator {
  explicit PowerByKnn(double c) : c(c) {}
  double estimate(Sample& sample) const override {
    ++own_calls;
    return c * std::exp(Knn(4).estimate(sample)) / 10 + own_revision;
  }
  void check(SampleShape shape) const override { Knn(4).check(shape); }
  EstimandPtr estimand() const override { return std::make_shared<EntropyPower>(); }
  int revision() const override { return own_revision; }
  double c;
};
const Registry<Method>::Add power_method(
    {{"power_by_knn", "", {{"c", "", ""}, {"later", "1/2", "", InKey::unless_default}}, "c: 1"},
     [](Arguments& arguments) {
       arguments.number("later");
       return std::make_shared<PowerByKnn>(read_number(arguments.node("c")));
     }});

TEST(OwnComponents, WorkInAStudy) {
  const Results results = run_config(
      "{experiment: accuracy, distribution: triangle, n: 2000, realizations: 50, estimators: "
      "[{type: power_by_knn, c: 1}, knn, {type: plugin, partition: {bins: thirds}}]}");
  const CaseResults& found = results.cases[0];
  EXPECT_EQ(found.at("truth", {"knn", 2000}).value, 0.5);
  EXPECT_EQ(found.at("truth", {"power_by_knn", 2000}).value, std::exp(0.5) / 10);
  EXPECT_LT(found.at("rmse", {"knn", 2000}).value, 0.04);
  // Thirds of the whole support hold 2/9, 5/9 and 2/9; a sample's range is a little narrower.
  EXPECT_NEAR(found.at("bias", {"plugin", 2000}).value,
              -2 * x_log_x(2.0 / 9) - x_log_x(5.0 / 9) + std::log(2.0 / 3) - 0.5, 0.02);
  EXPECT_THAT(refusal([] { run_config("{distribution: triangle, n: 9, realizations: 9}"); }),
              HasSubstr("only be drawn from"));
}

TEST(Keys, HoldEveryParameterButALaterOneAtItsDefault) {
  const auto key = [](const std::string& more) {
    return read_estimator(yaml("{type: power_by_knn, " + more + "}"), {9, 1}).identity;
  };
  EXPECT_EQ(key("c: 2"), "power_by_knn(c=2)");
  EXPECT_EQ(Arguments(yaml("mine"), "mine", {{"unread", "7", ""}}).identity(), "mine(unread=7)");
  EXPECT_EQ(key("c: 2, later: 0.5"), "power_by_knn(c=2)");
  EXPECT_EQ(key("c: 2, later: 1/4"), "power_by_knn(c=2, later=0.25)");
}

// Stored work and streams are named by these, so a new parameter must be InKey::unless_default.
TEST(Keys, OfReleasedComponentsStayAsTheyAre) {
  const auto parameters_in_key = []<class Entry>(const std::vector<std::string>& names) {
    std::string all;
    for (const std::string& name : names) {
      all += name + "(";
      for (const Parameter& parameter : Registry<Entry>::all().at(name).about.parameters)
        all += parameter.in_key == InKey::always && parameter.name != "truncate"
                   ? parameter.name + " "
                   : "";
      all += ") ";
    }
    return all;
  };
  EXPECT_EQ(
      parameters_in_key.operator()<Method>(split(
          "plugin dirichlet miller_madow jackknife grassberger chao_shen shrinkage knn knn_renyi "
          "kde vasicek ebrahimi van_es correa mst knn_graph tsallis_kernel measure_v",
          " ")),
      "plugin(order ) dirichlet(a ) miller_madow() jackknife() grassberger() chao_shen() "
      "shrinkage() knn(k ) knn_renyi(order k ) kde() vasicek(m ) ebrahimi(m ) van_es(m ) correa(m "
      ") mst(gamma ) knn_graph(gamma k ) tsallis_kernel(v ) measure_v(k ) ");
  EXPECT_EQ(
      parameters_in_key.operator()<DistributionKind>(
          split("normal uniform exponential gamma beta laplace lognormal student_t zipf "
                "categorical blocks formula mixture product multivariate_normal",
                " ")),
      "normal(mean sd ) uniform(low high ) exponential(mean ) gamma(shape scale ) beta(a b ) "
      "laplace(mean scale ) lognormal(mu sigma ) student_t(df location scale ) zipf(size exponent "
      ") categorical(probabilities values ) blocks(weights heights ) formula(pdf support ) "
      "mixture(components weights ) product(factors ) multivariate_normal(mean covariance ) ");
  EXPECT_EQ(
      parameters_in_key.operator()<Experiment>(
          split("accuracy histogram entropic_graphs tsallis fano sanov stein wilks", " ")),
      "accuracy(distribution n ) histogram(distribution partition n ) entropic_graphs(distribution "
      "n ) tsallis(distribution n ) fano(family n ) sanov(distribution n event ) stein(p0 p1 level "
      "n ) wilks(distribution model hypothesis n ) ");
}

TEST(Revisions, RedoThatEstimatorAloneAndKeepItsEarlierWork) {
  const std::filesystem::path file =
      std::filesystem::path(testing::TempDir()) / fmt::format("revised-{}.h5", getpid());
  const Config config = Config::yaml(
      "{experiment: accuracy, distribution: normal, n: 50, realizations: 100, estimators: [{type: "
      "power_by_knn, c: 1}, knn]}");
  const auto bias_and_calls = [&](int revision) {
    own_revision = revision;
    own_calls = 0;
    run_study(config, {.output = file});
    return std::pair(load_results(file).cases[0].at("bias", {"power_by_knn", 50}).value,
                     own_calls.load());
  };
  const auto first = bias_and_calls(0);
  const auto revised = bias_and_calls(1);
  EXPECT_NEAR(revised.first, first.first + 1, 1e-12);
  EXPECT_EQ(revised.second, 100);
  EXPECT_EQ(bias_and_calls(0), std::pair(first.first, 0));
  own_scale = 5;
  EXPECT_THAT(refusal([&] { bias_and_calls(0); }), HasSubstr("another truth"));
  EXPECT_EQ(bias_and_calls(2).second, 100);
  own_scale = 10;
  own_revision = 0;
  std::filesystem::remove(file);
}

}  // namespace
}  // namespace entrosim::test
