#include "data/column_names.hpp"

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <locale>

namespace entrosim {
namespace {

/// Whatever the case.
bool is_one_of(std::string_view name, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) {
    return name.size() == word.size() && boost::iequals(name, word, std::locale::classic());
  });
}

}  // namespace

bool is_index_name(std::string_view name) {
  return name.empty() || name.starts_with("Unnamed: 0") || name == "...1";
}

bool is_identifier_name(std::string_view name) {
  const std::string_view last_word = name.substr(name.find_last_of(" _.-#") + 1);
  return is_one_of(last_word, {"id", "rowid", "otuid"}) ||
         is_one_of(name, {"index", "idx", "row", "row.names", "rowname", "obs", "no.", "nr"});
}

bool is_count_name(std::string_view name) {
  return is_one_of(name, {"count", "counts", "freq", "frequency"});
}

bool is_summary_name(std::string_view name) {
  if (name.ends_with(':')) name.remove_suffix(1);
  return is_one_of(name, {"total", "totals", "grand total", "sum", "mean", "average"});
}

}  // namespace entrosim
