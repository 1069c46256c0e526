#pragma once

#include <map>
#include <string>

#include "core/allowed.hpp"
#include "distributions/distribution.hpp"

/// The built-in laws, with the parameters of docs/components.md. Bad ones throw ValueError.
namespace entrosim {

inline constexpr Allowed student_dfs = Allowed::from_to(0.2, 1e6);

DensityPtr normal_law(double mean = 0, double sd = 1);
DensityPtr uniform_law(double low = 0, double high = 1);
DensityPtr exponential_law(double mean = 1);
DensityPtr gamma_law(double shape, double scale = 1);
DensityPtr beta_law(double a, double b);
DensityPtr laplace_law(double mean = 0, double scale = 1);
DensityPtr lognormal_law(double mu = 0, double sigma = 1);
DensityPtr student_t_law(double df, double location = 0, double scale = 1);
DensityPtr weibull_law(double shape, double scale = 1);
DensityPtr pareto_law(double shape, double scale = 1);
DensityPtr multivariate_normal_law(std::vector<double> mean, const Matrix& covariance);
DensityPtr multivariate_t_law(double df, std::vector<double> location, const Matrix& shape);
/// `pdf` is a formula in x, which need not integrate to 1.
DensityPtr formula_law(const std::string& pdf, Interval support);

/// Repeated points are merged, and the probabilities divided by their sum. Points of probability
/// zero stay in the alphabet.
DistributionPtr discrete_law(std::size_t dimension, const Atoms& atoms);
DistributionPtr zipf_law(std::int64_t size, double exponent = 1);
DistributionPtr geometric_law(double p);
DistributionPtr poisson_law(double mean);
DistributionPtr negative_binomial_law(double r, double p);
DistributionPtr lognormal_abundances_law(std::int64_t size, double sigma = 1);
DistributionPtr random_dirichlet_law(std::int64_t size, double a = 1, std::int64_t seed = 0);
DistributionPtr random_pitman_yor_law(double concentration, double discount = 0,
                                      std::int64_t size = 1'000'000, std::int64_t seed = 0);
/// `values` has a list for each axis, and `weights` one for each cell, the last axis fastest.
DistributionPtr table_law(const Matrix& values, const std::vector<double>& weights);
/// For each count that occurs in a sample, the number of symbols that have it.
using Frequencies = std::map<std::int64_t, std::int64_t>;
/// A law like that sample's, unseen symbols included, on 1, 2, 3, …
DistributionPtr fitted_law(const Frequencies& frequencies);

/// The parts of a product or mixture are all discrete, or all have densities.
DistributionPtr product_of(const std::vector<DistributionPtr>& factors);
/// The weights sum to 1.
DistributionPtr mixture_of(const std::vector<DistributionPtr>& laws,
                           const std::vector<double>& weights);
/// The law given that the point is in the box.
DistributionPtr truncated_to(const DistributionPtr& law, const Box& box);

/// The product of any laws. Like those below, it is a Distribution where it can be.
SamplerPtr side_by_side(const std::vector<SamplerPtr>& parts);
SamplerPtr copies_of(const SamplerPtr& law, std::size_t copies);
/// A mixture that may have both discrete components and densities.
SamplerPtr mixed_law(const std::vector<DistributionPtr>& laws, const std::vector<double>& weights);
/// A mixture with the number of the component, from 1, as its first axis.
SamplerPtr labelled_law(const std::vector<DistributionPtr>& laws,
                        const std::vector<double>& weights);
/// The axes of X, and then those of X + N.
SamplerPtr additive_noise_law(const DistributionPtr& signal, const DistributionPtr& noise);
/// Through strictly monotone formulas in x: one for each axis, or one for all.
SamplerPtr transformed_by(const SamplerPtr& law, std::vector<std::string> formulas);

/// Its independent parts, and theirs in turn; or else the law alone.
std::vector<SamplerPtr> finest_parts(const SamplerPtr& law);
/// Both throw ValueError.
void require_allowed_dimension(std::size_t dimension);
[[noreturn]] void refuse_entropy_of_partly_discrete();

}  // namespace entrosim
