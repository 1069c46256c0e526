// Yardsticks for the histogram study, which print their seconds:
//   bench_floor boost R N P1 P2 ...   R multinomial draws by a chain of Boost binomials
//   bench_floor gsl R N P1 P2 ...     the same by GSL
//   bench_floor words R WORDS         R times that many 32-bit Philox words, and nothing else
#include <gsl/gsl_randist.h>

#include <boost/random/binomial_distribution.hpp>
#include <boost/random/mersenne_twister.hpp>
#include <chrono>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

#include "core/aligned.hpp"
#include "random/multinomial.hpp"

namespace {

std::int64_t boost_chain(std::int64_t realizations, std::int64_t n,
                         const std::vector<double>& probabilities) {
  boost::random::mt19937_64 engine(1);
  const std::vector<entrosim::Chance> chain = entrosim::conditional_chances(probabilities);
  std::int64_t checksum = 0;
  for (std::int64_t r = 0; r < realizations; ++r) {
    std::int64_t rest = n;
    for (const entrosim::Chance chance : chain)
      rest -= boost::random::binomial_distribution<std::int64_t>(rest, chance.p)(engine);
    checksum += rest;
  }
  return checksum;
}

std::int64_t gsl_draws(std::int64_t realizations, std::int64_t n,
                       const std::vector<double>& probabilities) {
  gsl_rng* const engine = gsl_rng_alloc(gsl_rng_taus2);  // its fastest good one
  std::vector<unsigned> counts(probabilities.size());
  std::int64_t checksum = 0;
  for (std::int64_t r = 0; r < realizations; ++r) {
    gsl_ran_multinomial(engine, counts.size(), static_cast<unsigned>(n), probabilities.data(),
                        counts.data());
    checksum += counts[0];
  }
  gsl_rng_free(engine);
  return checksum;
}

std::int64_t philox_words(double words) {
  entrosim::AlignedVector<std::uint64_t> first(128);
  entrosim::AlignedVector<std::uint64_t> second(128);
  const entrosim::Stream stream("bench");
  for (std::int64_t done = 0; static_cast<double>(done) < words; done += 512)
    stream.across(done, 0, first, second);
  return static_cast<std::int64_t>(first[0] >> 1);
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<double> numbers;
  for (int i = 2; i < argc; ++i) numbers.push_back(std::strtod(argv[i], nullptr));
  if (numbers.size() < 2) return 2;
  const auto start = std::chrono::steady_clock::now();
  const auto draws = std::string(argv[1]) == "gsl" ? gsl_draws : boost_chain;
  const std::int64_t checksum =
      std::string(argv[1]) == "words"
          ? philox_words(numbers[0] * numbers[1])
          : draws(static_cast<std::int64_t>(numbers[0]), static_cast<std::int64_t>(numbers[1]),
                  {numbers.begin() + 2, numbers.end()});
  std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()
            << " " << checksum << "\n";
}
