#include "scoring/user_bounds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace entrosim {

void UserBound::judge(const Recorder& out, const Variables& variables, double nats_per_unit,
                      const ErrorSummary& errors, Share beyond) const {
  const int power = quantity == "p_error" ? 0 : quantity == "variance" || quantity == "mse" ? 2 : 1;
  const double bound = value(variables) * std::pow(nats_per_unit, power);
  const std::string name =
      fmt::format("{}_{}_bound{}", quantity, upper ? "upper" : "lower", suffix);
  const std::string claim =
      fmt::format("{}_{}{}", quantity, upper ? "at_most" : "at_least", suffix);
  const std::string meaning = fmt::format("{} {} {}", quantity, upper ? "<=" : ">=", formula.text);
  out.put({name, meaning, power}, bound);
  const bool says_nothing =
      upper ? quantity == "p_error" && bound >= 1 : quantity != "bias" && bound <= 0;
  if (errors.tally->realizations() == 0 || (is_on_probability() && !beyond && errors.bias.known()))
    return;
  const Estimate found = quantity == "variance"                            ? errors.variance
                         : quantity == "mse"                               ? errors.mse
                         : quantity == "rmse"                              ? errors.rmse
                         : quantity == "abs_bias" && errors.bias.value < 0 ? errors.bias.negated()
                                                                           : errors.bias;
  const Comparison comparison =
      is_on_probability() ? (upper ? Comparison::share_at_most : Comparison::share_at_least)(
                                beyond.hits, beyond.trials, bound)
                          : (upper ? Comparison::at_most : Comparison::at_least)(found, {bound}, 0);
  out.judge({claim, meaning, power},
            comparison.inconclusive_if(errors.tally->failures() > 0).vacuous_if(says_nothing));
}

std::vector<UserBound> read_user_bounds(const Node& list, std::span<const std::string> estimators,
                                        bool has_epsilon) {
  static const std::vector<Parameter> parameters{
      {"quantity", "", "bias, abs_bias, variance, mse, rmse or p_error"},
      {"at_most", "", "a formula in n"},
      {"at_least", "", "a formula in n"},
      {"estimator", "", "the label of the one that it is for"}};
  std::vector<UserBound> bounds;
  for (const Node& item : list.items()) {
    Arguments arguments(item, "bounds", parameters);
    const std::string quantity =
        arguments.choice("quantity", {"bias", "abs_bias", "variance", "mse", "rmse", "p_error"});
    if (quantity == "p_error" && !has_epsilon)
      item.fail("a bound on p_error needs the grid 'epsilon'; add it");
    if (!arguments.has("at_most") && !arguments.has("at_least"))
      item.fail("the bound has no formula; add 'at_most' or 'at_least'");
    for (const bool upper : {true, false}) {
      const Node* formula = item.find(upper ? "at_most" : "at_least");
      if (!formula) continue;
      const auto earlier = std::ranges::count_if(bounds, [&](const UserBound& other) {
        return other.quantity == quantity && other.upper == upper;
      });
      bounds.push_back(
          {quantity, upper, *formula,
           arguments.has("estimator") ? read_choice(arguments.node("estimator"), estimators) : "",
           earlier == 0 ? "" : fmt::format("_{}", earlier + 1)});
    }
  }
  return bounds;
}

}  // namespace entrosim
