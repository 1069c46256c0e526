#pragma once

#include <vector>

#include "geometry/kd_tree.hpp"
#include "geometry/pair_kernels.hpp"
#include "information/smoothing.hpp"

namespace entrosim {

/// Points as columns, sorted by their first coordinate, so that near pairs are near in the order.
class SortedColumns {
 public:
  void assign(const PointSet& points);

  Columns columns() const { return {values_.data(), size_ + 8, dimension_}; }
  std::span<const double> first_axis() const { return std::span(values_).first(size_); }

 private:
  std::vector<double> values_;
  std::vector<std::uint32_t> order_;
  std::size_t size_ = 0;
  std::size_t dimension_ = 0;
};

/// Averages of a Gaussian kernel over all pairs of a sample, to about 10⁻¹⁴.
///
/// In several dimensions it sums the near pairs. On the line the sample falls into clusters that do
/// not feel each other, and a dense cluster goes by its spectrum, in time linear in n:
///   Σ_{i≠j} exp(−r²/4v) = √(v/π)·∫ (|Σ exp(iωx)|² − n)·exp(−vω²) dω,
/// where the trapezoid rule is exact once its period 2π/step clears the cluster and the kernel.
/// One spectrum serves a band of v, from a power of 4 to the next; so no value depends on which
/// others were asked for.
class PairSums {
 public:
  /// At least two points, which must outlive the calls.
  void assign(const PointSet& points);

  Smoothed at(double v);

  /// On the line: the share of pairs that coincide, and the interquartile range.
  double tied_share();
  double quartile_range();

 private:
  struct Cluster {
    std::size_t first;
    std::size_t last;
    double step;  // of its spectrum; 0 if it is summed directly
    std::size_t spectrum;
    std::size_t frequencies;
  };
  struct Band {
    int exponent;
    std::size_t first_cluster;
    std::size_t last_cluster;
  };

  const Band& band_of(double v);
  void add_cluster(std::span<const double> values, std::size_t first, double width, double root_v,
                   bool spectral);
  Smoothed from_spectrum(const Cluster& cluster, double v) const;
  Smoothed directly(std::size_t first, std::size_t last, double v);
  const SortedColumns& sorted();

  PointSet points_{{}, 1};
  Interval span_{0, 0};
  bool is_sorted_ = false;
  SortedColumns sorted_;
  std::vector<Band> bands_;
  std::vector<Cluster> clusters_;
  std::vector<double> spectra_;
};

}  // namespace entrosim
