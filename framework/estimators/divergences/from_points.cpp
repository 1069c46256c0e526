#include "estimators/divergences/from_points.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/lists.hpp"
#include "geometry/whiten.hpp"

namespace entrosim {

PointDivergence::PointDivergence(Divergence divergence, Rescale rescale)
    : DivergenceEstimator(divergence), rescale(rescale) {
  if (rescale != Rescale::none && rescale != Rescale::standardise)
    throw ValueError("two samples can only be standardised; use that, or none", "rescale");
}

PointSet PointDivergence::pooled(const Sample& p, const Sample& q) const {
  thread_local AlignedVector<double> both;
  const std::span<const double> first = p.points().coordinates, second = q.points().coordinates;
  both.resize(first.size() + second.size());
  std::ranges::copy(second, std::ranges::copy(first, both.begin()).out);
  if (standardises(p.dimension()) && !standardise(both, p.dimension())) {
    throw ValueError(
        "an axis has one value in both samples, so it cannot be standardised; leave it out");
  }
  return {both, p.dimension()};
}

Buffers PointDivergence::pooled_buffers(std::size_t dimension) const {
  const double copy = 8 * as_real(dimension);
  return {{"pooled points", copy}, {"standardising", standardises(dimension) ? copy : 0}};
}

void require_comparable(const Sample& p, const Sample& q) {
  if (p.size() == 0 || q.size() == 0)
    throw ValueError("a divergence needs points in both samples; give some");
  if (p.dimension() == q.dimension()) return;
  throw ValueError(fmt::format("the first sample has {} and the second {}; give both the same axes",
                               counted(p.dimension(), "dimension"), q.dimension()));
}

Parameter pooled_rescale_parameter() {
  return {"rescale", "none",
          "none, or standardise to divide each axis by the standard deviation of both samples "
          "together, which is the default on data"};
}

Rescale read_pooled_rescale(Arguments& arguments) {
  return arguments.choice("rescale", {"none", "standardise"}) == "none" ? Rescale::none
                                                                        : Rescale::standardise;
}

void require_distances(const Question& question) {
  if (!contains(question.labels, true)) return;
  throw ValueError(
      "this estimator needs distances, and labels have none; use one of counts, such as plugin");
}

}  // namespace entrosim
