#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

#include "core/numbers.hpp"
#include "statistics/calculus.hpp"

namespace entrosim {
namespace {

/// Distances run from 2⁻⁹⁹⁶ to 2⁹⁹⁶, and stay 2⁸ doubles clear of a knot.
constexpr int farthest_octave = 996;
constexpr int nearest_octave_below_knot = 44;

/// The place of the first Gauss–Kronrod node in a piece. A rule is blind to what lies before it.
constexpr double first_node = 0.002;

/// A stretch of x or, if `side` is ±1, of t with x = origin + side·exp(t).
struct Segment {
  double from;
  double to;
  double origin = 0;
  double side = 0;
  double log_length = std::log(std::abs(to - from));
};

/// All segments end to end, segment i on [i, i + 1], so that one adaptive rule serves them all.
class Path {
 public:
  explicit Path(const WeightedFunction& g) : g_(&g) {}

  void add_piece(double a, double b) {
    const double width = b - a;
    const double from = approach(a, 1, width) ? a + width / 4 : a;
    const double to = approach(b, -1, width) ? b - width / 4 : b;
    segments_.push_back({from, to});
  }

  void add_tail(double knot, double side, double scale) {
    const auto [a, b] = std::minmax({knot, knot + side * scale});
    add_piece(a, b);
    add_logarithmic(knot, side, scale, std::max(farthest_octave, std::ilogb(scale) + 12));
  }

  Integral integral(double tolerance) const {
    std::vector<double> joints(segments_.size() + 1);
    std::iota(joints.begin(), joints.end(), 0);
    const Integral found = integrate([&](double u) { return at(u); }, joints, tolerance);
    return {found.value + beyond_.value, found.error + beyond_.error};
  }

 private:
  double at(double u) const {
    const std::size_t index = std::min(static_cast<std::size_t>(u), segments_.size() - 1);
    const Segment& own = segments_[index];
    const double place = own.from + (own.to - own.from) * (u - as_real(index));
    if (own.side != 0) return in_logarithm(own.origin, own.side, std::exp(place), own.log_length);
    // An end may be a pole.
    const double inside = place <= own.from ? std::nextafter(own.from, own.to)
                          : place >= own.to ? std::nextafter(own.to, own.from)
                                            : place;
    return (*g_)(inside, own.log_length);
  }

  /// The integrand in t. It takes the distance as rounded, which keeps it smooth near a pole.
  double in_logarithm(double origin, double side, double distance, double log_weight = 0) const {
    const double x = origin + side * distance;
    return (*g_)(x, std::log(std::abs(x - origin)) + log_weight);
  }

  /// Takes the quarter of a piece next to `end` in the logarithm, if g is steep there.
  bool approach(double end, double side, double width) {
    const int octave =
        end == 0 ? -farthest_octave
                 : std::max(std::ilogb(end) - nearest_octave_below_knot, -farthest_octave);
    if (std::ilogb(width) <= octave + 12) {
      allow_for_pole(end, std::nextafter(end, side * infinity) - end);
      return false;
    }
    const double at_end = std::abs((*g_)(end + side * std::ldexp(1.0, octave), std::log(width)));
    const double at_node = std::abs((*g_)(end + side * first_node * width, std::log(width)));
    if (at_end <= 2 * at_node && at_node <= 2 * at_end && at_end < infinity) return false;
    add_logarithmic(end, side, width / 4, octave);
    return true;
  }

  /// In a piece of few doubles, a pole x^(−e) hides e/(1 − e) times g·gap before the first of them.
  void allow_for_pole(double end, double gap) {
    const double first = std::abs((*g_)(end + gap, std::log(std::abs(gap))));
    const double second = std::abs((*g_)(end + 2 * gap, std::log(std::abs(gap))));
    const double exponent = std::min(std::log2(first / second), 0.99);
    if (exponent > 0) beyond_.error += first * exponent / (1 - exponent);
  }

  /// From the distance `start` to 2^`octave`, in segments of doubling length, and then beyond.
  void add_logarithmic(double origin, double side, double start, int octave) {
    const double first = std::log(start);
    const double last = octave * std::numbers::ln2;
    const auto height = [&](double t) { return std::abs(in_logarithm(origin, side, std::exp(t))); };
    double before = height(first);
    double highest = before;
    for (double from = first, reach = 1; from != last; reach *= 2) {
      const double to =
          reach < std::abs(last - first) ? first + std::copysign(reach, last - first) : last;
      const double after = height(to);
      highest = std::max(highest, after);
      if (!(std::max(before, after) <= 1e-30 * highest) || highest == infinity)
        segments_.push_back({from, to, origin, side});
      from = to;
      before = after;
    }
    const int stride = std::abs(last - first) > 200 ? 32 : 4;
    extrapolate(origin, side, octave, last > first ? -stride : stride);
  }

  // If the integrand w falls at the rate c in t, what remains is (w/c)·(1 − q) with q = c′/c², and
  // the next terms are a fraction of q while that is small.
  void extrapolate(double origin, double side, int octave, int stride) {
    const auto height = [&](int strides) {
      return in_logarithm(origin, side, std::ldexp(1.0, octave + strides * stride));
    };
    const double last = height(0);
    if (std::abs(last) < 1e-290) return;
    const double length = std::abs(stride) * std::numbers::ln2;
    const double outer = std::log(height(1) / last) / length;
    const double change = (outer - std::log(height(2) / height(1)) / length) / length;
    const double rate = outer + change * length / 2;
    const double q = change / square(rate);
    if (!(rate > 1e-9 && std::isfinite(q))) {
      beyond_.error = infinity;
      return;
    }
    beyond_.value += last / rate * (1 - std::clamp(q, -0.5, 0.5));
    beyond_.error += std::abs(last / rate * q) * (0.3 + 30 * std::abs(q));
  }

  const WeightedFunction* g_;
  std::vector<Segment> segments_;
  Integral beyond_;  // the reach of doubles
};

}  // namespace

Integral integrate_improper(const WeightedFunction& g, std::span<const double> knots,
                            double tolerance) {
  Path path(g);
  for_each_piece(knots, std::bind_front(&Path::add_piece, &path),
                 std::bind_front(&Path::add_tail, &path));
  return path.integral(tolerance);
}

}  // namespace entrosim
