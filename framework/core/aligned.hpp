#pragma once

#include <boost/align/aligned_allocator.hpp>
#include <vector>

namespace entrosim {

/// A buffer for vector kernels. Off a cache line's boundary, each wide load would cost two.
template <class T>
using AlignedVector = std::vector<T, boost::alignment::aligned_allocator<T, 64>>;

}  // namespace entrosim
