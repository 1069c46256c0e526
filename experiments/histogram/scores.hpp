#pragma once

#include <span>
#include <vector>

#include "core/aligned.hpp"
#include "histogram/model.hpp"
#include "random/multinomial.hpp"

namespace entrosim::histogram {

/// What the paper asks of one realization.
struct Score {
  double error;     // Ĥ − H_M
  double minus_kl;  // −KL(ŝ‖s_M)
  double chi4;      // (χ²)²
  double level;     // the least η whose Ω_η holds it
};

/// From the non-empty bins alone.
Score score_of(const Model& model, std::span<const Occupied> occupied);

/// The scores of a block, field by field.
struct Scores {
  AlignedVector<double> error, minus_kl, chi4, level;

  void resize(std::size_t size) {
    for (AlignedVector<double>* field : {&error, &minus_kl, &chi4, &level}) field->resize(size);
  }
};

/// The vector twin, for a multiple of 8 realizations. `counts` holds the whole block for one bin
/// after another. `deviances` has deviance(k, n·p_j) at j·(n + 1) + k, or else is empty.
void score_block(const Model& model, const std::int64_t* counts, std::span<const double> deviances,
                 Scores& scores);

}  // namespace entrosim::histogram
