#pragma once

#include <array>

#include "fano/family.hpp"
#include "random/stream.hpp"

/// Maximum likelihood from the sufficient statistics. Under the true member, z = √n·(x̄ − μ)/σ is
/// standard normal and w = Σ(x − x̄)²/σ² is χ²(n − 1), independently.
namespace entrosim::fano {

void draw_standard_normals(RandomEngine& engine, std::span<double> values);
/// Of a whole number of degrees of freedom, which may be 0.
void draw_chi_squares(RandomEngine& engine, double degrees, std::span<double> values);

/// Twice a member's log-likelihood less the true one's, as a function of z and w. It is written
/// about the truth, so that nothing of order n has to cancel.
struct Candidate {
  Candidate(Member truth, Member own, double n);
  /// In place of the likelihood: minus the square of the distance from its mean to the sample's,
  /// but for a term that all members share.
  static Candidate by_mean(Member truth, Member own, double n) {
    Candidate candidate(truth, truth, n);
    candidate.constant = -square(own.mean - truth.mean);
    candidate.linear = 2 * (own.mean - truth.mean) * std::sqrt(truth.variance / n);
    return candidate;
  }

  double score(double z, double w) const {
    return constant + z * (linear - excess * z) - excess * w;
  }

  double excess;  // the true variance over its own, less 1
  double linear;
  double constant;
};

/// For each z and w, a multiple of 16 of them, the index of the first candidate with the best
/// score.
void choose_best(std::span<const Candidate> candidates, std::span<const double> z, const double* w,
                 std::int32_t* chosen);

struct MaximumLikelihoodRisks {
  std::vector<double> errors;  // under each member
  double l1_risk = 0;          // the largest under any

  double bayes_error() const { return sum_of(errors) / as_real(errors.size()); }
  std::vector<double> pack() const { return joined(errors, std::array{l1_risk}); }
  static MaximumLikelihoodRisks unpack(const std::vector<double>& all) {
    return {{all.begin(), all.end() - 1}, all.back()};
  }
};

/// For a given z each member wins on an interval of w, so these are integrals over z alone.
MaximumLikelihoodRisks exact_risks(const NormalFamily& family, double n, bool with_l1);

double exact_risk_operations(const NormalFamily& family);

/// The least n at which the Bayes error is at most δ; NaN if that is beyond 10¹².
double size_for_bayes_error(const NormalFamily& family, double delta);

}  // namespace entrosim::fano
