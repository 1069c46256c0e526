#include <fmt/format.h>

#include <algorithm>

#include "estimators/mutual/neighbour_information.hpp"
#include "estimators/sample.hpp"

namespace entrosim {
namespace {

constexpr Account ross_account{
    .formula = R"(One block holds labels, and the other numbers. Points whose labels occur once are
dropped, and n counts the rest. n_i is the number of points with the labels of point i, and
k_i = min(k, n_i − 1). c_i counts the points, whatever their labels, that are strictly nearer than
the k_i-th nearest other with the same labels, point i among them. ⟨·⟩ is the mean over the points:

    Î = ψ(n) + ⟨ψ(k_i) − ψ(n_i) − ψ(c_i)⟩

Distances are in the maximum norm, once `rescale` has divided each axis by its standard deviation.
The default k = 4 is this project's own choice. No noise is added, and a negative estimate is not
raised to 0.)",
    .source = R"(Ross, "Mutual Information between Discrete and Continuous Data Sets", 2014.)",
    .assumes = R"(The points are independent, and for each label the numbers have a density that is
nearly constant as far as the k-th neighbour.)",
    .fails = R"(It is too low where a label has few points, or the numbers have many axes. Ties
inflate it, so it refuses a k_i-th neighbour at distance 0, and an axis on which more than √n values
repeat an earlier one. It takes no `given`.)"};

const Registry<InformationMethod>::Add ross_method(
    {{"ross",
      "Ross's, between labels and numbers, from nearest neighbours",
      neighbour_parameters(),
      {},
      ross_account},
     [](Arguments& arguments, const Question& question) {
       return std::make_shared<Ross>(question.blocks, read_neighbour_settings(arguments, question));
     }});

}  // namespace

Ross::Ross(AxisBlocks blocks, NeighbourSettings settings)
    : NeighbourInformation(std::move(blocks), std::move(settings)) {
  checked("k", as_real(this->settings.k), positive);
  const auto& [x, y, given] = this->blocks;
  if (!given.empty()) throw ValueError("`ross` has no form for `given`; use `mixed_ksg`");
  const std::size_t in_x = labels_among(x), in_y = labels_among(y);
  if ((in_x == x.size() && in_y == 0) || (in_y == y.size() && in_x == 0)) return;
  throw ValueError(fmt::format(
      "`ross` needs labels alone in one of x and y, and numbers alone in the other; {}",
      in_x + in_y == 0 ? "say which are labels, or use `ksg`"
                       : "use an estimator of counts for labels against labels, or `mixed_ksg`"));
}

void Ross::check(SampleShape shape) const {
  blocks.check(shape.dimension);
  require_pair(shape);
}

double Ross::of_points(BlockPoints& points) const {
  const std::span<const double> radii = untied_radii(points, settings.k);
  const std::size_t n = points.size();
  const std::size_t kept = n - static_cast<std::size_t>(std::ranges::count(radii, infinity));
  if (kept == 0)
    throw ValueError("no label occurs twice; merge labels, or take them as numbers and use `ksg`");

  // The dropped points become a class of their own, where the others' counts do not meet them.
  thread_local MixedSpace space;
  thread_local RankedAxis is_dropped;
  space.numbers = points.space(BlockPoints::all).numbers;
  space.labels.clear();
  if (kept < n) {
    is_dropped.values.resize(n);
    for (std::size_t i = 0; i < n; ++i) is_dropped.values[i] = radii[i] == infinity ? 1 : 0;
    is_dropped.rank();
    space.labels.push_back(&is_dropped);
  }

  const std::span<const double> psi = digammas_up_to(n);
  const std::span<double> terms = points.scratch(0);
  std::ranges::transform(points.class_sizes(), terms.begin(), [&](std::size_t size) {
    return psi[std::min(settings.k, size - 1)] - psi[size];
  });
  const std::span<const std::uint32_t> counts = points.counts(space, radii);
  for (std::size_t i = 0; i < n; ++i)
    terms[i] = radii[i] < infinity ? terms[i] - psi[counts[i]] : 0;
  return psi[kept] + sum_of(terms) / as_real(kept);
}

Details Ross::details(Sample& sample) const {
  const std::size_t dropped = points_with_few_others(points_of(sample), 0);
  return dropped > 0 ? Details{{"dropped_points", as_real(dropped)}} : Details{};
}

std::vector<std::string> Ross::cautions(Sample& sample, double /*value*/) const {
  const std::size_t dropped = points_with_few_others(points_of(sample), 0);
  if (dropped == 0) return {};
  return {fmt::format("it dropped {} whose label occurs only once; merge rare labels to use them",
                      counted(dropped, "point"))};
}

}  // namespace entrosim
