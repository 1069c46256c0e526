#include <numeric>
#include <ranges>

#include "core/kept.hpp"
#include "core/remembered.hpp"
#include "estimators/from_cells.hpp"

namespace entrosim {

namespace {

constexpr Account plugin_divergence_account{
    .formula =
        R"(Both samples are counted in the same cells. With p and q the shares of P's and of Q's
sample in a cell, the estimate is

    Σ p ln(p/q)                         at order 1,
    ln(Σ p^α q^(1 − α)) / (α − 1)       at another order α.)",
    .source =
        R"(Kullback and Leibler, "On Information and Sufficiency", 1951. Rényi, "On Measures of
Entropy and Information", 1961.)",
    .assumes =
        R"(Independent draws, and samples large enough that Q's shows every cell that P's does.)",
    .fails =
        R"(From order 1 on it is infinite if a cell is seen under P alone, which a study counts as a
failure. Otherwise it is too high, by about (D − 1)/2 times the sum of the reciprocals of the two
sample sizes when P = Q. Bins lose information, so on densities it tends to less than the truth.)"};

constexpr Account dirichlet_divergence_account{
    .formula =
        R"(Both samples are counted in the same D cells, and a is added to every count, also where
it is 0. With p and q the shares of a cell that result for P and for Q, the estimate is

    Σ p ln(p/q).

D is the product of the numbers of bins or labels of the axes.)",
    .source =
        R"(Krichevsky and Trofimov, "The Performance of Universal Encoding", 1981, for a = 1/2.)",
    .assumes = R"(Independent draws, and an alphabet that is known.)",
    .fails =
        R"(It is always finite. Where cells are rare under Q its value is set by a, and where aD is
not small beside both sample sizes it shrinks towards 0.)"};

constexpr Account jensen_shannon_account{
    .formula =
        R"(Both samples are counted in the same cells. With p and q the shares of P's and of Q's
sample in a cell, and r = (p + q)/2, the estimate is

    ½ Σ p ln(p/r) + ½ Σ q ln(q/r).

It is symmetric, and lies between 0 and ln 2. SciPy's `jensenshannon` is its square root.)",
    .source = R"(Lin, "Divergence Measures Based on the Shannon Entropy", 1991.)",
    .assumes = R"(Independent draws, and many more of them than cells.)",
    .fails =
        R"(It is too high, by about (D − 1)/8 times the sum of the reciprocals of the two sample
sizes when P = Q. Bins lose information, so on densities it tends to less than the truth.)"};

const Registry<DivergenceMethod>::Add plugin_divergence_method(
    {{"plugin",
      "the divergence of the relative frequencies",
      {{"order", "1", "Renyi's order, above 0; 1 is Kullback and Leibler's divergence"}},
      "",
      plugin_divergence_account},
     [](Arguments& arguments, const Question& /*question*/) {
       return std::make_shared<CountDivergence>(
           Divergence{.order = arguments.number("order", positive)});
     }});

const Registry<DivergenceMethod>::Add dirichlet_divergence_method(
    {{"dirichlet",
      "the plug-in after adding a to every count of both samples",
      {{"a", "1/2", "the pseudocount"}},
      "",
      dirichlet_divergence_account},
     [](Arguments& arguments, const Question& /*question*/) {
       return std::make_shared<CountDivergence>(Divergence{}, arguments.number("a"));
     }});

const Registry<DivergenceMethod>::Add jensen_shannon_method(
    {{"jensen_shannon",
      "the mean divergence of the two frequencies from their average",
      {},
      "",
      jensen_shannon_account},
     [](Arguments& /*arguments*/, const Question& /*question*/) {
       return std::make_shared<CountDivergence>(Divergence{Divergence::Kind::jensen_shannon});
     }});

/// How often a cell occurs in each sample.
struct CellCounts {
  std::int64_t p = 0, q = 0;
};

