#include "wilks/families.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/eigen.hpp"
#include "scoring/type_draws.hpp"

namespace entrosim::wilks {
namespace {

/// An orthonormal basis of the statistics, centred over the possible symbols. A row has a value for
/// each symbol, and then its coefficient of each statistic.
Matrix orthonormal(const Matrix& statistics, std::span<const double> base) {
  if (statistics.empty()) return {};
  using Long = Eigen::Matrix<long double, Eigen::Dynamic, Eigen::Dynamic>;
  const Long possible = (as_vector(base).array() > 0).cast<long double>();
  Long values = possible.asDiagonal() * as_matrix(statistics).transpose().cast<long double>();
  const Long scales = values.colwise().norm().cwiseMax(1e-4000L).cwiseInverse().asDiagonal();
  values = (values - possible * values.colwise().sum() / possible.sum()) * scales;
  const Eigen::ColPivHouseholderQR<Long> qr(values);
  const Eigen::Index rank = (qr.matrixQR().diagonal().array().abs() > 1e-10L).count();
  // values·P = Q·R, so the basis is values·P·R⁻¹.
  Long weights = Long::Identity(values.cols(), rank);
  qr.matrixQR()
      .topLeftCorner(rank, rank)
      .triangularView<Eigen::Upper>()
      .solveInPlace(weights.topRows(rank));
  weights = qr.colsPermutation() * weights;
  Long both(values.rows() + values.cols(), rank);
  both << values * weights, scales * weights;
  Matrix rows;
  for (const auto& column : both.colwise()) rows.emplace_back(column.begin(), column.end());
  return rows;
}

Matrix read_statistics(const Node& list, const Distribution& law) {
  Matrix statistics;
  for (const Node& item : list.items()) statistics.push_back(read_statistic(item, law));
  if (statistics.size() > 64) list.fail("there are more than 64 statistics; use fewer");
  return statistics;
}

/// The laws on a table whose rows and columns are independent. Its statistics are the indicators of
/// all rows and columns but the first of each.
ExponentialFamily independence(const Node& node, std::size_t rows, std::span<const double> law) {
  const std::size_t columns = law.size() / rows;
  Matrix statistics(rows + columns - 2, std::vector<double>(law.size()));
  std::vector<double> margins(rows + columns);
  for (std::size_t x = 0; x < law.size(); ++x) {
    if (x / columns > 0) statistics[x / columns - 1][x] = 1;
    if (x % columns > 0) statistics[rows - 2 + x % columns][x] = 1;
    margins[x / columns] += law[x];
    margins[rows + x % columns] += law[x];
  }
  for (std::size_t x = 0; x < law.size(); ++x) {
    if (std::abs(law[x] - margins[x / columns] * margins[rows + x % columns]) <= 1e-12) continue;
    node.fail(
        "a test's size is taken under its hypothesis, but this law's rows and columns are not "
        "independent; give a product of margins, row by row");
  }
  return {law, std::move(statistics), rows};
}

}  // namespace

ExponentialFamily ExponentialFamily::full(std::span<const double> base) {
  ExponentialFamily family(base, {});
  family.is_full_ = true;
  family.dimension_ = base.size() - static_cast<std::size_t>(std::ranges::count(base, 0.0)) - 1;
  return family;
}

ExponentialFamily::ExponentialFamily(std::span<const double> base, Matrix statistics,
                                     std::size_t table_rows)
    : base_(base),
      statistics_(std::move(statistics)),
      basis_(orthonormal(statistics_, base)),
      table_rows_(table_rows),
      dimension_(basis_.size()) {}

bool ExponentialFamily::contains(const ExponentialFamily& other) const {
  Matrix both = statistics_;
  both.insert(both.end(), other.statistics_.begin(), other.statistics_.end());
  return is_full_ || orthonormal(both, base_).size() == dimension_;
}

std::string ExponentialFamily::identity() const {
  return is_full_              ? "full"
         : statistics_.empty() ? "simple"
                               : join(mapped(statistics_, list_text), " ");
}

double ExponentialFamily::operations() const {
  const double symbols = as_real(base_.size());
  return statistics_.empty() ? 50 + 15 * symbols
                             : 2000 + symbols * (200 + 5 * square(as_real(statistics_.size())));
}

// Plain Newton steps on Λ(θ) − θ·means, from θ = 0. The Hessian is the covariance of the basis.
std::optional<Projection> ExponentialFamily::fit_by_newton(std::span<const double> means) const {
  constexpr int most_steps = 12;           // towards a boundary the steps never shrink
  constexpr double longest_step = 2;       // in the logarithm of any symbol's probability
  constexpr double last_step = 1e-7;       // which leaves an error of its square
  constexpr double least_variance = 1e-7;  // below this, rounding would steer the step
  const std::size_t size = basis_.size();
  const std::size_t symbols = base_.size();
  Projection found{
      Projection::Kind::interior, {base_.begin(), base_.end()}, std::vector<double>(size), 0};
  std::vector<double> room(size * (size + 2) + symbols);
  const std::span<double> centre = std::span(room).first(size),
                          step = std::span(room).subspan(size, size);
  const std::span<double> change = std::span(room).last(symbols);
  const auto covariance = [&](std::size_t a, std::size_t b) -> double& {
    return room[(a + 2) * size + b];
  };
  for (int iteration = 0; iteration < most_steps; ++iteration) {
    for (std::size_t a = 0; a < size; ++a) {
      centre[a] = dot(found.law, std::span(basis_[a]).first(symbols));
      step[a] = means[a] - centre[a];
      for (std::size_t x = 0; x < symbols; ++x)
        change[x] = found.law[x] * (basis_[a][x] - centre[a]);
      for (std::size_t b = 0; b <= a; ++b)
        covariance(b, a) = dot(change, std::span(basis_[b]).first(symbols));
    }
    for (std::size_t a = 0; a < size; ++a) {  // Gauss's elimination, on the upper triangle
      if (!(covariance(a, a) > least_variance)) return std::nullopt;
      for (std::size_t b = a + 1; b < size; ++b) {
        const double factor = covariance(a, b) / covariance(a, a);
        for (std::size_t c = b; c < size; ++c) covariance(b, c) -= factor * covariance(a, c);
        step[b] -= factor * step[a];
      }
    }
    std::ranges::fill(change, 0);
    for (std::size_t a = size; a-- > 0;) {
      for (std::size_t b = a + 1; b < size; ++b) step[a] -= covariance(a, b) * step[b];
      step[a] /= covariance(a, a);
      for (std::size_t x = 0; x < symbols; ++x) change[x] += step[a] * (basis_[a][x] - centre[a]);
    }
    const double reach = std::abs(std::ranges::max(change, {}, square));
    const double length = reach > longest_step ? longest_step / reach : 1;
    for (std::size_t a = 0; a < size; ++a) found.theta[a] += length * step[a];
    double total = 0;
    for (std::size_t x = 0; x < symbols; ++x) total += found.law[x] *= std::exp(length * change[x]);
    for (const double scale = 1 / total; double& p : found.law) p *= scale;
    if (reach < last_step) return found;
  }
  return std::nullopt;
}

void ExponentialFamily::expect(std::span<const double> counts, double n,
                               std::span<double> expected) const {
  if (table_rows_ == 0) {
    std::ranges::transform(fit(counts, n).law, expected.begin(), [n](double p) { return n * p; });
    return;
  }
  // The product of the margins. The first row holds the columns' shares until it is the last left.
  const std::size_t columns = counts.size() / table_rows_;
  for (std::size_t c = 0; c < columns; ++c) {
    double total = 0;
    for (std::size_t x = c; x < counts.size(); x += columns) total += counts[x];
    expected[c] = total / n;
  }
  for (std::size_t r = table_rows_; r-- > 0;) {
    const std::span<const double> row = counts.subspan(r * columns, columns);
    const double total = std::reduce(row.begin(), row.end());
    for (std::size_t c = 0; c < columns; ++c) expected[r * columns + c] = total * expected[c];
  }
}

Projection ExponentialFamily::fit(std::span<const double> counts, double n) const {
  if (!statistics_.empty()) {
    const auto values = [&](std::size_t k) { return std::span(basis_[k]).first(counts.size()); };
    std::vector<double> means(basis_.size());
    for (std::size_t k = 0; k < means.size(); ++k) means[k] = dot(counts, values(k)) / n;
    std::optional<Projection> quick = fit_by_newton(means);
    std::vector<Constraint> moments;
    for (std::size_t k = 0; k < means.size() && !quick; ++k)
      moments.push_back({{values(k).begin(), values(k).end()}, means[k], true});
    Projection found = quick ? std::move(*quick) : i_projection(base_, moments);
    std::vector<double> theta(statistics_.size());
    for (std::size_t k = 0; k < found.theta.size(); ++k) {
      for (std::size_t j = 0; j < theta.size(); ++j)
        theta[j] += found.theta[k] * basis_[k][counts.size() + j];
    }
    found.theta = std::move(theta);
    return found;
  }
  Projection found{Projection::Kind::interior, {base_.begin(), base_.end()}, {}, 0};
  if (!is_full_) return found;
  std::ranges::transform(counts, found.law.begin(), [n](double k) { return k / n; });
  return found;
}

ExponentialFamily read_model(const Node& node, const Distribution& law) {
  if (node.is_scalar() && node.text == "full")
    return ExponentialFamily::full(law.atoms()->probabilities);
  if (!node.find("statistics") || node.children.size() != 1)
    node.fail("a model is full, or a list of statistics; write it like {statistics: [x, x^2]}");
  ExponentialFamily family(law.atoms()->probabilities,
                           read_statistics(*node.find("statistics"), law));
  if (!family.identifiable())
    node.fail(
        "one of these statistics is a linear function of the others, so theta is not identifiable; "
        "remove it");
  return family;
}

ExponentialFamily read_hypothesis(const Node& node, const Distribution& law) {
  const std::span<const double> base = law.atoms()->probabilities;
  if (node.is_scalar() &&
      read_choice(node, std::vector<std::string>{"simple", "independence"}) == "simple")
    return {base, {}};
  if (node.is_scalar()) {
    if (base.size() != 4)
      node.fail("the table's shape is unknown; write {independence: [rows, columns]}");
    return independence(node, 2, base);
  }
  if (!node.is_map() || node.children.size() != 1)
    node.fail(
        "a hypothesis is simple, {independence: [rows, columns]} or {statistics: [...]}; give one");
  node.allow_only(std::vector<std::string>{"independence", "statistics"}, "the hypothesis");
  const Node& given = node.children[0];
  if (given.key == "statistics") return {base, read_statistics(given, law)};
  const std::int64_t rows = read_integer(given.items().front(), 2, 32);
  if (given.children.size() != 2 ||
      rows * read_integer(given.children[1], 2, 32) != std::ssize(base)) {
    given.fail(fmt::format(
        "the table must hold the law's {} symbols; give [rows, columns] with that product",
        base.size()));
  }
  return independence(node, static_cast<std::size_t>(rows), base);
}

}  // namespace entrosim::wilks
