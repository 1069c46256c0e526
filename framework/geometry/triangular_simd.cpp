#include "geometry/triangular.hpp"

#define HWY_TARGET_INCLUDE "geometry/triangular_simd.cpp"
#include "core/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace entrosim::HWY_NAMESPACE {

/// Some axes from `first`, of two points `apart` from each other. They need no later axis.
template <class D>
HWY_INLINE void map_axes(D d, std::span<const double> shift, const double* columns,
                         std::size_t first, double* z, std::size_t apart) {
  auto one = hn::LoadU(d, &shift[first]), other = one;
  for (std::size_t j = 0; j < first + hn::Lanes(d); ++j) {
    const auto column = hn::LoadU(d, columns + j * shift.size() + first);
    one = hn::MulAdd(column, hn::Set(d, z[j]), one);
    other = hn::MulAdd(column, hn::Set(d, z[apart + j]), other);
  }
  hn::StoreU(one, d, z + first);
  hn::StoreU(other, d, z + apart + first);
}

void triangular_lanes(std::span<const double> shift, const double* columns,
                      std::span<double> points) {
  const hn::CappedTag<double, 4> d;
  const hn::CappedTag<double, 1> single;
  const std::size_t dimension = shift.size();
  for (std::size_t i = 0; i < points.size(); i += 2 * dimension) {
    // A last point pairs with itself.
    const std::size_t apart = i + dimension < points.size() ? dimension : 0;
    std::size_t end = dimension;
    for (; end >= hn::Lanes(d); end -= hn::Lanes(d))
      map_axes(d, shift, columns, end - hn::Lanes(d), &points[i], apart);
    while (end-- > 0) map_axes(single, shift, columns, end, &points[i], apart);
  }
}

}  // namespace entrosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace entrosim {

void map_triangular(std::span<const double> shift, std::span<const double> columns,
                    std::span<double> points) {
  ENTROSIM_DISPATCH(triangular_lanes)(shift, columns.data(), points);
}

}  // namespace entrosim
#endif
