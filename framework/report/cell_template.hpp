#pragma once

#include <set>
#include <variant>

#include "report/latex.hpp"
#include "report/layout.hpp"
#include "report/number.hpp"
#include "report/report.hpp"

namespace entrosim {

/// What each cell of a table holds, such as "rmse (sd)" or "bias ± se 'nats'".
class CellTemplate {
 public:
  struct Filled {
    Spelled words;
    double first = missing;    // its first number, as it was rounded
    bool has_bracket = false;  // for an error, as in 0.123(4)
  };

  /// Throws InputError for a word that is not in quotes, and is no quantity or error of one.
  CellTemplate(std::string typed, const std::vector<std::string>& known);

  const std::string& typed() const { return typed_; }
  /// As typed, and in LaTeX with plain words and symbols for the names.
  const Spelled& heading() const { return heading_; }
  /// In the order of their first mention.
  const std::vector<std::string>& quantities() const { return quantities_; }
  /// Whether the first number is a bias, and so best when it is nearest to 0.
  bool leads_with_bias() const;

  /// NaN where the cell has nothing to show.
  double first_number(const Spot& spot) const;
  /// If the layout asks for no rounding, numbers are `exact` or else as long as their error
  /// supports.
  Filled fill(const Spot& spot, const TableLayout& layout, bool exact) const;

 private:
  struct Number {
    std::string quantity;
    double Estimate::* field;
  };

  void add_word(const std::string& word, const std::vector<std::string>& known);
  Rounded round(const Number& number, const Spot& spot, const TableLayout& layout,
                bool exact) const;

  std::string typed_;
  Spelled heading_;
  std::vector<std::variant<Spelled, Number>> pieces_;
  Number first_{};
  std::vector<std::string> quantities_;
  std::set<std::string> with_errors_;  // the quantities whose se or limits it spells out
};

}  // namespace entrosim
