#pragma once

#include "estimators/counts.hpp"
#include "estimators/points/graphs.hpp"
#include "estimators/points/neighbours.hpp"
#include "estimators/points/rescaled.hpp"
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

class Dirichlet final : public CountEstimator {
 public:
  explicit Dirichlet(double a) : a_(checked("a", a, Allowed::at_least(0))) {}
  double estimate(const Counts& counts) const override;
  Needs needs() const override { return {.alphabet = true}; }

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

struct Shrinkage final : CountEstimator {
  double estimate(const Counts& counts) const override;
  Needs needs() const override { return {.alphabet = true}; }
};

/// From each point's distance to its k-th nearest other.
class NeighbourEstimator : public PointEstimator {
 public:
  explicit NeighbourEstimator(std::size_t k) : k(k) {}
  void check(SampleShape shape) const override { require_neighbours(k, shape); }
  Needs needs() const override {
    return {.density = true, .distinct_points = true, .common_scale = true, .neighbours = k};
  }

  const std::size_t k;
};

struct Knn final : NeighbourEstimator {
  using NeighbourEstimator::NeighbourEstimator;
  double estimate(Sample& sample) const override;
};

class KnnRenyi final : public NeighbourEstimator {
 public:
  KnnRenyi(std::size_t k, double order);
  double estimate(Sample& sample) const override;
  EstimandPtr estimand() const override { return renyi_estimand(order_); }

 private:
  double order_;
};

/// From the gaps between sorted values that are m places apart.
class SpacingEstimator : public PointEstimator {
 public:
  explicit SpacingEstimator(std::size_t m) : m(m) {}
  void check(SampleShape shape) const override;

  const std::size_t m;
};

struct Vasicek final : SpacingEstimator {
  using SpacingEstimator::SpacingEstimator;
  double estimate(Sample& sample) const override;
};

struct Ebrahimi final : SpacingEstimator {
  using SpacingEstimator::SpacingEstimator;
  double estimate(Sample& sample) const override;
};

struct VanEs final : SpacingEstimator {
  using SpacingEstimator::SpacingEstimator;
  double estimate(Sample& sample) const override;
};

struct Correa final : SpacingEstimator {
  using SpacingEstimator::SpacingEstimator;
  double estimate(Sample& sample) const override;
};

class Kde final : public PointEstimator {
 public:
  /// By default Scott's rule.
  explicit Kde(std::optional<double> bandwidth = std::nullopt);
  double estimate(Sample& sample) const override;
  void check(SampleShape shape) const override { require_pair(shape); }
  Needs needs() const override { return {.density = true}; }
  Buffers buffers(std::size_t d) const override {
    return {{"scratch", 8 * d}, {"kde", 16 * d + 4}};
  }

 private:
  std::optional<double> bandwidth_;
};

}  // namespace entrosim
