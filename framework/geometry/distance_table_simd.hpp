// A *_simd.cpp file includes this after core/simd.hpp, once for each instruction set; so it has no
// include guard.
#include <algorithm>
#include <array>
#include <bit>

#include "geometry/neighbour_kernels.hpp"
#include "geometry/norm_simd.hpp"
#include "geometry/shortlist.hpp"
#include "geometry/sorting.hpp"

HWY_BEFORE_NAMESPACE();
namespace entrosim::HWY_NAMESPACE {

/// Rough distances between all points, as a matrix product of floats: |x|²/2 + |y|²/2 − x·y, for
/// offsets x and y from a centre. A key is such a float with y's index in its low bits, and sorts
/// as an integer. The keys tell which pair has a given rank, and its distance is computed directly.
/// In the maximum norm the float is the greatest (x_j − y_j)²/2, which errs by less.
class DistanceTable {
 public:
  using Floats = hn::CappedTag<float, 16>;
  using Keys = hn::RebindToSigned<Floats>;
  using Key = std::int32_t;
  static constexpr std::size_t width = hn::MaxLanes(Floats());

  /// From the queries to the `others`, or else to each other.
  DistanceTable(const PointSet& queries, const PointSet* others, Norm norm)
      : queries_(queries),
        points_(others != nullptr ? *others : queries),
        norm_(norm),
        n_(points_.size()),
        first_query_(others != nullptr ? in_strips(n_) : 0),
        rows_((n_ + block - 1) / block * block),
        mirrors_(others == nullptr && queries.dimension >= fewest_mirrored && n_ <= most_in_table),
        scale_(std::min(queries.safe_scale(), others != nullptr ? others->safe_scale() : infinity)),
        index_bits_(static_cast<Key>(std::bit_ceil(rows_) - 1)) {
    const std::size_t padded = first_query_ + in_strips(queries.size());
    thread_local AlignedVector<float> floats;
    thread_local AlignedVector<Key> keys;
    floats.resize(padded * (queries.dimension + 1));
    keys.resize((mirrors_ ? padded : width) * rows_);
    halves_ = floats.data();
    offsets_ = halves_ + padded;
    keys_ = keys.data();
    take_offsets(points_, 0);
    if (others != nullptr) take_offsets(queries, first_query_);
    // A key errs by at most slack·(|x|² + |y|²)/2 and by its index, and |y|² ≤ 2|x|² + 2|x − y|².
    const double slack = float_slack(queries.dimension);
    const double share = 2 * slack + 0x1p-23 * (index_bits_ + 1);
    ratio_ = static_cast<float>((1 + share) / (1 - share));
    margin_ = static_cast<float>(6 * slack / (1 - share));
  }

  /// Where a query's k-th neighbour comes among its keys, from 0. Its own key may come first.
  std::size_t place_of(std::size_t k) const { return first_query_ > 0 ? k - 1 : k; }

  /// The keys of a vector of points, each with one point after another. The vectors come in order.
  HWY_INLINE std::span<const Key> keys_of(std::size_t first) {
    for (std::size_t row = mirrors_ ? first / strip * strip : 0; row < rows_; row += block) {
      if (norm_ == Norm::max) {
        write_keys(first, row, widest_gaps(first_query_ + first, row));
      } else {
        write_keys(first, row, products(first_query_ + first, row));
      }
      if (mirrors_ && row / strip > first / strip) mirror(first, row);
    }
    return {key(first, 0), rows_ * width};
  }

  double scale() const { return scale_; }

 protected:
  /// The points that a vector meets at a time, and those whose offsets lie side by side.
  static constexpr std::size_t block = 8;
  static constexpr std::size_t strip = std::max(block, width);
  /// With fewer axes, a key is cheaper to compute again than to copy.
  static constexpr std::size_t fewest_mirrored = 20;

  using Block = std::array<hn::Vec<Floats>, block>;
  /// For the copies that fill the last strip.
  static constexpr float far_away = 0x1p126F;

  static std::size_t in_strips(std::size_t n) { return (n + strip - 1) / strip * strip; }
  float* offsets(std::size_t point) const {
    return offsets_ + point / strip * strip * points_.dimension + point % strip;
  }
  Key* key(std::size_t point, std::size_t row) const {
    return keys_ + ((mirrors_ ? point / width * rows_ : 0) + row) * width + point % width;
  }

  /// If the key of some rank lies from `least` to `most`, keys below the first of these are surely
  /// nearer than the pair of that rank, and keys above the second farther.
  HWY_INLINE std::pair<Key, Key> doubt_around(std::size_t point, Key least, Key most) const {
    const float margin = margin_ * halves_[first_query_ + point] + 4 * float_underflow;
    return {std::bit_cast<Key>((std::bit_cast<float>(least) - margin) / ratio_),
            std::bit_cast<Key>(std::bit_cast<float>(most) * ratio_ + margin)};
  }

  static double at_rank(std::span<double> squares, std::size_t rank) {
    std::ranges::nth_element(squares, squares.begin() + static_cast<std::ptrdiff_t>(rank));
    return squares[rank];
  }

  HWY_INLINE double directly(std::size_t point, Key other) const {
    const double* const x = queries_[point].data();
    const double* const y = points_[static_cast<std::size_t>(other & index_bits_)].data();
    if (norm_ == Norm::max) return squared_distance<Norm::max>(x, y, points_.dimension, scale_);
    return squared_distance(x, y, points_.dimension, scale_);
  }

