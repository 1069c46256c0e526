#include "report/grid.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"

namespace entrosim {
namespace {

/// In code points.
std::size_t width_of(std::string_view text) {
  return static_cast<std::size_t>(
      std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; }));
}

std::string entry_text(const Entry& entry) { return entry.number.text() + entry.text; }

std::string entry_latex(const Entry& entry) {
  return entry.number.latex() + latex_escaped(entry.text);
}

}  // namespace

std::string wrapped(const std::vector<std::string>& items, std::string_view separator,
                    std::size_t indent) {
  std::string text;
  std::string line;
  for (const std::string& item : items) {
    if (!line.empty() && indent + width_of(line) + separator.size() + width_of(item) > 100) {
      text += std::string(indent, ' ') + line + "\n";
      line.clear();
    }
    line += (line.empty() ? "" : std::string(separator)) + item;
  }
  return line.empty() ? text : text + std::string(indent, ' ') + line + "\n";
}

std::string grid_text(const Grid& grid) {
  std::string text =
      wrapped(grid.title.empty() ? std::vector<std::string>{} : split(grid.title, " "), " ", 2);
  std::vector<std::string> constants;
  for (const auto& [name, entry] : grid.constants)
    constants.push_back(name + " " + entry_text(entry));
  text += wrapped(constants, "   ", 2);
  if (grid.rows.empty()) return text;

  std::vector<std::vector<std::string>> lines{grid.header};
  for (const std::vector<Entry>& row : grid.rows) {
    std::ranges::transform(row, std::back_inserter(lines.emplace_back()), entry_text);
  }
  std::vector<std::size_t> widths(grid.header.size());
  for (const std::vector<std::string>& line : lines) {
    for (std::size_t c = 0; c < line.size(); ++c)
      widths[c] = std::max(widths[c], width_of(line[c]));
  }
  for (const std::vector<std::string>& line : lines) {
    for (std::size_t c = 0; c < line.size(); ++c) {
      const std::string padding(widths[c] - width_of(line[c]), ' ');
      text += "  " + (c < grid.label_columns ? line[c] + padding : padding + line[c]);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += "\n";
  }
  if (grid.rows_left_out > 0) {
    text += fmt::format("  ... and {}; 'entrosim show FILE --quantity NAME' prints them all\n",
                        counted(static_cast<std::int64_t>(grid.rows_left_out), "more row"));
  }
  return text;
}

std::string latex_escaped(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    switch (c) {
      case '\\':
        safe += "\\textbackslash{}";
        break;
      case '^':
        safe += "\\textasciicircum{}";
        break;
      case '~':
        safe += "\\textasciitilde{}";
        break;
      case '<':
        safe += "\\textless{}";
        break;
      case '>':
        safe += "\\textgreater{}";
        break;
      case '|':
        safe += "\\textbar{}";
        break;
      case '"':
        safe += "\\texttt{\"}";
        break;
      case '\n':
      case '\r':
        safe += ' ';
        break;
      case '[':
      case ']':
      case '*':
        safe += fmt::format("{{{}}}", c);
        break;  // an option, after \\.
      case '#':
      case '$':
      case '%':
      case '&':
      case '_':
      case '{':
      case '}':
        safe += fmt::format("\\{}", c);
        break;
      default:
        safe += c;
    }
  }
  return safe;
}

std::string grid_latex(const Grid& grid) {
  std::vector<std::string> header;
  std::ranges::transform(grid.header, std::back_inserter(header), latex_escaped);
  std::string text =
      fmt::format("% {}\n\\begin{{tabular}}{{{}{}}}\n\\toprule\n{} \\\\\n\\midrule\n",
                  latex_escaped(grid.title), std::string(grid.label_columns, 'l'),
                  std::string(header.size() - grid.label_columns, 'r'), join(header, " & "));
  for (const std::vector<Entry>& row : grid.rows) {
    std::vector<std::string> entries;
    std::ranges::transform(row, std::back_inserter(entries), entry_latex);
    text += join(entries, " & ") + " \\\\\n";
  }
  return text + "\\bottomrule\n\\end{tabular}\n";
}

}  // namespace entrosim
