#pragma once

#include "core/lazy.hpp"
#include "estimators/counts.hpp"
#include "estimators/divergences/against_known.hpp"
#include "estimators/divergences/from_points.hpp"
#include "estimators/from_cells.hpp"
#include "estimators/mutual/ksg.hpp"
#include "estimators/points/gaussian.hpp"
#include "estimators/points/graphs.hpp"
#include "estimators/points/kde.hpp"
#include "estimators/points/knn.hpp"
#include "estimators/points/rescaled.hpp"
#include "estimators/points/spacings.hpp"
#include "estimators/points/tsallis_kernel.hpp"

/// The built-in estimators, with the parameters of docs/components.md. Each formula is in the file
/// of that name under counts/ or points/.

namespace entrosim {

class Plugin final : public CountEstimator {
 public:
  explicit Plugin(double order = 1) : order_(checked("order", order, renyi_orders)) {}
  double estimate(const Counts& counts) const override;
  EstimandPtr estimand() const override { return renyi_estimand(order_); }
  Needs needs() const override { return {.sample_size = false}; }

 private:
  double order_;
};

class Dirichlet final : public AlphabetEstimator {
 public:
  explicit Dirichlet(double a, double alphabet = 0)
      : AlphabetEstimator(alphabet, any_finite), a_(checked("a", a, Allowed::at_least(0))) {}
  double estimate(const Counts& counts) const override;

 private:
  double a_;
};

struct MillerMadow final : CountEstimator {
  double estimate(const Counts& counts) const override;
};

struct Jackknife final : CountEstimator {
  double estimate(const Counts& counts) const override;
};

struct Grassberger final : CountEstimator {
  double estimate(const Counts& counts) const override;
};

struct ChaoShen final : CountEstimator {
  double estimate(const Counts& counts) const override;
};

struct ChaoWangJost final : CountEstimator {
  double estimate(const Counts& counts) const override;
};

struct Shrinkage final : AlphabetEstimator {
  explicit Shrinkage(double alphabet = 0) : AlphabetEstimator(alphabet, any_finite) {}
  double estimate(const Counts& counts) const override;
};

struct Zhang final : CountEstimator {
  double estimate(const Counts& counts) const override;
};

class Schuermann final : public CountEstimator {
 public:
  explicit Schuermann(double xi = std::exp(-0.5))
      : xi_(checked("xi", xi, Allowed::from_to(0.5, 1))) {}
  double estimate(const Counts& counts) const override;

 private:
  double xi_;
  Lazy<std::vector<double>> table_;
};

struct Bonachela final : AlphabetEstimator {
  explicit Bonachela(double alphabet = 0) : AlphabetEstimator(alphabet) {}
  double estimate(const Counts& counts) const override;
  std::string caution(const Counts& counts) const override;
};

struct WuYang final : AlphabetEstimator {
  explicit WuYang(double alphabet = 0) : AlphabetEstimator(alphabet) {}
  double estimate(const Counts& counts) const override;
  std::string caution(const Counts& counts) const override;
};

class Bub final : public AlphabetEstimator {
 public:
  explicit Bub(int k_max = 11, double alphabet = 0);
  double estimate(const Counts& counts) const override;
  std::string caution(const Counts& counts) const override;

 private:
  int k_max_;
};

/// One that gives a `posterior`, whose mean is the estimate.
template <class Base>
struct Bayesian : Base {
  using Base::Base;
  bool is_bayesian() const final { return true; }
  Posterior posterior(const Counts& counts) const override = 0;
  double estimate(const Counts& counts) const final { return posterior(counts).mean; }
};

class WolpertWolf final : public Bayesian<AlphabetEstimator> {
 public:
  explicit WolpertWolf(double a = 1, double alphabet = 0);
  Posterior posterior(const Counts& counts) const override;

 private:
  double a_;
};

struct Nsb final : Bayesian<AlphabetEstimator> {
  explicit Nsb(double alphabet = 0) : Bayesian(alphabet) {}
  Posterior posterior(const Counts& counts) const override;
  std::string caution(const Counts& counts) const override;
};

struct NsbAsymptotic final : Bayesian<CountEstimator> {
  Posterior posterior(const Counts& counts) const override;
  std::string caution(const Counts& counts) const override;
};

struct Pym final : Bayesian<CountEstimator> {
  Posterior posterior(const Counts& counts) const override;
};

}  // namespace entrosim