/// From two tables with the count of every cell.
auto paired(std::span<const std::uint32_t> p, const std::uint32_t* q) {
  return std::views::iota(std::size_t{0}, p.size()) |
         std::views::transform([=](std::size_t j) { return CellCounts{p[j], q[j]}; });
}

/// Counts two ascending samples by bisection. Returns false, having done nothing, unless the bins
/// cover them and are few enough for that to pay.
bool count_ascending(std::span<const double> edges, Point p, Point q,
                     std::vector<CellCounts>& cells) {
  constexpr std::size_t least_points_an_edge = 64;
  for (const Point x : {p, q}) {
    if (edges.empty() || x.size() < least_points_an_edge * edges.size() ||
        x.front() < edges.front() || x.back() > edges.back())
      return false;
  }
  const auto take_below = [](Point& x, double edge) {
    const std::ptrdiff_t below = std::ranges::lower_bound(x, edge) - x.begin();
    x = x.subspan(static_cast<std::size_t>(below));
    return below;
  };
  cells.clear();
  for (const double edge : edges.subspan(1, edges.size() - 2))
    cells.push_back({take_below(p, edge), take_below(q, edge)});
  cells.push_back({std::ssize(p), std::ssize(q)});
  return true;
}

double logarithm(double x) { return std::log(x); }
/// For a ratio of the samples' sizes, which recurs.
double log_of_ratio(double x) {
  return remembered([](double own) { return std::log(own); }, x);
}

/// ln(k + a), for small k.
std::vector<double> logs_after_adding(double a) {
  std::vector<double> logs(looked_up_counts);
  for (std::size_t k = 0; k < logs.size(); ++k) logs[k] = std::log(as_real(k) + a);
  return logs;
}

double kullback_leibler(const auto& cells, double n, double m) {
  const Tabulated<logarithm> log;
  double sum = 0;
  for (const auto [p, q] : cells) {
    if (q == 0 && p > 0) return infinity;
    sum += as_real(p) * (log(p) - log(q));
  }
  return sum / n + log_of_ratio(m / n);
}

// A cell that neither sample shows adds a·ln(a/a) = 0 to the sum.
double smoothed_kullback_leibler(const auto& cells, double n, double m, double a, double alphabet) {
  const std::span<const double> logs = kept<logs_after_adding>(a);
  const auto log = [=](std::int64_t k) {
    return k < std::ssize(logs) ? logs.begin()[k] : std::log(as_real(k) + a);
  };
  double sum = 0;
  for (const auto [p, q] : cells) sum += (as_real(p) + a) * (log(p) - log(q));
  return sum / (n + a * alphabet) + std::log1p((m - n) / (n + a * alphabet));
}

// ln Σ p·(p/q)^(α − 1), with the largest power taken out. Near α = 1 the sum is near 1, so its
// excess is summed.
double renyi_of_cells(const auto& cells, double n, double m, double order) {
  const Tabulated<logarithm> log;
  const auto exponent = [&](CellCounts cell) {
    return (order - 1) * (cell.q == 0 ? infinity : log(cell.p) - log(cell.q));
  };
  double top = -infinity;
  for (const CellCounts cell : cells) top = cell.p > 0 ? std::max(top, exponent(cell)) : top;
  if (std::isinf(top)) return infinity;
  const bool is_near_1 = std::abs(order - 1) < 0.01;
  double sum = 0;
  for (const CellCounts cell : cells) {
    if (cell.p == 0) continue;
    sum += as_real(cell.p) *
           (is_near_1 ? std::expm1(exponent(cell) - top) : std::exp(exponent(cell) - top));
  }
  return (top + (is_near_1 ? std::log1p(sum / n) : std::log(sum / n))) / (order - 1) +
         log_of_ratio(m / n);
}

