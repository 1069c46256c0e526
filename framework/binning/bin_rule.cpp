#include "binning/bin_rule.hpp"

#include <fmt/format.h>

#include "core/limits.hpp"
#include "geometry/partition.hpp"

namespace entrosim {
namespace {

using Sorted = std::span<const double>;

/// The rule that a function carries out.
template <class Place>
BinRulePtr rule_of(Place function) {
  struct Rule final : BinRule {
    explicit Rule(Place function) : function(std::move(function)) {}
    void place(Sorted sorted, Interval range, std::vector<double>& edges) const override {
      function(sorted, range, edges);
    }
    Place function;
  };
  return std::make_shared<Rule>(std::move(function));
}

}  // namespace

BinRulePtr bins_of_width(std::function<double(Sorted)> width) {
  return rule_of(
      [width = std::move(width)](Sorted sorted, Interval range, std::vector<double>& edges) {
        const double widest = width(sorted);
        const double bins = widest == 0 ? 1 : std::ceil(range.width() / widest);
        if (!(bins >= 1 && bins <= limit::bins))
          throw ValueError(fmt::format(
              "the rule asks for {:.3g} bins, as outliers can make it; use sturges or sqrt", bins));
        equal_edges(range, std::llround(bins), edges);
      });
}

BinRulePtr equal_bins(std::int64_t bins) {
  checked("bins", as_real(bins), Allowed::from_to(1, limit::bins));
  return rule_of([bins](Sorted /*sorted*/, Interval range, std::vector<double>& edges) {
    equal_edges(range, bins, edges);
  });
}

BinRulePtr quantile_bins(std::int64_t bins) {
  checked("quantiles", as_real(bins), Allowed::from_to(1, limit::bins));
  return rule_of([bins](Sorted sorted, Interval /*range*/, std::vector<double>& edges) {
    for (std::int64_t i = 0; i <= bins; ++i)
      edges.push_back(sample_quantile(sorted, as_real(i) / as_real(bins)));
    if (std::ranges::adjacent_find(edges) != edges.end())
      throw ValueError("tied values leave a quantile's bin no width; use fewer");
  });
}

BinRulePtr bin_rule(const std::string& name) {
  return Registry<BinRuleKind>::find(Node::scalar("bins", name, {})).rule;
}

double sample_quantile(std::span<const double> sorted, double share) {
  const double place = share * as_real(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   place - as_real(below));
}

}  // namespace entrosim
