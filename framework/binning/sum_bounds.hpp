#pragma once

#include <cstdint>
#include <span>

namespace entrosim {

/// Upper bounds on Σ term(k) over equal bins, from a table of buckets alone. They exclude most
/// numbers of bins from a search, at a small part of the cost of their sums.
class SumBounds {
 public:
  /// The buckets that are taken bin by bin, and a bound on the terms of all bins outside them.
  struct Middle {
    std::size_t first, end;
    std::int64_t tails = 0;
  };

  /// `before` is that of `Buckets`, and no inner edge is within rounding of a bucket's end. The
  /// term is convex, starts at 0 and never falls; `terms` holds it rounded up, for k = 0, …, n + 1.
  SumBounds(std::span<const std::uint32_t> before, const std::int64_t* terms)
      : before_(before.data()), buckets_(before.size() - 2), terms_(terms) {}

  /// True only if the sum is below the limit. The number of bins rises from call to call.
  bool is_below(std::size_t bins, double limit);

  /// The loose bound takes a fifth of the sum's time, and the tight one a third.
  std::int64_t loose(std::size_t bins, Middle middle) const;
  std::int64_t tight(std::size_t bins, Middle middle) const;

  Middle whole() const { return {0, buckets_}; }
  /// For so many bins or more. It leaves out sparse tails, until that adds about `spare` to a
  /// bound.
  Middle without_tails(std::size_t bins, double spare) const;

 private:
  /// The fewest and the most values that may be below an edge.
  struct Rank {
    std::uint32_t fewest, most;
  };

  template <class Start, class Visit>
  void for_each_edge(std::size_t bins, Middle middle, const Start& start, const Visit& visit) const;

  const std::uint32_t* before_;
  std::size_t buckets_;
  const std::int64_t* terms_;
  // What served the latest number of bins, if anything did, is tried on those below `renewal_`.
  std::int64_t (SumBounds::*bound_)(std::size_t, Middle) const = nullptr;
  Middle middle_{};
  std::size_t renewal_ = 0;
};

}  // namespace entrosim
