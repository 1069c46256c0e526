#pragma once

#include <boost/align/aligned_allocator_adaptor.hpp>
#include <vector>

namespace entrosim {

/// A buffer for vector kernels. Off a cache line's boundary, each wide load would cost two.
/// It rests on the plain allocator, since glibc's aligned one fragments the heap over many cells.
template <class T>
using AlignedVector =
    std::vector<T, boost::alignment::aligned_allocator_adaptor<std::allocator<T>, 64>>;

}  // namespace entrosim
