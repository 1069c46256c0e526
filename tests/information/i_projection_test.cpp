#include "information/i_projection.hpp"

#include <rapidcheck.h>

#include <cmath>

#include "information/entropy.hpp"
#include "information/types.hpp"
#include "support/support.hpp"

namespace entrosim::test {
namespace {

const std::vector<double> faces{1, 2, 3, 4, 5, 6};
const std::vector<double> face_squares{1, 4, 9, 16, 25, 36};
const std::vector<double> fair_die(6, 1.0 / 6);

/// A law on six letters, some of which may be zero or tiny.
std::vector<double> any_law(bool with_zeros) {
  std::vector<double> law;
  for (int x = 0; x < 6; ++x) {
    const int power = *rc::gen::resize(100, rc::gen::inRange(0, 30));
    law.push_back(with_zeros && x > 0 && power > 14 ? 0 : std::pow(0.7, power));
  }
  const double total = sum_of(law);
  for (double& p : law) p /= total;
  return law;
}

TEST(IProjection, MatchesTheReference) {
  const Node all = reference("types");
  for (const Node& row : table(all, "projection")) {
    const std::vector<double> base =
        row.find("base")->is_list() ? read_numbers(*row.find("base")) : fair_die;
    std::vector<Constraint> constraints;
    for (const double moment : read_numbers(*row.find("moments")))
      constraints.push_back({constraints.empty() ? faces : face_squares, moment, true});
    const Projection found = i_projection(base, constraints);
    EXPECT_THAT(found.law,
                testing::Pointwise(testing::DoubleNear(1e-11), read_numbers(*row.find("law"))));
    EXPECT_THAT(found.theta,
                testing::Pointwise(testing::DoubleNear(1e-10), read_numbers(*row.find("theta"))));
    EXPECT_NEAR(found.divergence, number(row, "divergence"), 1e-11);
    EXPECT_NEAR(shannon_entropy(found.law), number(row, "entropy"), 1e-10);
  }
}

TEST(IProjection, NamesBoundaryAndInfeasibleTargets) {
  const auto project = [](const std::vector<Constraint>& constraints) {
    return i_projection(fair_die, constraints);
  };
  EXPECT_EQ(project({{faces, 6, false}}).kind, Projection::Kind::boundary);
  EXPECT_NEAR(project({{faces, 6, false}}).divergence, std::log(6), 1e-14);
  EXPECT_EQ(project({{faces, 5.999999, true}}).kind, Projection::Kind::interior);
  EXPECT_EQ(project({{faces, 6.000001, false}}).kind, Projection::Kind::infeasible);
  EXPECT_EQ(project({{faces, 4, true}, {faces, 4.1, true}}).kind, Projection::Kind::infeasible);
  EXPECT_EQ(project({{faces, 4, true}, {face_squares, 15, true}}).kind,
            Projection::Kind::infeasible);
  EXPECT_THAT(
      project({{faces, 4.25, true}, {face_squares, 18.25, true}}).law,
      testing::Pointwise(testing::DoubleNear(1e-12), std::vector{0.0, 0.0, 0.0, 0.75, 0.25, 0.0}));
  EXPECT_THAT(project({{faces, 3, false}}).theta, ElementsAre(0));
  EXPECT_NEAR(project({{faces, 4.5, false}, {faces, 4, false}, {faces, 4.5, true}}).divergence,
              0.178178371074, 1e-11);
}

// For every feasible Q, D(Q‖P) ≥ D(Q‖P*) + D(P*‖P), with equality under equality constraints.
TEST(IProjection, ObeysPythagoras) {
  EXPECT_TRUE(rc::check([] {
    const std::vector<double> base = *rc::gen::arbitrary<bool>() ? fair_die : any_law(false);
    const std::vector<double> feasible = any_law(true);
    const bool equality = *rc::gen::arbitrary<bool>();
    std::vector<Constraint> constraints;
    for (int k = *rc::gen::resize(100, rc::gen::inRange(1, 5)); k > 0; --k) {
      const auto whole =
          *rc::gen::container<std::vector<int>>(6, rc::gen::resize(100, rc::gen::inRange(-3, 4)));
      const std::vector<double> values(whole.begin(), whole.end());
      constraints.push_back({values, dot(values, feasible), equality});
    }
    const Projection found = i_projection(base, constraints);
    RC_ASSERT(found.kind != Projection::Kind::infeasible);
    for (const Constraint& own : constraints)
      RC_ASSERT(dot(own.values, found.law) > own.target - 1e-8);
    const double slack =
        kl_divergence(feasible, base) - kl_divergence(feasible, found.law) - found.divergence;
    RC_ASSERT(slack > -1e-7 && (!equality || slack < 1e-7));
    RC_ASSERT(base != fair_die || shannon_entropy(feasible) <= shannon_entropy(found.law) + 1e-8);
  }));
}

TEST(Types, EntropyDivergenceAndLikelihoodObeyTheirIdentities) {
  EXPECT_TRUE(rc::check([] {
    const std::vector<double> law = any_law(false);
    std::vector<double> type(6);
    double log_likelihood = 0;
    const auto sequence =
        *rc::gen::nonEmpty(rc::gen::container<std::vector<int>>(rc::gen::inRange(0, 6)));
    const auto n = static_cast<double>(sequence.size());
    for (const int letter : sequence) {
      type[letter] += 1 / n;
      log_likelihood += std::log(law[letter]);
    }
    RC_ASSERT(std::abs(log_likelihood / n + shannon_entropy(type) + kl_divergence(type, law)) <
              1e-12);
    RC_ASSERT(std::abs(kl_divergence(type, fair_die) + shannon_entropy(type) - std::log(6)) <
              1e-13);
    RC_ASSERT(kl_divergence(type, law) >= 0 && shannon_entropy(type) > -1e-14);
    RC_ASSERT(std::isinf(kl_divergence(law, type)) == (std::ranges::min(type) == 0));
  }));
}

/// ln of n!/Π k!, the number of sequences with these counts.
double log_class_size(std::span<const double> counts) {
  double log_size = std::lgamma(sum_of(counts) + 1);
  for (const double k : counts) log_size -= std::lgamma(k + 1);
  return log_size;
}

TEST(Types, ClassesMatchTheReferenceAndTheirBounds) {
  const Node all = reference("types");
  for (const Node& row : table(all, "type_classes")) {
    const std::vector<double> counts = read_numbers(*row.find("counts"));
    const double n = sum_of(counts);
    const std::vector uniform(counts.size(), 1 / static_cast<double>(counts.size()));
    EXPECT_TRUE(close(log_class_size(counts), number(row, "log_size"), 1e-10));
    EXPECT_LE(log_class_size(counts), number(row, "n_entropy"));
    EXPECT_GE(log_class_size(counts),
              number(row, "n_entropy") - static_cast<double>(counts.size()) * std::log1p(n));
    EXPECT_TRUE(close(count_types(static_cast<std::int64_t>(n), uniform, -infinity),
                      number(row, "number_of_types"), 1e-12));
    if (n > 12) continue;
    double types = 0;
    for_each_type(static_cast<std::int64_t>(n), uniform, -infinity,
                  [&](std::span<const double> own, double log_probability) {
                    ++types;
                    if (std::ranges::equal(own, counts))
                      EXPECT_TRUE(close(std::exp(log_probability),
                                        number(row, "probability_under_uniform"), 1e-10));
                  });
    EXPECT_EQ(types, number(row, "number_of_types"));
  }
}

}  // namespace
}  // namespace entrosim::test