double jensen_shannon_of_cells(const auto& cells, double n, double m) {
  const Tabulated<x_log_x> term;
  double of_p = 0, of_q = 0, of_sum = 0;
  for (const auto [p, q] : cells) {
    of_p += term(p);
    of_q += term(q);
    of_sum += n == m ? term(p + q) : x_log_x(as_real(p) + as_real(q) * (n / m));
  }
  return (of_p / n + of_q / m - of_sum / n + log_of_ratio(4 * n / m)) / 2;
}

}  // namespace

struct CountDivergence::Tables {
  void take_axes(std::size_t dimension) {
    axes.resize(dimension);
    std::iota(axes.begin(), axes.end(), 0);
  }
  /// P's points, and then Q's.
  PointSet pool(const PointSet& p, const PointSet& q) {
    take_axes(p.dimension);
    pooled.assign(p.coordinates.begin(), p.coordinates.end());
    pooled.insert(pooled.end(), q.coordinates.begin(), q.coordinates.end());
    return {pooled, p.dimension};
  }

  void cut(const BinsByAxis& bins, const SampleGroup& samples, Binning::Workspace& work) const {
    work.start(samples);
    for (const std::size_t axis : axes) bins[axis]->cut(samples, axis, work);
  }

  std::vector<double> pooled;
  AxisBlocks::Axes axes;
  CellTable table;
  std::vector<Occupied> rows;
  std::vector<CellCounts> cells;
  Binning::Workspace of_p, of_q;
  std::vector<std::uint32_t> counts_of_p;
};

CountDivergence::CountDivergence(Divergence divergence, double added, BinsByAxis bins)
    : DivergenceEstimator(divergence),
      added(checked("a", added, Allowed::at_least(0))),
      bins_(std::move(bins)) {
  checked("order", divergence.order, positive);
  if (divergence.kind == Divergence::Kind::henze_penrose ||
      (added > 0 && (divergence.kind != Divergence::Kind::renyi || divergence.order != 1)))
    throw ValueError("that divergence is not estimated from counts in this way");
}

Buffers CountDivergence::buffers(std::size_t dimension) const {
  return {{"cells", 100 + 12 * as_real(dimension)}};
}

double CountDivergence::of_rows(Tables& tables, CellTable::Rows rows, std::size_t of_p) const {
  const std::span<const std::uint64_t> cell_of = tables.table.number(tables.axes, rows);
  std::vector<CellCounts>& cells = tables.cells;
  cells.assign(tables.table.seen(), {});
  for (std::size_t i = 0; i < of_p; ++i) cells[cell_of[i]].p += rows[i].count;
  for (std::size_t i = of_p; i < rows.size(); ++i) cells[cell_of[i]].q += rows[i].count;
  return of_cells(tables);
}

double CountDivergence::of_cells(const Tables& tables) const {
  CellCounts total;
  for (const auto [p, q] : tables.cells) total = {total.p + p, total.q + q};
  return of_cells(tables.cells, as_real(total.p), as_real(total.q),
                  tables.table.cells(tables.axes));
}

template <class CellList>
double CountDivergence::of_cells(const CellList& cells, double n, double m, double alphabet) const {
  const double value = divergence.kind == Divergence::Kind::jensen_shannon
                           ? jensen_shannon_of_cells(cells, n, m)
                       : added > 0 ? smoothed_kullback_leibler(cells, n, m, added, alphabet)
                       : divergence.order == 1 ? kullback_leibler(cells, n, m)
                                               : renyi_of_cells(cells, n, m, divergence.order);
  return std::max(value, 0.0);  // no divergence of two frequencies is less, but for rounding
}

