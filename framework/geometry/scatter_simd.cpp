#include <algorithm>
#include <array>
#include <cmath>

#include "core/aligned.hpp"
#include "core/interruption.hpp"
#include "core/numbers.hpp"
#include "geometry/line_kernels.hpp"
#include "geometry/scatter.hpp"
#include "geometry/whiten.hpp"

#define HWY_TARGET_INCLUDE "geometry/scatter_simd.cpp"
#include "core/simd.hpp"
// After Highway.
#include "geometry/lanes_simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace entrosim::HWY_NAMESPACE {

using Reals = hn::CappedTag<double, 4>;
using Real = hn::Vec<Reals>;
constexpr Reals d;
constexpr std::size_t lanes = hn::MaxLanes(d);
/// So many columns are multiplied by so many at once, which fills sixteen registers.
constexpr std::size_t side = 3;
/// Points are turned into columns so many at a time. Twenty axes then fit the first cache.
constexpr std::size_t tile_rows = 168;

/// The offsets of one axis from a central value. A vector holds the same point of several samples
/// if it goes `Across` them, and otherwise consecutive points of one, with zeros after the last.
template <bool Across>
class Offsets {
 public:
  static constexpr std::size_t points_a_vector = Across ? 1 : lanes;

  HWY_INLINE Offsets(const double* x, std::size_t n, std::size_t dimension)
      : x_(x), n_(n), dimension_(dimension) {
    const auto point = [&](std::size_t i) HWY_ATTR {
      return load_strided(d, x + i * dimension, Across ? n * dimension : 0);
    };
    const Real a = point(0), b = point(n / 2), c = point(n - 1);
    centre_ = hn::Min(hn::Max(a, hn::Min(b, c)), hn::Max(b, c));  // their median
  }

  HWY_INLINE Real from(std::size_t point) const {
    if (Across || point + lanes <= n_)
      return hn::Sub(load_strided(d, x_ + point * dimension_, (Across ? n_ : 1) * dimension_),
                     centre_);
    std::array<double, lanes> last{};
    for (std::size_t i = point; i < n_; ++i)
      last[i - point] = x_[i * dimension_] - hn::GetLane(centre_);
    return hn::LoadU(d, last.data());
  }

 private:
  const double* x_;
  std::size_t n_, dimension_;
  Real centre_;
};

/// Sums the products of one sample, or of a vector of them.
template <bool Across>
struct ProductSums {
  static constexpr std::size_t step = Offsets<Across>::points_a_vector;

  HWY_INLINE Offsets<Across> offsets(std::size_t place) const {
    return {coordinates + axes[place], n, dimension};
  }
  HWY_INLINE void add(std::size_t i, std::size_t j, Real x) const {
    double* const entry = sums + (i * stride + j) * count;
    if (Across) return hn::StoreU(hn::Add(hn::LoadU(d, entry), x), d, entry);
    *entry += hn::GetLane(hn::SumOfLanes(d, x));
  }

  /// Two axes have so few products that a tile would take most of the time.
  HWY_INLINE void add_pair(std::size_t first, std::size_t last) const {
    const Offsets<Across> of_x = offsets(0), of_y = offsets(1);
    Real sum_x = hn::Zero(d), sum_y = sum_x, xx = sum_x, xy = sum_x, yy = sum_x;
    for (std::size_t i = first; i < last; i += step) {
      const Real x = of_x.from(i), y = of_y.from(i);
      sum_x = hn::Add(sum_x, x), sum_y = hn::Add(sum_y, y);
      xx = hn::MulAdd(x, x, xx), xy = hn::MulAdd(x, y, xy), yy = hn::MulAdd(y, y, yy);
    }
    add(0, 1, sum_x), add(0, 2, sum_y), add(1, 1, xx), add(1, 2, xy), add(2, 2, yy);
  }

