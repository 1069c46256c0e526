#include "report/cell_template.hpp"

#include <fmt/format.h>

#include <array>
#include <cctype>

#include "core/error.hpp"
#include "core/text.hpp"

namespace entrosim {
namespace {

constexpr std::array<std::pair<std::string_view, double Estimate::*>, 3> error_fields{
    {{"se", &Estimate::se}, {"ci_low", &Estimate::low}, {"ci_high", &Estimate::high}}};

bool is_in_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

/// Plain digits stay in text mode, where they follow the font.
Spelled spelled_number(const Rounded& number) {
  const std::string text = number.text();
  return {text,
          text.find_first_not_of("0123456789.(?)") == std::string::npos ? text : number.latex()};
}

/// What a reader would take the number for, unless it is a limit or beyond the doubles.
std::optional<double> as_read(const Rounded& number) {
  if (!number.relation.empty()) return std::nullopt;
  const std::string digits = number.digits.substr(0, number.digits.find('('));
  return plain_number<double>(fmt::format("{}e{}", digits, number.exponent));
}

/// These count things, and decimal places would mislead.
bool is_count(const std::string& quantity) {
  static const std::vector<std::string> counts{
      "bins",         "cells_per_axis",    "dimensions", "failures", "n_needed", "precision_missed",
      "realizations", "realizations_done", "roots_exact"};
  return contains(counts, quantity);
}

}  // namespace

CellTemplate::CellTemplate(std::string typed, const std::vector<std::string>& known)
    : typed_(std::move(typed)) {
  for (std::string_view rest = typed_; !rest.empty();) {
    std::size_t length = 1;
    if (rest[0] == '\'' || rest[0] == '"') {
      length = rest.find(rest[0], 1) + 1;
      if (length == 0)
        throw InputError(fmt::format("the cell \"{}\" has an unclosed quote; close it", typed_));
      pieces_.emplace_back(Spelled::plain(std::string(rest.substr(1, length - 2))));
    } else if (std::isalpha(static_cast<unsigned char>(rest[0])) != 0) {
      while (length < rest.size() && is_in_word(rest[length])) ++length;
      add_word(std::string(rest.substr(0, length)), known);
    } else {
      const auto ends_sign = [](char c) {
        return c == '\'' || c == '"' || std::isalpha(static_cast<unsigned char>(c)) != 0;
      };
      while (length < rest.size() && !ends_sign(rest[length])) ++length;
      pieces_.emplace_back(Spelled::plain(join(split(rest.substr(0, length), "+-"), "±")));
    }
    const std::string piece(rest.substr(0, length));
    const auto* words = std::get_if<Spelled>(&pieces_.back());
    heading_ += {piece, words ? words->latex : spelled_name(piece).latex};
    rest.remove_prefix(length);
  }
  if (quantities_.empty())
    throw InputError(
        fmt::format("the cell \"{}\" has no quantity; write one, as in \"rmse (sd)\"", typed_));
}

void CellTemplate::add_word(const std::string& word, const std::vector<std::string>& known) {
  Number number{word, &Estimate::value};
  for (const auto& [ending, field] : error_fields) {
    if (contains(known, word)) break;
    if (word.ends_with(fmt::format("_{}", ending)))
      number = {word.substr(0, word.size() - ending.size() - 1), field};
    if (word != ending) continue;
    if (quantities_.empty())
      throw InputError(fmt::format("'{0}' follows no quantity; name one, as in rmse_{0}", word));
    const auto last = std::ranges::find_if(pieces_.rbegin(), pieces_.rend(), [](const auto& piece) {
      return std::holds_alternative<Number>(piece);
    });
    number = {std::get<Number>(*last).quantity, field};
  }
  if (!contains(known, number.quantity)) {
    throw InputError(
        fmt::format("the results have no quantity '{}' (a cell's own words go in quotes); {}",
                    number.quantity, suggestion(number.quantity, known)));
  }
  if (quantities_.empty()) first_ = number;
  if (!contains(quantities_, number.quantity)) quantities_.push_back(number.quantity);
  if (number.field != &Estimate::value) with_errors_.insert(number.quantity);
  pieces_.emplace_back(std::move(number));
}

bool CellTemplate::leads_with_bias() const {
  const std::string& name = first_.quantity;
  return name.ends_with("bias") || name.ends_with("bias_exact") ||
         name.ends_with("bias_controlled");
}

double CellTemplate::first_number(const Spot& spot) const {
  return spot[first_.quantity].*first_.field;
}

Rounded CellTemplate::round(const Number& number, const Spot& spot, const TableLayout& layout,
                            bool exact) const {
  const Estimate estimate = spot[number.quantity];
  const double value = estimate.*number.field;
  if (is_count(number.quantity)) return with_decimals(value, 0);
  if (layout.digits) return with_decimals(value, *layout.digits);
  if (exact && !layout.significant) return {"", number_text(value)};
  const bool is_value = number.field == &Estimate::value;
  if (is_value && spot.has_underflowed(number.quantity)) return spot.shown(number.quantity);
  if (layout.significant) {
    // An event that never happened has no significant digits, but its limit has.
    const bool never = is_value && value == 0 && !with_errors_.contains(number.quantity) &&
                       rounded(estimate).relation == "<";
    Rounded shown = with_significant(never ? estimate.high : value, *layout.significant);
    if (never) shown.relation = "<";
    return shown;
  }
  if (!with_errors_.contains(number.quantity)) return rounded(estimate);
  return std::isnormal(estimate.se) && std::isnormal(value) ? to_the_place_of(estimate.se, value)
                                                            : rounded({value});
}

CellTemplate::Filled CellTemplate::fill(const Spot& spot, const TableLayout& layout,
                                        bool exact) const {
  const Spelled dash{"-", "--"};
  if (std::isnan(first_number(spot))) return {exact ? Spelled{} : dash};
  Filled filled;
  for (const auto& piece : pieces_) {
    const auto* number = std::get_if<Number>(&piece);
    if (!number) {
      filled.words += std::get<Spelled>(piece);
    } else if (std::isnan(spot[number->quantity].*number->field)) {
      filled.words += dash;
    } else {
      const Rounded shown = round(*number, spot, layout, exact);
      filled.words += spelled_number(shown);
      filled.has_bracket = filled.has_bracket || contains(shown.digits, '(');
      if (std::isnan(filled.first)) filled.first = as_read(shown).value_or(first_number(spot));
    }
  }
  return filled;
}

}  // namespace entrosim
