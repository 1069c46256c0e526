#include "accuracy/user_bounds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "config/arguments.hpp"

namespace entrosim::accuracy {

double UserBound::value(const Variables& variables) const {
  return read_number(formula, {}, variables);
}

void UserBound::judge(const Recorder& out, const Variables& variables, double nats_per_unit,
                      const std::function<Comparison(double bound)>& compare) const {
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
  if (compare) out.judge({claim, meaning, power}, compare(bound).vacuous_if(says_nothing));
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

}  // namespace entrosim::accuracy
