#include "data/delimited.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "core/error.hpp"

#ifdef ENTROSIM_HAS_LIBCSV
#include <csv.h>
#endif

namespace entrosim {
namespace {

/// Takes the next line off the text, with its ending: LF, CR LF or CR.
std::string_view next_line(std::string_view& text) {
  const auto end = std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; });
  auto length = static_cast<std::size_t>(end - text.begin());
  length = std::min(text.size(), length + (text.substr(length).starts_with("\r\n") ? 2 : 1));
  const std::string_view line = text.substr(0, length);
  text.remove_prefix(length);
  return line;
}

bool has_content(std::span<const std::string> fields) {
  return !std::ranges::all_of(fields, &std::string::empty);
}

void split_at_blanks(std::string_view line, bool whole, std::vector<std::string>& fields) {
  constexpr std::string_view blanks = " \t\r\n";
  line = line.substr(0, line.find_last_not_of(blanks) + 1);
  for (std::size_t start = 0; (start = line.find_first_not_of(blanks)) != std::string_view::npos;) {
    line.remove_prefix(start);
    const std::size_t close = line[0] != '"' ? 0 : whole ? line.rfind('"') : line.find('"', 1);
    const bool quoted =
        close != 0 && close != std::string_view::npos && (!whole || close + 1 == line.size());
    const std::size_t end = quoted  ? close + 1
                            : whole ? line.size()
                                    : std::min(line.size(), line.find_first_of(blanks));
    fields.emplace_back(quoted ? line.substr(1, close - 1) : line.substr(0, end));
    line.remove_prefix(end);
  }
}

#ifdef ENTROSIM_HAS_LIBCSV
class CsvRows {
 public:
  explicit CsvRows(char delimiter) {
    csv_init(&parser_, 0);
    csv_set_delim(&parser_, static_cast<unsigned char>(delimiter));
    if (delimiter == '\t')
      csv_set_space_func(&parser_, [](unsigned char c) { return c == ' ' ? 1 : 0; });
  }
  CsvRows(const CsvRows&) = delete;
  CsvRows& operator=(const CsvRows&) = delete;
  ~CsvRows() { csv_free(&parser_); }

  /// Adds a line's fields. Returns whether the row has ended, which it has not inside quotes.
  bool add(std::string_view line, std::vector<std::string>& fields) {
    State state{&fields, false};
    const auto field = [](void* text, std::size_t size, void* own) {
      static_cast<State*>(own)->fields->emplace_back(size > 0 ? static_cast<const char*>(text) : "",
                                                     size);
    };
    const auto row = [](int /*ending*/, void* own) { static_cast<State*>(own)->ended = true; };
    csv_parse(&parser_, line.data(), line.size(), field, row, &state);
    if (!line.ends_with('\n') && !line.ends_with('\r'))
      csv_parse(&parser_, "\n", 1, field, row, &state);
    return state.ended;
  }

 private:
  struct State {
    std::vector<std::string>* fields;
    bool ended;
  };
  csv_parser parser_{};
};
#else
struct CsvRows {
  explicit CsvRows(char /*delimiter*/) {}
  static bool add(std::string_view /*line*/, std::vector<std::string>& /*fields*/) {
    throw InputError(
        "this build has no libcsv; rebuild with it, or give columns between spaces with "
        "--delimiter space");
  }
};
#endif

}  // namespace

void for_each_row(std::string_view text, char delimiter, const RowVisitor& visit) {
  const bool quoting = delimiter != any_blanks && delimiter != one_field;
  CsvRows parser(delimiter);
  std::vector<std::string> fields;
  int start = 0;  // of the row in hand
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = next_line(text);
    if (start == 0 && line.find_first_not_of(" \t\r\n") == std::string_view::npos) continue;
    if (start == 0) start = number;
    if (!quoting) split_at_blanks(line, delimiter == one_field, fields);
    if (quoting && !parser.add(line, fields)) continue;
    if (has_content(fields) && !visit(start, fields)) return;
    fields.clear();
    start = 0;
  }
  if (start != 0)
    throw ValueError(
        fmt::format("a quote that opens on line {} is never closed; close or remove it", start));
}

}  // namespace entrosim
