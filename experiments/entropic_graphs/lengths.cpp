#include "entropic_graphs/lengths.hpp"

#include <algorithm>

namespace entrosim::entropic_graphs {

void CellGraphs::for_each_cell(Sample& whole, std::int64_t m,
                               const std::function<void(Sample&)>& visit) {
  if (m == 1) return visit(whole);
  const PointSet& points = whole.points();
  const auto side = static_cast<std::uint64_t>(m);
  keys_.clear();
  for (std::size_t i = 0; i < whole.size(); ++i) {
    std::uint64_t cell = 0;
    for (const double x : points[i])
      cell =
          cell * side + std::min(static_cast<std::uint64_t>(x * static_cast<double>(m)), side - 1);
    keys_.push_back(cell << 32 | i);
  }
  sort_ascending(keys_);
  for (auto first = keys_.begin(); first != keys_.end();) {
    const auto last = std::find_if(first, keys_.end(),
                                   [&](std::uint64_t key) { return key >> 32 != *first >> 32; });
    auto out = part_.reset(static_cast<std::size_t>(last - first), points.dimension).begin();
    for (; first != last; ++first) out = std::ranges::copy(points[*first & 0xFFFFFFFF], out).out;
    visit(part_);
  }
}

}  // namespace entrosim::entropic_graphs
