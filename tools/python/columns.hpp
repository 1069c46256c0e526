#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <ranges>

#include "entrosim.hpp"

/// A user's data between NumPy and C++.
namespace entrosim::python {

template <class Number, std::size_t rank = 1>
using Array = nanobind::ndarray<const Number, nanobind::ndim<rank>, nanobind::c_contig,
                                nanobind::device::cpu>;

/// An array that owns a vector, or shares some Values.
template <class Numbers>
auto handed_over(Numbers numbers) {
  auto* const own = new Numbers(std::move(numbers));
  const nanobind::capsule owner(own,
                                [](void* held) noexcept { delete static_cast<Numbers*>(held); });
  using Number = std::remove_reference_t<decltype(*own->begin())>;
  return nanobind::ndarray<nanobind::numpy, Number>(std::ranges::data(*own), {own->size()}, owner);
}

/// From a Table of tables.py, or an array shaped (n,) or (n, d). It borrows their numbers.
DataTable table_from(nanobind::handle table);
/// From a Tally of tables.py.
DataSample sample_from(nanobind::handle tally);

}  // namespace entrosim::python
