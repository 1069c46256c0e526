#pragma once

#include <optional>
#include <span>

/// Linear changes of coordinates, in place, for points that lie one after another. Each returns the
/// logarithm of the factor by which it shrinks volumes, or nothing if the points fill no volume.
namespace entrosim {

/// Gives each axis the standard deviation 1.
std::optional<double> standardise(std::span<double> points, std::size_t dimension);

/// Makes the covariance the identity.
std::optional<double> whiten(std::span<double> points, std::size_t dimension);

}  // namespace entrosim
