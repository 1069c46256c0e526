#include <cmath>

#include "support/support.hpp"

namespace entrosim::test {
namespace {

// Heavy tails, poles, far truncations and formulas that underflow, at orders from 0.001 to 100.
TEST(Truths, AreRightOrRefused) {
  const Node all = reference("truths");
  const std::vector<double> orders = read_numbers(*all.find("orders"));
  int finite = 0;
  int answered = 0;
  for (const Node& row : table(all, "laws")) {
    const std::string name = yaml_line(*row.find("law"));
    const DistributionPtr law = read_distribution(*row.find("law")).object;
    const std::vector<double> entropies =
        read_numbers(*row.find("entropies"), Allowed::with_infinities());
    for (std::size_t i = 0; i < orders.size(); ++i) {
      double found = missing;
      const std::string message = refusal([&] { found = law->renyi(orders[i]); });
      finite += std::isfinite(entropies[i]) ? 1 : 0;
      answered += std::isfinite(found) ? 1 : 0;
      if (!message.empty()) {
        EXPECT_GT(std::abs(orders[i] - 1), 0.2) << name << ": " << message;
      } else if (std::isinf(entropies[i])) {
        EXPECT_EQ(found, entropies[i]) << name << " at " << orders[i];
      } else {
        EXPECT_TRUE(close(found, entropies[i], 1e-8, 1e-8)) << name << " at " << orders[i];
      }
    }
  }
  EXPECT_GT(finite, 500);
  EXPECT_GT(answered, 0.95 * finite);
}

std::string objection_to(const std::string& settings) {
  return refusal([&] { run_config("{realizations: 2, " + settings + "}"); });
}

TEST(Truths, AStudyOfAnInfiniteOneIsRefused) {
  EXPECT_THAT(
      objection_to("experiment: accuracy, n: 100, estimators: {type: knn_renyi, order: 0.5}, "
                   "distribution: {type: student_t, df: 1, truncate: [0, inf]}"),
      AllOf(HasSubstr("test.yaml:1:"), HasSubstr("infinite")));
  EXPECT_THAT(objection_to("experiment: entropic_graphs, n: 100, distribution: {type: formula, "
                           "pdf: 1/(1+x^2), support: [-inf, inf], dimension: 2}"),
              HasSubstr("infinite"));
  // The order is 1 − 1/3, which rounds up.
  EXPECT_THAT(objection_to("experiment: entropic_graphs, n: 100, distribution: {type: student_t, "
                           "df: 0.5, dimension: 3}"),
              HasSubstr("infinite"));
}

TEST(Truths, ALawWhoseDrawsWouldTieIsRefused) {
  const auto objection = [](const std::string& law, const std::string& estimator = "knn") {
    return objection_to("experiment: accuracy, n: 1000, estimators: " + estimator +
                        ", distribution: " + law);
  };
  EXPECT_THAT(objection("{type: beta, a: 1, b: 0.15}"), HasSubstr("mirror image"));
  EXPECT_THAT(objection("{type: mixture, components: [normal, {type: beta, a: 1, b: 0.1}]}"),
              HasSubstr("mirror image"));
  EXPECT_THAT(objection("{type: normal, mean: 1e13}"), HasSubstr("shifted"));
  EXPECT_THAT(objection("{type: multivariate_normal, mean: [0, 1e15, 0], covariance: [[1, 0.5, 0], "
                        "[0.5, 1, 0], [0, 0, 1]]}"),
              HasSubstr("shifted"));
  for (const std::string fine : {"{type: beta, a: 0.15, b: 1}", "{type: beta, a: 0.5, b: 0.5}",
                                 "{type: normal, mean: 1.7e9}"})
    EXPECT_EQ(objection(fine), "");
  EXPECT_EQ(objection("{type: beta, a: 1, b: 0.15}", "kde"), "");
}

}  // namespace
}  // namespace entrosim::test
