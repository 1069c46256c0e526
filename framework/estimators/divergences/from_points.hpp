#pragma once

#include "estimators/comparisons.hpp"
#include "estimators/points/neighbours.hpp"
#include "estimators/points/rescaled.hpp"

/// Estimators of a divergence from the Euclidean distances within and between two samples.
namespace entrosim {

/// `Rescale::standardise` divides each axis of both samples by the standard deviation of the two
/// together. That leaves the divergence as it is. The only other choice is `Rescale::none`.
class PointDivergence : public DivergenceEstimator {
 public:
  PointDivergence(Divergence divergence, Rescale rescale);
  Needs needs() const override { return {.density = true, .distinct_points = true}; }

  const Rescale rescale;

 protected:
  /// Whether `rescale` changes anything but a common factor.
  bool standardises(std::size_t dimension) const {
    return rescale == Rescale::standardise && dimension > 1;
  }
  /// P's points and then Q's, rescaled. They are the thread's own, until its next call.
  PointSet pooled(const Sample& p, const Sample& q) const;
  Buffers pooled_buffers(std::size_t dimension) const;
};

/// Rényi's divergence of an order, which for 1 is Kullback and Leibler's, from each point of P's
/// sample and its k-th neighbours in both.
class KnnDivergence final : public PointDivergence {
 public:
  explicit KnnDivergence(std::size_t k, double order = 1, Rescale rescale = Rescale::none);

  double estimate(Sample& p, Sample& q) const override;
  void check(SampleShape shape) const override { require_neighbours(k, shape); }
  Needs needs() const override;
  Buffers buffers(std::size_t dimension) const override;

  const std::size_t k;

 private:
  double from_neighbours(Sample& p, Sample& q) const;
};

/// From the edges of the pooled points' minimal spanning tree that join the two samples.
class HenzePenrose final : public PointDivergence {
 public:
  explicit HenzePenrose(Rescale rescale = Rescale::none)
      : PointDivergence({Divergence::Kind::henze_penrose}, rescale) {}

  double estimate(Sample& p, Sample& q) const override;
  Shuffled shuffled(Observation& observation) const override;
  Buffers buffers(std::size_t dimension) const override;

 private:
  /// Between the rows of the pooled points. Valid until the thread's next call.
  std::span<const Edge> pooled_tree(const Sample& p, const Sample& q) const;
};

/// Where Henze and Penrose's divergence puts the Bayes error: the least chance of mistaking which
/// law a point is from, if P has the prior `weight`. Both take the weight n/(n + m).
Interval bayes_error_bounds(double divergence, double weight);

/// Throws ValueError unless they have points, of the same dimension.
void require_comparable(const Sample& p, const Sample& q);

/// The parameter `rescale` of these estimators, and its value.
Parameter pooled_rescale_parameter();
Rescale read_pooled_rescale(Arguments& arguments);
/// Throws ValueError if an axis holds labels.
void require_distances(const Question& question);

}  // namespace entrosim
