#pragma once

#include "engine/recorder.hpp"

/// The results of the histogram experiment.
namespace entrosim::histogram::measure {

inline constexpr Quantity entropy{"entropy", "H, the entropy of the law", 1};
inline constexpr Quantity approximation_error{
    "approximation_error", "H_M - H, where H_M is the entropy of the law's projection on the bins",
    1};
inline constexpr Quantity bins{"bins", "D, the number of bins"};
inline constexpr Quantity rho{"rho",
                              "the infimum of the density, with the bins rescaled to unit volume"};
inline constexpr Quantity delta{"delta",
                                "the least width of a bin, with the bins rescaled to unit volume"};

inline constexpr Quantity bias{"bias", "the mean estimate less H", 1};
inline constexpr Quantity bias_exact{"bias_exact", "the mean estimate less H", 1};
inline constexpr Quantity variance{"variance", "the variance of the estimate", 2};
inline constexpr Quantity variance_exact{"variance_exact", "the variance of the estimate", 2};
inline constexpr Quantity rmse{"rmse", "the root mean square of the estimate less H", 1};
inline constexpr Quantity rmse_exact{"rmse_exact", "the root mean square of the estimate less H",
                                     1};
inline constexpr Quantity sampling_bias{"sampling_bias", "the mean estimate less H_M", 1};
inline constexpr Quantity sampling_bias_exact{"sampling_bias_exact", "the mean estimate less H_M",
                                              1};
inline constexpr Quantity sampling_bias_controlled{
    "sampling_bias_controlled", "the plug-in's sampling bias as the mean of -KL, by Eq. (8)", 1};
inline constexpr Quantity sampling_bias_miller{
    "sampling_bias_miller", "-(D-1)/(2n), the limit of the plug-in's sampling bias", 1};
inline constexpr Quantity variance_bound{"variance_bound",
                                         "Proposition 4.1's bound on the plug-in's variance", 2};
inline constexpr Quantity variance_bound_sharp{"variance_bound_sharp",
                                               "Remark 4.1's bound on the plug-in's variance", 2};
inline constexpr Quantity chi4{"chi4", "the mean square of chi^2"};
inline constexpr Quantity chi4_exact{"chi4_exact", "the mean square of chi^2"};

inline constexpr Quantity p_omega_c{"p_omega_c", "P[some |k_j/n - p_j| > eta p_j]"};
inline constexpr Quantity p_omega_c_bound{"p_omega_c_bound", "the Bernstein bound of Eq. (7)"};
inline constexpr Quantity p_omega_c_bound_grid{"p_omega_c_bound_grid", "the bound of Remark 3.2"};
inline constexpr Quantity p_omega_c_used{"p_omega_c_used",
                                         "the P[Omega^c] in the bounds of Proposition 3.1"};
inline constexpr Quantity p_omega_c_source{
    "p_omega_c_source",
    "where p_omega_c_used is from: 0 exact; the upper 95% limit of 1 importance or 2 monte_carlo; "
    "3 the bound of Eq. (7)"};
inline constexpr Quantity restricted_bias{"restricted_bias", "the mean of (plug-in - H_M) 1[Omega]",
                                          1};
inline constexpr Quantity restricted_bias_exact{"restricted_bias_exact", restricted_bias.meaning,
                                                1};
inline constexpr Quantity restricted_bias_lower_bound{"restricted_bias_lower_bound",
                                                      "the lower bound of Proposition 3.1", 1};
inline constexpr Quantity restricted_bias_upper_bound{"restricted_bias_upper_bound",
                                                      "the upper bound of Proposition 3.1", 1};
inline constexpr Quantity restricted_variance{"restricted_variance",
                                              "the variance of (plug-in - H_M) 1[Omega]", 2};
inline constexpr Quantity restricted_variance_exact{"restricted_variance_exact",
                                                    restricted_variance.meaning, 2};
inline constexpr Quantity restricted_variance_bound{
    "restricted_variance_bound", "the bound of Proposition 4.2, with the exact chi4", 2};

}  // namespace entrosim::histogram::measure

namespace entrosim::histogram::claim {

inline constexpr Quantity eq_7{"eq_7",
                               "p_omega_c <= p_omega_c_bound; the margin is a share of the bound"};
inline constexpr Quantity remark_3_2{
    "remark_3_2", "p_omega_c <= p_omega_c_bound_grid; the margin is a share of the bound"};
inline constexpr Quantity prop_3_1_lower{"prop_3_1_lower",
                                         "restricted_bias >= restricted_bias_lower_bound", 1};
inline constexpr Quantity prop_3_1_upper{"prop_3_1_upper",
                                         "restricted_bias <= restricted_bias_upper_bound", 1};
inline constexpr Quantity prop_4_1{"prop_4_1", "the plug-in's variance <= variance_bound", 2};
inline constexpr Quantity remark_4_1{"remark_4_1", "the plug-in's variance <= variance_bound_sharp",
                                     2};
inline constexpr Quantity lemma_4_1{"lemma_4_1", "chi4 = chi4_exact"};
inline constexpr Quantity prop_4_2{"prop_4_2", "restricted_variance <= restricted_variance_bound",
                                   2};

inline constexpr Quantity agree_sampling_bias{
    "agree_sampling_bias", "the plug-in's sampling_bias = sampling_bias_exact", 1};
inline constexpr Quantity agree_controlled{"agree_sampling_bias_controlled",
                                           "sampling_bias_controlled = sampling_bias_exact", 1};
inline constexpr Quantity agree_variance{"agree_variance",
                                         "the plug-in's variance = variance_exact", 2};
inline constexpr Quantity agree_restricted_bias{"agree_restricted_bias",
                                                "restricted_bias = restricted_bias_exact", 1};
inline constexpr Quantity agree_restricted_variance{
    "agree_restricted_variance", "restricted_variance = restricted_variance_exact", 2};

}  // namespace entrosim::histogram::claim
