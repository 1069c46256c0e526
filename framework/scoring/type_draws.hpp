#pragma once

#include <memory>
#include <vector>

#include "core/lazy.hpp"
#include "distributions/distribution.hpp"
#include "engine/experiment.hpp"
#include "random/multinomial.hpp"

/// Laws on a small alphabet, and their types.
namespace entrosim {

inline constexpr std::size_t most_letters = 1000;

/// A discrete law of at most `most_letters` letters.
NamedLaw read_finite_law(const Node& node);

/// The axis "x": a law's values on the line, and otherwise its letters' numbers from 1.
Axis letter_axis(const Distribution& law);

/// A number for each letter: a list in ascending order of the letters, or a formula in x.
std::vector<double> read_statistic(const Node& node, const Distribution& law);

/// The counts of n letters from a law, drawn with the histogram's sampler.
class TypeDraws {
 public:
  TypeDraws(std::int64_t n, std::span<const double> law, const std::string& stream);

  /// A simulation of such counts, still without its parts and simulator.
  Task task(std::string name, std::string key, std::int64_t realizations) const;

  /// One thread's view of them, which draws a block at a time.
  class Reader {
   public:
    explicit Reader(const TypeDraws& draws);
    /// By letter; valid until the next call.
    std::span<const double> counts(std::int64_t realization);

   private:
    const TypeDraws* draws_;
    Multinomial::Sampler sampler_;
    std::int64_t first_ = -1;
    std::vector<double> counts_;
  };

  /// With the columns x and count.
  Replay replay(std::int64_t realization, const Axis& letters) const;

 private:
  std::int64_t n_;
  std::size_t letters_;
  std::vector<std::size_t> possible_;
  std::vector<double> probabilities_;  // of those
  Stream stream_;
  Lazy<Multinomial> multinomial_;
};

}  // namespace entrosim
