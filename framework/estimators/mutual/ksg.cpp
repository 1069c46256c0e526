#include <algorithm>

#include "estimators/mutual/neighbour_information.hpp"

namespace entrosim {
namespace {

constexpr Account ksg_account{
    .formula = R"(Distances are in the maximum norm: the greatest difference along any axis, once
`rescale` has divided each by its standard deviation. ε_i is the distance from point i to its k-th
nearest other in (X, Y, Z), where Z is the block `given`. c_S counts the points strictly nearer than
ε_i in the block S, point i among them. ⟨·⟩ is the mean over the n points. Without Z and with it:

    Î = ψ(k) + ψ(n) − ⟨ψ(c_X) + ψ(c_Y)⟩
    Î = ψ(k) + ⟨ψ(c_Z) − ψ(c_XZ) − ψ(c_YZ)⟩

`variant: 2` takes no Z. Among the points within or at ε_i it finds the greatest distance in X, and
n_X counts the other points within or at that distance in X. Y has its own such distance:

    Î = ψ(k) − 1/k + ψ(n) − ⟨ψ(n_X) + ψ(n_Y)⟩

Z may hold labels, and points that differ in one are never neighbours. Where fewer than k others have
a point's labels, their number stands for its k, and a point that is alone with its labels adds 0;
that is this project's own rule. So are the defaults, k = 4 and `standardise`. No noise is added,
and a negative estimate is not raised to 0.)",
    .source = R"(Kraskov, Stögbauer and Grassberger, "Estimating Mutual Information", 2004. With Z,
Frenzel and Pompe, "Partial Mutual Information for Coupling Analysis of Multivariate Time Series",
2007.)",
    .assumes = R"(The points are independent, and have a joint density that is nearly constant
within ε_i of each. If X and Y are independent and there is no Z, the estimate is unbiased.)",
    .fails = R"(It is too low under strong dependence, heavy tails or many axes. It cannot exceed
its `ceiling`, which is ψ(n) − ψ(k) for the first formula, even if I is infinite. Ties inflate it:
independent normal values that are rounded to 0.1 would give 0.45 at n = 1000. So it refuses an ε_i
of 0, and an axis on which more than √n values repeat an earlier one.)"};

const Registry<InformationMethod>::Add ksg_method(
    {{"ksg",
      "Kraskov, Stögbauer and Grassberger's, from nearest neighbours",
      neighbour_parameters({{"variant", "1", "1 for cubes around the points, or 2 for boxes"}}),
      {},
      ksg_account},
     [](Arguments& arguments, const Question& question) {
       NeighbourSettings settings = read_neighbour_settings(arguments, question);
       return std::make_shared<Ksg>(question.blocks, std::move(settings),
                                    arguments.integer<int>("variant", 1, 2));
     }});

/// ⟨ψ(n_X) + ψ(n_Y)⟩.
double box_terms(BlockPoints& points, std::span<const double> radii) {
  const auto mean_in = [&](BlockPoints::Blocks block, std::span<double> extents) {
    for (double& extent : extents) extent = just_beyond(extent);
    return mean_digamma(points.counts(points.space(block), extents), 1);
  };
  const auto [in_x, in_y] = points.extents(radii);
  return mean_in(BlockPoints::x, in_x) + mean_in(BlockPoints::y, in_y);
}

}  // namespace

Ksg::Ksg(AxisBlocks blocks, NeighbourSettings settings, int variant)
    : NeighbourInformation(std::move(blocks), std::move(settings)), variant_(variant) {
  if (variant != 1 && variant != 2) throw ValueError("the variant must be 1 or 2", "variant");
  const auto& [x, y, given] = this->blocks;
  if (labels_among(x) + labels_among(y) > 0) {
    throw ValueError(
        "`ksg` needs numbers in x and y, and has been given labels; use `ross` for labels against "
        "numbers, an estimator of counts for labels against labels, or `mixed_ksg` for any blend");
  }
  if (variant == 2 && !given.empty())
    throw ValueError("variant 2 of `ksg` has no form for `given`; use variant 1", "variant");
}

double Ksg::of_points(BlockPoints& points) const {
  const std::size_t k = settings.k, n = points.size();
  const std::span<const double> radii = untied_radii(points, k);
  if (variant_ == 2) {
    const std::span<const double> psi = digammas_up_to(n);
    return psi[k] - 1 / as_real(k) + psi[n] - box_terms(points, radii);
  }
  if (std::ranges::all_of(radii, [](double radius) { return radius == infinity; })) {
    throw ValueError(
        "no two points have the same labels in `given`; merge labels, or take them as numbers");
  }
  return mean_digamma_of_ranks(points, k) + marginal_terms(points, k, radii);
}

double Ksg::ceiling(Sample& sample) const {
  BlockPoints& points = points_of(sample);
  untied_radii(points, settings.k);
  return first_ceiling(points, settings.k) - (variant_ == 2 ? 1 / as_real(settings.k) : 0);
}

Details Ksg::details(Sample& sample) const { return {{"ceiling", ceiling(sample)}}; }

std::vector<std::string> Ksg::cautions(Sample& sample, double value) const {
  std::vector<std::string> found;
  warn_near(ceiling(sample), value, settings.k, found);
  warn_of_rare_labels(points_of(sample), settings.k,
                      " in `given`, which draws the estimate toward 0; merge rare labels", found);
  return found;
}

}  // namespace entrosim
