#include "data/text/decimal_mark.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/lists.hpp"
#include "data/text/delimited.hpp"
#include "data/written_number.hpp"

namespace entrosim {
namespace {

bool has_mark(std::string_view field) {
  return std::ranges::any_of(field, [](char c) { return c == '.' || c == ','; });
}

}  // namespace

DecimalMark::DecimalMark(const DataRequest& request, char delimiter, Location file)
    : mark_(request.hints.decimal),
      points_are_doubtful_(delimiter == ';' || (request.as_counts && delimiter != ',')),
      file_(std::move(file)) {}

void DecimalMark::preview(std::string_view field) {
  if (mark_ || !has_mark(field)) return;
  const bool with_point = written_number(field, '.').has_value();
  if (with_point == written_number(field, ',').has_value()) return;
  if (!with_point && guess_) refuse_guess();
  mark_ = with_point ? '.' : ',';
}

std::optional<double> DecimalMark::read(std::string_view field, std::int64_t line) {
  preview(field);
  const std::optional<double> number = written_number(field, mark_.value_or('.'));
  if (!mark_ && number && has_mark(field) &&
      (!guess_ || (is_doubtful(field) && !is_doubtful(guess_->field))))
    guess_ = {std::string(field), line};
  return number;
}

void DecimalMark::require_settled() const {
  if (!mark_ && guess_ && is_doubtful(guess_->field)) refuse_guess();
}

bool DecimalMark::is_doubtful(std::string_view field) const {
  return points_are_doubtful_ || contains(field, ',');
}

void DecimalMark::refuse_guess() const {
  throw InputError(on_line(file_, guess_->line),
                   fmt::format("in '{}' the mark is either decimal or groups thousands; say which "
                               "is decimal with --decimal point or --decimal comma",
                               guess_->field));
}

}  // namespace entrosim