  HWY_INLINE void take_offsets(const PointSet& points, std::size_t start) {
    const std::size_t n = points.size();
    const std::size_t dimension = points_.dimension;
    thread_local std::vector<double> kept;
    kept.resize(dimension);
    double* const centre = kept.data();
    const double scale = scale_;
    const double *a = points_[n_ / 4].data(), *b = points_[n_ / 2].data(),
                 *c = points_[n_ * 3 / 4].data();
    for (std::size_t axis = 0; axis < dimension; ++axis)
      centre[axis] = median_of(a[axis], b[axis], c[axis]) * scale;
    const std::size_t padded = in_strips(n);
    for (std::size_t first = 0; first < padded; first += block) {
      std::array<const double*, block> x;
#pragma GCC unroll 8
      for (std::size_t i = 0; i < block; ++i) x[i] = points[std::min(first + i, n - 1)].data();
      float* __restrict out = offsets(start + first);
      for (std::size_t axis = 0; axis < dimension; ++axis, out += strip) {
#pragma GCC unroll 8
        for (std::size_t i = 0; i < block; ++i)
          out[i] = static_cast<float>((x[i][axis] * scale - centre[axis]) * float_scale);
      }
    }
    for (std::size_t first = 0; first < padded; first += width) {
      auto sum = hn::Zero(Floats());
      const float* const own = offsets(start + first);
      for (std::size_t at = 0; at < dimension * strip; at += strip) {
        const auto x = hn::Load(Floats(), own + at);
        sum = hn::MulAdd(x, x, sum);
      }
      hn::Store(hn::IfThenElse(hn::FirstN(Floats(), n - std::min(first, n)),
                               hn::Mul(sum, hn::Set(Floats(), 0.5F)), hn::Set(Floats(), far_away)),
                Floats(), halves_ + start + first);
    }
  }

  /// Takes each of the sums to `step(sum, x_j, y_j)`, for one axis after another.
  template <class Step>
  HWY_INLINE void fold_axes(std::size_t first, std::size_t row, Block& sums,
                            const Step& step) const {
    const Floats df;
    const float* x = offsets(first);
    const float* y = offsets(row);
    const float* const end = y + points_.dimension * strip;
    do {
      const auto own = hn::Load(df, x);
#pragma GCC unroll 8
      for (std::size_t i = 0; i < block; ++i) sums[i] = step(sums[i], own, hn::Set(df, y[i]));
      x += strip;
    } while ((y += strip) != end);
  }

  HWY_INLINE Block products(std::size_t first, std::size_t row) const {
    const Floats df;
    Block sums;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < block; ++i)
      sums[i] = hn::Add(hn::Load(df, halves_ + first), hn::Set(df, halves_[row + i]));
    fold_axes(first, row, sums,
              [](auto sum, auto x, auto y) HWY_ATTR { return hn::NegMulAdd(x, y, sum); });
    return sums;
  }

  HWY_INLINE Block widest_gaps(std::size_t first, std::size_t row) const {
    const Floats df;
    Block squares;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < block; ++i) squares[i] = hn::Set(df, row + i < n_ ? 0 : far_away);
    fold_axes(first, row, squares, [](auto squared, auto x, auto y) HWY_ATTR {
      return with_gap<Norm::max>(squared, hn::Sub(x, y));
    });
#pragma GCC unroll 8
    for (auto& squared : squares) squared = hn::Mul(squared, hn::Set(df, 0.5F));
    return squares;
  }

  HWY_INLINE void write_keys(std::size_t first, std::size_t row, const Block& sums) {
    const Floats df;
    const Keys dk;
    Key* const out = key(first, row);
    const auto kept = hn::Set(dk, ~index_bits_);
    auto index = hn::Set(dk, static_cast<Key>(row));
#pragma GCC unroll 8
    for (std::size_t i = 0; i < block; ++i, index = hn::Add(index, hn::Set(dk, 1))) {
      const auto rough = hn::BitCast(dk, hn::Max(sums[i], hn::Set(df, float_underflow)));
      hn::Store(hn::OrAnd(index, rough, kept), dk, out + i * width);
    }
  }

  HWY_INLINE void mirror(std::size_t first, std::size_t row) {
    constexpr std::size_t run = std::min(block, width);
    const Key kept = ~index_bits_;
    for (std::size_t start = row; start < row + block; start += run) {
      const Key* __restrict const from = key(first, start);
      Key* __restrict const to = key(start, first);
      for (std::size_t lane = 0; lane < width; ++lane) {
#pragma GCC unroll 8
        for (std::size_t i = 0; i < run; ++i)
          to[lane * width + i] = (from[i * width + lane] & kept) | static_cast<Key>(first + lane);
      }
    }
  }

  const PointSet queries_;
  const PointSet points_;
  Norm norm_;
  std::size_t n_;            // of the points
  std::size_t first_query_;  // in the offsets and halves, which start with the points'
  std::size_t rows_;         // n, in whole blocks
  bool mirrors_;             // or else only one vector's keys are kept
  double scale_;
  Key index_bits_;
  /// Keys a and b are in the true order if b > a·ratio + margin·|x|²/2.
  float ratio_;
  float margin_;
  float* halves_;  // |x|²/2
  float* offsets_;
  Key* keys_;
};

}  // namespace entrosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
