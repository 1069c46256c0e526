#include "data/written_number.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <string>

#include "core/text.hpp"

namespace entrosim {
namespace {

std::optional<double> signed_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  return plain_number<double>(text);
}

}  // namespace

std::optional<double> written_number(std::string_view field, char decimal) {
  if (decimal == '.' || !contains(field, '.')) {
    if (const auto value = signed_number(field)) return value;
  }
  if (field.find_first_of("0123456789") == std::string_view::npos) return std::nullopt;
  std::string text(field);
  boost::replace_all(text, "−", "-");
  for (const char* blank : {"\u00a0", "\u202f", "'", "’"}) boost::replace_all(text, blank, " ");
  const std::string marks{decimal == '.' ? ',' : '.', ' '};
  const std::size_t first = text.find_first_of("0123456789");
  std::size_t end = std::min(text.size(), text.find_first_not_of("0123456789" + marks, first));
  const bool grouped = text.find_first_of(marks) < end;
  if (grouped) {
    for (; end > first + 4 && contains(marks, text[end - 4]); end -= 4) text.erase(end - 4, 1);
    if (text[first] == '0' || end > first + 3 || text.find_first_of(marks) != std::string::npos)
      return std::nullopt;
  }
  if (decimal == ',' && contains(text, '.')) return std::nullopt;
  std::ranges::replace(text, decimal, '.');
  return signed_number(text);
}

bool is_written_number(std::string_view field) {
  return !is_missing(field, true) && (written_number(field, '.') || written_number(field, ','));
}

bool is_missing(std::string_view field, bool among_numbers) {
  constexpr std::array<std::string_view, 14> anywhere{"",     "NA",   "N/A", "n/a", "#N/A",
                                                      "<NA>", "NaN",  "nan", "NAN", "-nan",
                                                      "NULL", "null", "\\N", "#NV"};
  constexpr std::array<std::string_view, 8> for_numbers{"na", "n.a.", "None", "-",
                                                        "–",  "—",    ".",    "?"};
  if (!field.empty() && field.back() >= '0' && field.back() <= '9') return false;
  return contains(anywhere, field) || (among_numbers && contains(for_numbers, field));
}

}  // namespace entrosim
