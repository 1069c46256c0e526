#include "estimators/counts.hpp"

#include <fmt/format.h>

namespace entrosim {

const BinningPtr& CountEstimator::binning() const {
  static const BinningPtr distinct_points = std::make_shared<Binning>();
  return distinct_points;
}

Buffers CountEstimator::buffers(std::size_t dimension) const {
  return {{fmt::format("bins {}", fmt::ptr(binning().get())),
           (binning()->depends_on_sample() ? 24 : 16) + (dimension > 2 ? 12 : 0)}};
}

}  // namespace entrosim
