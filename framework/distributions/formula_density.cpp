#include <fmt/format.h>

#include <array>
#include <cfenv>
#include <cmath>
#include <numeric>

#include "core/lazy.hpp"
#include "distributions/formula_knots.hpp"
#include "distributions/inverse_cdf.hpp"
#include "distributions/numerical.hpp"
#include "geometry/partition.hpp"

namespace entrosim {
namespace {

class FormulaDensity final : public Distribution {
 public:
  FormulaDensity(const std::string& text, Interval support)
      : Distribution({support}), shape_(text, "x") {
    FormulaKnots found = find_formula_knots(text, shape_, support);
    knots_ = std::move(found.knots);
    const double error = found.unresolved + weigh_pieces();
    total_ = sum_of(masses_);
    if (total_ == 0)
      throw ValueError("the density is zero on its whole support; check the formula and 'support'");
    // A tail that the last piece has not finished off is too heavy.
    const double tails = (std::isinf(support.low) ? masses_.front() : 0) +
                         (std::isinf(support.high) ? masses_.back() : 0);
    if (!std::isnormal(total_) || !(error + 100 * tails <= 1e-9 * total_)) {
      throw ValueError(
          "the density is not integrable, or not to 9 digits; give a bounded 'support', "
          "widen any spike, and put any pole at x = 0");
    }
  }

  double density(Point x) const override {
    return Interval{knots_.front(), knots_.back()}.holds(x[0]) ? height(x[0]) / total_ : 0;
  }
  std::vector<double> knots(Point /*earlier*/) const override { return knots_; }

  double mass(BoxView box) const override {
    const Interval span = box[0].within({knots_.front(), knots_.back()});
    if (span.empty()) return 0;
    long double sum = 0;
    for (std::size_t i = locate_on_axis(knots_, span.low); knots_[i] < span.high; ++i) {
      const Interval piece{knots_[i], knots_[i + 1]};
      const Interval part = piece.within(span);
      sum += part == piece
                 ? masses_[i]
                 : integrate([&](double x) { return height(x); }, std::array{part.low, part.high})
                       .value;
    }
    return static_cast<double>(sum / total_);
  }

  /// A zero that comes from underflow, as in exp(−x²) at 40, is no gap.
  bool charges(BoxView box) const override {
    const Interval span = box[0].within(support()[0]);
    if (span.empty()) return false;
    if (mass(box) > 0 || std::isinf(span.width())) return mass(box) > 0;
    std::feclearexcept(FE_ALL_EXCEPT);
    static_cast<void>(shape_(std::midpoint(span.low, span.high)));
    return std::fetestexcept(FE_UNDERFLOW | FE_OVERFLOW) != 0;
  }

  /// A zero of the formula, such as sin(πx) at 1, comes out as mere rounding.
  double least_density(BoxView box) const override {
    const double least = search_least_density(*this, box);
    return least * box[0].width() < 1e-13 ? 0 : least;
  }

  void sample(RandomEngine& engine, std::span<double> points) const override {
    const InverseCdf& quantile = quantile_.get([&] { return InverseCdf(*this); });
    for (double& x : points) x = quantile(engine.uniform());
  }

 private:
  [[nodiscard]] double height(double x) const { return std::max(shape_(x), 0.0); }

  /// Integrates each piece to its own relative accuracy, and returns the summed error.
  double weigh_pieces() {
    Minimum lowest{0, 0};
    double highest = 0;
    const auto watched = [&](double x) {
      const double y = shape_(x);
      if (std::isnan(y)) {
        throw ValueError(fmt::format(
            "the density is undefined at x = {:.6g}; mend the formula, or narrow 'support'", x));
      }
      if (y < lowest.value) lowest = {x, y};
      highest = std::max(highest, y);
      return std::max(y, 0.0);
    };
    double error = 0;
    for (std::size_t i = 1; i < knots_.size(); ++i) {
      const Integral piece = integrate(watched, std::span(knots_).subspan(i - 1, 2));
      masses_.push_back(piece.value);
      error += piece.error;
    }
    const double typical = std::min(highest, sum_of(masses_) / std::min(1.0, support()[0].width()));
    if (lowest.value < -1e-13 * typical) {
      throw ValueError(fmt::format(
          "the density is {:.3g} at x = {:.6g}; make it non-negative, or narrow 'support'",
          lowest.value, lowest.at));
    }
    return error;
  }

  Formula shape_;
  std::vector<double> knots_;
  std::vector<double> masses_;  // between the knots, not normalised
  double total_;
  Lazy<InverseCdf> quantile_;
};

Law make_formula_density(Arguments& arguments) {
  const Node& pdf = arguments.node("pdf");
  const Interval support = read_box(arguments.node("support"), 1, Allowed::with_infinities())[0];
  Law law = pdf.locate([&] { return std::make_shared<FormulaDensity>(pdf.word(), support); });
  std::string compact = pdf.text;
  std::erase_if(compact, [](char c) { return c == ' ' || c == '\n' || c == '\t'; });
  arguments.remember("pdf", compact);
  arguments.remember("support", list_text(std::array{support.low, support.high}));
  return law;
}

const Registry<Family>::Add formula_family(
    {{"formula",
      "a density of your own, normalised for you",
      {{"pdf", "", "a formula in x, such as \"1 + sin(6*x)^2\""},
       {"support", "", "[a, b]; the ends may be -inf and inf"}}},
     make_formula_density});

}  // namespace
}  // namespace entrosim