  /// The products of `side` columns of a tile from the i-th with as many from the j-th.
  HWY_INLINE void add_square(const double* tile, std::size_t length, std::size_t i,
                             std::size_t j) const {
    const double *const a = tile + i * length, *const b = tile + j * length;
    std::array<Real, side * side> own;
#pragma GCC unroll 9
    for (Real& sum : own) sum = hn::Zero(d);
    for (std::size_t row = 0; row < length; row += lanes) {
#pragma GCC unroll 9
      for (std::size_t k = 0; k < own.size(); ++k) {
        own[k] = hn::MulAdd(hn::Load(d, a + k / side * length + row),
                            hn::Load(d, b + k % side * length + row), own[k]);
      }
    }
#pragma GCC unroll 9
    for (std::size_t k = 0; k < own.size(); ++k) add(i + k / side, j + k % side, own[k]);
  }

  HWY_INLINE void add_tile(std::size_t first, std::size_t last) const {
    thread_local AlignedVector<double> room;  // spare columns hold anything, and are never read
    if (room.size() < stride * tile_rows) room.resize(stride * tile_rows);
    double* const tile = room.data();
    const std::size_t length = (last - first + step - 1) / step * lanes;
    std::fill_n(tile, length, 1.0);
    for (std::size_t c = 0; c < axes.size(); ++c) {
      const Offsets<Across> own = offsets(c);
      double* out = tile + (c + 1) * length;
      for (std::size_t i = first; i < last; i += step, out += lanes) hn::Store(own.from(i), d, out);
    }
    for (std::size_t i = 0; i < stride; i += side) {
      for (std::size_t j = i; j < stride; j += side) add_square(tile, length, i, j);
    }
  }

  HWY_NOINLINE void add_all() const {
    constexpr std::size_t tile_points = tile_rows / lanes * step;
    for (std::size_t first = 0; first < n; first += tile_points) {
      if (first > 0) check_interruption();
      const std::size_t last = std::min(first + tile_points, n);
      axes.size() == 2 ? add_pair(first, last) : add_tile(first, last);
    }
    std::fill_n(sums, Across ? lanes : 1, as_real(n));
  }

  const double* coordinates;
  std::size_t n, dimension;
  Scatter::Axes axes;
  double* sums;
  std::size_t stride, count;
};

/// Several samples fill the lanes, or else the points of one. Returns the stride of the sums.
std::size_t product_lanes(const SampleGroup& samples, Scatter::Axes axes,
                          std::vector<double>& sums) {
  const std::size_t n = samples.n(), dimension = samples.points.dimension, count = samples.count;
  const std::size_t stride = (axes.size() + side) / side * side;
  sums.assign(stride * stride * count, 0);
  for (std::size_t r = 0; r < count; r += lanes) {
    const double* const x = &samples.points.coordinates[r * n * dimension];
    count > 1 ? ProductSums<true>{x, n, dimension, axes, &sums[r], stride, count}.add_all()
              : ProductSums<false>{x, n, dimension, axes, &sums[r], stride, count}.add_all();
  }
  return stride;
}

// Cholesky's factorisation without the roots, whose pivots multiply to the determinant. Eliminating
// the constant first is what centres the points. Each later pivot is the sum of squares that the
// axes before it leave unexplained. It is NaN where that is not to be trusted.
template <class D>
HWY_INLINE void eliminate(D tag, const double* products, std::size_t stride, std::size_t count,
                          Scatter::Axes places, double* block, double* pivots) {
  constexpr double least_share = 1e-5;  // of its sum of squares; less would lose over five digits
  constexpr Interval safe{1e-100, 1e100};
  const std::size_t size = places.size();
  const auto product = [&](std::size_t a, std::size_t b) HWY_ATTR {
    return hn::LoadU(tag, products + (std::min(a, b) * stride + std::max(a, b)) * count);
  };
  const auto entry = [&](std::size_t i, std::size_t j) {
    return block + (i * size + j) * hn::MaxLanes(D());
  };
  for (std::size_t i = 0; i < size; ++i) {
    const std::size_t a = places[i] + 1;
    const auto mean = hn::Div(product(0, a), product(0, 0));
    for (std::size_t j = i; j < size; ++j)
      hn::StoreU(hn::NegMulAdd(mean, product(0, places[j] + 1), product(a, places[j] + 1)), tag,
                 entry(i, j));
  }
  for (std::size_t i = 0; i < size; ++i) {
    const auto pivot = hn::LoadU(tag, entry(i, i));
    const auto least = hn::Mul(product(places[i] + 1, places[i] + 1), hn::Set(tag, least_share));
    const auto is_safe = hn::And(hn::Ge(pivot, hn::Max(least, hn::Set(tag, safe.low))),
                                 hn::Le(pivot, hn::Set(tag, safe.high)));
    hn::StoreU(hn::IfThenElse(is_safe, pivot, hn::Set(tag, missing)), tag, pivots + i * count);
    for (std::size_t later = i + 1; later < size; ++later) {
      const auto share = hn::Div(hn::LoadU(tag, entry(i, later)), pivot);
      for (std::size_t j = later; j < size; ++j)
        hn::StoreU(
            hn::NegMulAdd(share, hn::LoadU(tag, entry(i, j)), hn::LoadU(tag, entry(later, j))), tag,
            entry(later, j));
    }
  }
}

