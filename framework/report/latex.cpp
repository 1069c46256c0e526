#include "report/latex.hpp"

#include <fmt/format.h>

#include <bit>
#include <cctype>
#include <map>

#include "core/label_pieces.hpp"
#include "core/text.hpp"
#include "report/number.hpp"

namespace entrosim {
namespace {

/// Characters that mathematics has a spelling for, each followed by it.
const std::vector<std::string>& symbol_spellings() {
  static const std::vector<std::string> words = split(
      R"(α \alpha β \beta γ \gamma δ \delta ε \varepsilon ϵ \epsilon ζ \zeta η \eta θ \theta )"
      R"(ι \iota κ \kappa λ \lambda μ \mu µ \mu ν \nu ξ \xi ο o π \pi ρ \rho ς \varsigma )"
      R"(σ \sigma τ \tau υ \upsilon φ \varphi ϕ \phi χ \chi ψ \psi ω \omega Γ \Gamma Δ \Delta )"
      R"(Θ \Theta Λ \Lambda Ξ \Xi Π \Pi Σ \Sigma Υ \Upsilon Φ \Phi Ψ \Psi Ω \Omega ± \pm )"
      R"(× \times ÷ \div · \cdot − - ≤ \leq ≥ \geq ≠ \neq ≈ \approx ∼ \sim ∞ \infty √ \surd )"
      R"(→ \rightarrow ∈ \in ℓ \ell ° {}^\circ ¹ {}^1 ² {}^2 ³ {}^3 ₀ {}_0 ₁ {}_1 ₂ {}_2 )"
      R"(₃ {}_3 ½ \frac12)",
      " ");
  return words;
}

/// Whether LaTeX's default fonts have it: most accented Latin letters, dashes and quotes.
bool is_in_default_fonts(char32_t code) {
  if (code >= U'À' && code <= U'ž')
    return !contains(std::u32string_view(U"ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų"), code);
  return contains(std::u32string_view(U"–—‘’“”…"), code);
}

/// Of one character in UTF-8.
std::string latex_beyond_ascii(std::string_view character) {
  const std::vector<std::string>& symbols = symbol_spellings();
  if (contains(symbols, character)) return "$" + symbols[index_in(symbols, character) + 1] + "$";
  char32_t code = static_cast<unsigned char>(character[0]) & (0x7FU >> character.size());
  for (const char c : character.substr(1))
    code = code << 6U | (static_cast<unsigned char>(c) & 0x3FU);
  if (is_in_default_fonts(code)) return std::string(character);
  return fmt::format(R"({{\ifdefined\Umathchar {}\else U+{:04X}\fi}})", character,
                     std::uint32_t{code});
}

std::string latex_of_ascii(char c) {
  static const std::map<char, std::string> spelled{
      {'\\', "\\textbackslash{}"}, {'^', "\\textasciicircum{}"}, {'~', "\\textasciitilde{}"},
      {'<', "\\textless{}"},       {'>', "\\textgreater{}"},     {'|', "\\textbar{}"},
      {'"', "\\texttt{\"}"}};
  constexpr std::string_view escaped = "#$%&_{}";
  constexpr std::string_view braced = "[]*";  // after a row's end they would be options
  if (std::iscntrl(c) != 0) return " ";
  return spelled.contains(c)    ? spelled.at(c)
         : contains(escaped, c) ? std::string{'\\', c}
         : contains(braced, c)  ? std::string{'{', c, '}'}
                                : std::string{c};
}

/// A row's end would take a leading [ or * for an option.
std::string users_latex(const std::string& latex) {
  const std::size_t first = latex.find_first_not_of(' ');
  return first < latex.size() && latex.find_first_of("[*") == first ? "{}" + latex : latex;
}

/// Letters such as n and eta become symbols.
std::string latex_word(const std::string& word) {
  if (word.size() == 1 && std::isalpha(static_cast<unsigned char>(word[0])) != 0)
    return "$" + word + "$";
  if (contains(symbol_spellings(), "\\" + word)) return "$\\" + word + "$";
  return latex_escaped(word);
}

}  // namespace

std::string latex_escaped(std::string_view text) {
  constexpr std::string_view join_up = "-`'";  // with what precedes them, into a dash or a quote
  std::string safe;
  for (char before = ' '; !text.empty();) {
    const char c = text[0];
    const auto bytes =
        static_cast<std::size_t>(std::max(1, std::countl_one(static_cast<unsigned char>(c))));
    if (contains(join_up, c) && (before == c || before == '!' || before == '?')) safe += "{}";
    safe += (c & 0x80) == 0 ? latex_of_ascii(c) : latex_beyond_ascii(text.substr(0, bytes));
    text.remove_prefix(std::min(bytes, text.size()));
    before = c;
  }
  return safe;
}

std::string latex_comment(std::string_view text) {
  std::string line = "% ";
  for (const char c : text) line += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
  return line + "\n";
}

Spelled& Spelled::operator+=(const Spelled& more) {
  text += more.text;
  latex += more.latex;
  return *this;
}

Spelled spelled_label(const Axis& axis, std::size_t index,
                      const std::vector<std::string>& left_out) {
  const std::string whole = short_text(axis.labels[index]);
  if (axis.name != "estimator") {
    const bool negative =
        !std::holds_alternative<std::string>(axis.labels[index]) && whole[0] == '-';
    return negative ? Spelled{whole, "$-$" + whole.substr(1)} : Spelled::plain(whole);
  }
  const LabelPieces pieces(whole);
  const std::string bracket = pieces.bracket_without(left_out);
  const std::string full_bracket = pieces.bracket_without({});
  Spelled label = Spelled::plain(bracket == full_bracket ? whole : pieces.stem + bracket);
  if (axis.latex.empty() || axis.latex[index].empty()) return label;
  // Estimators from one list share the user's LaTeX, and their bracket follows it as plain text.
  const std::string& own = axis.latex[index];
  const bool has_bracket = !full_bracket.empty() && own.ends_with(" " + full_bracket);
  label.latex =
      users_latex(own.substr(0, own.size() - (has_bracket ? full_bracket.size() + 1 : 0)));
  if (has_bracket && !bracket.empty()) label.latex += " " + latex_escaped(bracket);
  return label;
}

Spelled spelled_case(const CaseResults& results) {
  if (results.latex.empty()) return Spelled::plain(results.name);
  return {results.name, users_latex(results.latex)};
}

Spelled spelled_name(const std::string& name) {
  static const std::vector<std::pair<std::string, std::string>> phrases{
      {"p_omega_c", "$P(\\Omega^c)$"},
      {"p_error", "error probability"},
      {"log10", "$\\log_{10}$"},
      {"ci_low", "lower limit"},
      {"ci_high", "upper limit"},
      {"abs", "absolute"},
      {"rmse", "RMSE"},
      {"mse", "MSE"},
      {"mae", "MAE"},
      {"posterior_sd", "posterior SD"},
      {"sd", "SD"},
      {"se", "SE"}};
  std::vector<std::string> words;
  for (std::string rest = join(split(name, "."), "_") + "_"; !rest.empty();) {
    const auto phrase = std::ranges::find_if(
        phrases, [&](const auto& own) { return rest.starts_with(own.first + "_"); });
    const bool is_known = phrase != phrases.end();
    const std::string word = is_known ? phrase->first : rest.substr(0, rest.find('_'));
    words.push_back(is_known ? phrase->second : latex_word(word));
    rest.erase(0, word.size() + 1);
  }
  return {name, join(words, " ")};
}

}  // namespace entrosim