bool CountDivergence::apply_to_each(const SampleGroup& p, const SampleGroup& q,
                                    std::span<double> estimates) const try {
  thread_local Tables tables;
  tables.take_axes(p.points.dimension);
  if (!may_tabulate(bins_, tables.axes, std::min(p.n(), q.n())) ||
      std::ranges::any_of(bins_, &Binning::depends_on_sample))
    return false;
  tables.cut(bins_, p, tables.of_p);
  tables.cut(bins_, q, tables.of_q);
  const auto of_p = tables.of_p.cells.tabulate(p), of_q = tables.of_q.cells.tabulate(q);
  if (of_p.empty() || of_q.empty()) return false;
  const double n = as_real(p.n()), m = as_real(q.n());
  for (std::size_t r = 0, size = tables.of_p.cells.size(); r < p.count; ++r)
    estimates[r] =
        of_cells(paired(of_p.subspan(r * size, size), &of_q[r * size]), n, m, as_real(size));
  return true;
} catch (const ValueError&) {  // which `estimate` pins on a single sample
  return false;
}

double CountDivergence::estimate(Sample& p, Sample& q) const {
  const SampleGroup first{p.points_in_any_order()}, second{q.points_in_any_order()};
  thread_local Tables tables;
  if (p.is_born_sorted() && q.is_born_sorted() && !bins_.empty() && bins_[0] &&
      count_ascending(bins_[0]->axis(0).edges, first.points.coordinates, second.points.coordinates,
                      tables.cells))
    return of_cells(tables.cells, p.n(), q.n(), as_real(tables.cells.size()));
  if (double value = missing; apply_to_each(first, second, {&value, 1})) return value;
  const PointSet pooled = tables.pool(first.points, second.points);
  if (may_tabulate(bins_, tables.axes, pooled.size())) {  // bins that follow the pooled sample
    tables.cut(bins_, {pooled}, tables.of_p);
    Cells& cells = tables.of_p.cells;
    const std::span<const std::uint32_t> table = cells.tabulate(first);
    tables.counts_of_p.assign(table.begin(), table.end());
    if (!table.empty())
      return of_cells(paired(tables.counts_of_p, cells.tabulate(second, p.size()).data()), p.n(),
                      q.n(), as_real(cells.size()));
  }
  tables.table.assign(pooled, tables.axes, bins_);
  return of_rows(tables, tables.table.all_rows(), p.size());
}

FromCells::OfAtoms CountDivergence::of_atoms(const PointSet& p, const PointSet& q) const {
  Tables tables;
  const PointSet pooled = tables.pool(p, q);
  tables.table.assign_atoms(pooled, tables.axes, bins_);
  const std::span<const std::uint64_t> numbers =
      tables.table.number(tables.axes, tables.table.all_rows());
  std::vector<std::uint32_t> cell_of(numbers.begin(), numbers.end());
  const std::size_t size = tables.table.seen();
  return [this, size, own = std::move(tables), cell_of = std::move(cell_of),
          first_of_q = static_cast<std::uint32_t>(p.size())](CellTable::Rows of_p,
                                                             CellTable::Rows of_q) mutable {
    if (size <= CellTable::cells_for_a_row * (of_p.size() + of_q.size())) {
      own.cells.assign(size, {});
      for (const auto [atom, count] : of_p) own.cells[cell_of[atom]].p += count;
      for (const auto [atom, count] : of_q) own.cells[cell_of[first_of_q + atom]].q += count;
      return of_cells(own);
    }
    own.rows.assign(of_p.begin(), of_p.end());
    for (const auto [atom, count] : of_q) own.rows.push_back({first_of_q + atom, count});
    return of_rows(own, own.rows, of_p.size());
  };
}

Estimator::Shuffled CountDivergence::shuffled(Observation& observation) const {
  Tables tables;
  const PointSet pooled = tables.pool(observation.sample().points(), observation.second().points());
  tables.table.assign(pooled, tables.axes, bins_);
  tables.rows.resize(pooled.size());
  return [this, own = std::move(tables),
          n = observation.sample().size()](std::span<const std::uint32_t> order) mutable {
    std::ranges::transform(order, own.rows.begin(),
                           [](std::uint32_t row) { return Occupied{row, 1}; });
    return of_rows(own, own.rows, n);
  };
}

}  // namespace entrosim
