#pragma once

#include <vector>

#include "geometry/cube_search.hpp"
#include "geometry/ranked_axis.hpp"

namespace entrosim {

/// Some axes of the same points. The distance between two is infinite if they differ in a label,
/// and is otherwise that of their numbers, in the maximum norm.
struct MixedSpace {
  std::vector<const RankedAxis*> numbers, labels;
};

/// The classes of the points that agree in some labels. It keeps its buffers for the next points.
class LabelClasses {
 public:
  static constexpr double bytes_a_point = 28;

  void assign(RankedAxes labels);
  std::uint32_t size_of_class(std::size_t point) const { return sizes_[class_of_[point]]; }
  /// Lists the points of each class, in the order that they have here.
  void list_points(std::span<const std::uint32_t> order);

  std::size_t size() const { return sizes_.size(); }
  /// Once they are listed.
  std::span<const std::uint32_t> operator[](std::size_t index) const {
    return std::span(points_).subspan(starts_[index], sizes_[index]);
  }

 private:
  /// Splits each class by another label.
  void split(const RankedAxis& label);

  /// The latest part of a class, and the label that it has.
  struct Part {
    std::uint32_t level, index;
  };

  std::vector<std::uint32_t> class_of_, sizes_, starts_, points_;
  std::vector<Part> parts_;
};

/// As CubeSearch, but with labels: it takes one class of points at a time.
class MixedSearch {
 public:
  /// A point that is alone in its class gets an infinite radius. With no numbers, so does one whose
  /// class has no k others.
  void find_radii(const MixedSpace& space, std::span<const RankedDistances> ranks);
  /// The space may have no axes. With no numbers, the radii are not read.
  void count(const MixedSpace& space, std::span<const double> radii,
             std::span<std::uint32_t> counts);

  CubeSearch cubes;

 private:
  const LabelClasses& classify(const MixedSpace& space);
  RankedAxes numbers_of(const MixedSpace& space, std::span<const std::uint32_t> points);

  LabelClasses classes_;
  // Of one class:
  std::vector<RankedAxis> axes_;
  std::vector<const RankedAxis*> addresses_;
  std::vector<RankedDistances> ranks_;
  AlignedVector<double> radii_;
  AlignedVector<std::uint32_t> counts_;
};

}  // namespace entrosim
