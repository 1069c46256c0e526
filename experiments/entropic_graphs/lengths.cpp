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
      cell = cell * side + std::min(static_cast<std::uint64_t>(x * as_real(m)), side - 1);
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

FigureData edge_figure(Sample& whole, Graph graph, std::int64_t m) {
  FigureData drawn{"graph", {{"x0", {}}, {"y0", {}}, {"x1", {}}, {"y1", {}}}};
  CellGraphs().for_each_cell(whole, m, [&](Sample& sample) {
    const PointSet& points = sample.points();
    const auto add = [&](std::size_t from, std::size_t to) {
      for (std::size_t column = 0; column < 4; ++column) {
        drawn.columns[column].second.push_back(
            column % 2 < points.dimension ? points[column < 2 ? from : to][column % 2] : 0);
      }
    };
    for (std::size_t i = 0; i < sample.size(); ++i) {
      std::vector<std::pair<double, std::size_t>> others;
      for (std::size_t j = 0; j < sample.size(); ++j)
        others.emplace_back(points.squared_distance(i, j), j);
      std::ranges::sort(others);
      for (std::size_t rank = 0; rank <= graph.k && rank < others.size(); ++rank)
        add(i, others[rank].second);
    }
    for (const Edge& edge : graph.k == 0 ? sample.spanning_tree() : std::span<const Edge>{})
      add(edge.from, edge.to);
  });
  return drawn;
}

}  // namespace entrosim::entropic_graphs
