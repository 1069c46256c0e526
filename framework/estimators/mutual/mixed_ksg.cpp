#include <fmt/format.h>

#include <algorithm>

#include "estimators/mutual/neighbour_information.hpp"

namespace entrosim {
namespace {

constexpr Account mixed_ksg_account{
    .formula = R"(`ksg` for laws with atoms, which are single points of positive probability. ε_i,
c_S and the mean ⟨·⟩ are those of `ksg`, and with no Z, c_Z = n:

    Î = ⟨ψ(k_i) + ψ(c_Z) − ψ(c_XZ) − ψ(c_YZ)⟩

k_i is k where ε_i > 0. Where ε_i = 0, k_i and each c_S are the numbers of points equal to point i,
in (X, Y, Z) and in S, itself among them. With no such point it equals `ksg`. The authors' own code
has ln n for ψ(n), which adds about 1/(2n); the form with Z is this project's own.

Any block may hold labels, and points that differ in one are infinitely far apart. If some axis holds
numbers and fewer than k others have a point's labels, their number stands for its k; a point that is
alone with its labels has k_i = 1 and an infinite ε_i.)",
    .source = R"(Gao, Kannan, Oh and Viswanath, "Estimating Mutual Information for
Discrete-Continuous Mixtures", 2017.)",
    .assumes = R"(The points are independent, equal values come from true atoms, and each atom is
seen more than k times.)",
    .fails = R"(It does not mend rounding: independent normal values that are rounded to 0.1 give
0.32 at n = 1000. It is too low where atoms lie amid a density, since the points near an atom count
all its copies, and that bias falls slowly: in one trial it was −0.27 at n = 1000 and −0.16 at
n = 8000. On labels alone it is too high if many combinations occur at most k times.)"};

const Registry<InformationMethod>::Add mixed_ksg_method(
    {{"mixed_ksg",
      "Gao, Kannan, Oh and Viswanath's, for any blend of atoms, labels and densities",
      neighbour_parameters(),
      {},
      mixed_ksg_account},
     [](Arguments& arguments, const Question& question) {
       return std::make_shared<MixedKsg>(question.blocks,
                                         read_neighbour_settings(arguments, question));
     }});

/// The number of points with several others exactly at their positive radius, in (X, Z) or (Y, Z).
std::size_t points_with_tied_radius(BlockPoints& points, std::span<const double> radii) {
  const std::span<double> inner = points.scratch(0), outer = points.scratch(1);
  std::ranges::transform(radii, inner.begin(),
                         [](double r) { return std::max(r, just_beyond(0)); });
  std::ranges::transform(radii, outer.begin(), just_beyond);
  std::vector<bool> is_tied(radii.size());
  for (const BlockPoints::Blocks blocks : {BlockPoints::xz, BlockPoints::yz}) {
    const MixedSpace& space = points.space(blocks);
    if (std::ranges::all_of(space.numbers, [](auto* axis) { return axis->repeats() == 0; }))
      continue;
    const std::span<const std::uint32_t> strictly = points.counts(space, inner);
    const std::vector<std::uint32_t> within(strictly.begin(), strictly.end());
    const std::span<const std::uint32_t> within_or_at = points.counts(space, outer);
    for (std::size_t i = 0; i < radii.size(); ++i) {
      if (within_or_at[i] > within[i] + 1) is_tied[i] = true;
    }
  }
  return static_cast<std::size_t>(std::count(is_tied.begin(), is_tied.end(), true));
}

}  // namespace

double MixedKsg::of_points(BlockPoints& points) const {
  const std::size_t k = settings.k, n = points.size();
  const std::span<const double> radii = points.radii(k);
  const double ranks = mean_digamma_of_ranks(points, k);
  if (!contains(radii, 0.0)) return ranks + marginal_terms(points, k, radii);

  // At an atom, ψ(copies) takes the place of the term that `ranks` has.
  const std::span<double> reach = points.scratch(0), terms = points.scratch(1);
  const std::span<const double> psi = digammas_up_to(n);
  std::ranges::transform(points.class_sizes(), terms.begin(),
                         [&](std::size_t size) { return psi[std::min(k, size - 1)]; });
  const std::span<const std::uint32_t> copies = points.copies();
  for (std::size_t i = 0; i < n; ++i) {
    terms[i] = radii[i] == 0 ? psi[copies[i]] - terms[i] : 0;
    reach[i] = std::max(radii[i], just_beyond(0));
  }
  return ranks + sum_of(terms) / as_real(n) + marginal_terms(points, k, reach);
}

Details MixedKsg::details(Sample& sample) const {
  return {
      {"points_at_atoms", as_real(std::ranges::count(points_of(sample).radii(settings.k), 0.0))}};
}

std::vector<std::string> MixedKsg::cautions(Sample& sample, double value) const {
  BlockPoints& points = points_of(sample);
  const std::span<const double> radii = points.radii(settings.k);
  std::vector<std::string> found;
  // With atoms or labels, the ceiling may be the truth: an entropy.
  if (!contains(radii, 0.0) && labels_among(blocks.x) + labels_among(blocks.y) == 0)
    warn_near(first_ceiling(points, settings.k), value, settings.k, found);
  if (const std::size_t tied = points_with_tied_radius(points, radii);
      tied * tied > points.size()) {
    found.push_back(fmt::format(
        "for {} of {} points, others are tied at the positive distance of the k-th neighbour, "
        "which biases the estimate; `mixed_ksg` takes ties for true atoms, so if the values "
        "are rounded, leave the estimator to the default, which spreads them",
        tied, points.size()));
  }
  warn_of_rare_labels(points, settings.k,
                      ", which biases the estimate; merge rare labels, or use a smaller k", found);
  return found;
}

}  // namespace entrosim