void pivot_lanes(const double* products, std::size_t stride, std::size_t count,
                 Scatter::Axes places, double* pivots) {
  thread_local std::vector<double> room;
  room.resize(std::max(room.size(), places.size() * places.size() * std::min(count, lanes)));
  if (count == 1)
    return eliminate(hn::CappedTag<double, 1>(), products, stride, 1, places, room.data(), pivots);
  for (std::size_t r = 0; r < count; r += lanes)
    eliminate(d, products + r, stride, count, places, room.data(), pivots + r);
}

// About the median, which is within one standard deviation of the mean, so that nothing cancels.
void square_lanes(std::span<const double> sorted, std::span<double> sums) {
  const std::size_t count = sums.size();
  const std::size_t n = sorted.size() / count;
  for (std::size_t r = 0; r < count; r += lanes) {
    const auto median = hn::LoadU(d, &sorted[n / 2 * count + r]);
    auto sum = hn::Zero(d), squares = sum;
    for (std::size_t i = r; i < sorted.size(); i += count) {
      const auto offset = hn::Sub(hn::LoadU(d, &sorted[i]), median);
      sum = hn::Add(sum, offset);
      squares = hn::MulAdd(offset, offset, squares);
    }
    hn::StoreU(hn::NegMulAdd(sum, hn::Div(sum, hn::Set(d, as_real(n))), squares), d, &sums[r]);
  }
}

}  // namespace entrosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace entrosim {

void Scatter::assign(const SampleGroup& samples, Axes axes) {
  samples_ = samples;
  axes_ = axes;
  stride_ = ENTROSIM_DISPATCH(product_lanes)(samples, axes, products_);
}

std::span<const double> Scatter::log_determinants(Axes places) {
  logs_.resize(samples_.count);
  pivots_.resize(places.size() * samples_.count);
  ENTROSIM_DISPATCH(pivot_lanes)(products_.data(), stride_, samples_.count, places, pivots_.data());
  sums_of_logs(pivots_, logs_);
  for (std::size_t r = 0; r < logs_.size(); ++r) {
    if (std::isnan(logs_[r])) logs_[r] = by_whitening(r, places);
  }
  return logs_;
}

// Slower, but it squares nothing, and so keeps twice the digits and the whole range of doubles.
double Scatter::by_whitening(std::size_t sample, Axes places) const {
  const std::size_t n = samples_.n();
  std::vector<double> copy;
  copy.reserve(n * places.size());
  for (std::size_t i = sample * n; i < (sample + 1) * n; ++i) {
    for (const std::size_t place : places) copy.push_back(samples_.points[i][axes_[place]]);
  }
  return 2 * whiten(copy, places.size()).value_or(missing) +
         as_real(places.size()) * std::log(n - 1);
}

void sums_of_squares(std::span<const double> sorted, std::span<double> sums) {
  ENTROSIM_DISPATCH(square_lanes)(sorted, sums);
}

}  // namespace entrosim
#endif
