#pragma once

#include <optional>

#include "core/lists.hpp"
#include "distributions/distribution.hpp"

namespace entrosim {

/// The law of those axes, which ascend. Without a form of its own, the other axes are integrated
/// out; that throws TooManyDimensions if there are over three in all.
DistributionPtr marginal_of(const DistributionPtr& law, const AxisBlocks::Axes& axes);

/// Their entries of a list with one for every axis.
auto on_axes(const auto& by_axis, const AxisBlocks::Axes& axes) {
  return mapped(axes, [&](std::size_t axis) { return by_axis[axis]; });
}

/// Their rows and columns.
Matrix on_both_axes(const Matrix& matrix, const AxisBlocks::Axes& axes);

/// Those of the axes that are among the `count` from `first` on, counted from there.
AxisBlocks::Axes axes_within(const AxisBlocks::Axes& axes, std::size_t first, std::size_t count);
AxisBlocks blocks_within(const AxisBlocks& blocks, std::size_t first, std::size_t count);

/// The axis on which the box cuts into the support, if there is no second such; 0 if there is none.
std::optional<std::size_t> only_cut_axis(BoxView box, BoxView support);

}  // namespace entrosim
