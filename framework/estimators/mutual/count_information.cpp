#include "estimators/from_cells.hpp"

namespace entrosim {

namespace {

/// From H(X, Z) + H(Y, Z) and H(Z) + H(X, Y, Z). Where they cancel exactly, what is left is their
/// rounding, of either sign.
double information_from(double apart, double together) {
  return std::abs(apart - together) <= 0x1p-49 * (std::abs(apart) + 1) ? 0 : apart - together;
}

/// A number of cells for each of X, (X, Z) and (X, Z, Y).
template <class Number>
using Nested = std::array<Number, 3>;

/// From the count of every cell, by y, then z, then x. The table may have more cells than the
/// alphabets do, which stay empty.
template <class Count>
double of_table(const CountEstimator& formula, bool has_given, const Count* table,
                Nested<std::size_t> sizes, Nested<double> alphabets, double n) {
  const auto [of_x, of_xz, of_all] = sizes;
  const std::size_t of_z = of_xz / of_x, of_yz = of_all / of_x;
  thread_local std::vector<Count> margins;
  thread_local std::vector<Occupied> room;
  margins.assign(of_xz + of_yz + of_z, 0);
  room.resize(static_cast<std::size_t>(std::min(n, as_real(of_all))) + 1);
  Count *const xz = margins.data(), *const yz = xz + of_xz, *const z = yz + of_yz;
  for (std::size_t row = 0, at_z = 0; row < of_yz; ++row, at_z = at_z + 1 < of_z ? at_z + 1 : 0) {
    Count sum = 0;
    for (const Count* count = table + row * of_x; Count & own : std::span(xz + at_z * of_x, of_x)) {
      const Count added = *count++;
      own += added, sum += added;
    }
    z[at_z] += yz[row] = sum;
  }
  const auto entropy = [&](const Count* counts, std::size_t size, double alphabet) {
    return formula.estimate(
        Counts::of_symbols(n, list_occupied(std::span(counts, size), room.data()), alphabet));
  };
  const auto [in_x, in_xz, in_all] = alphabets;
  return information_from(
      entropy(xz, of_xz, in_xz) + entropy(yz, of_yz, in_all / in_x),
      (has_given ? entropy(z, of_z, in_xz / in_x) : 0) + entropy(table, of_all, in_all));
}

}  // namespace

struct CountInformation::Tables {
  /// Of each row's cell in a table of those axes.
  std::vector<std::uint32_t> places(CellTable::Axes axes, CellTable::Rows some = {}) {
    const std::span<const std::uint64_t> found =
        rows.place(axes, some.empty() ? rows.all_rows() : some);
    return {found.begin(), found.end()};
  }

  double entropy(const CountEstimator& formula, CellTable::Axes axes,
                 std::span<Occupied> cells) const {
    std::int64_t n = 0;
    for (Occupied& cell : cells) n += cell.count, cell.bin = 0;
    return formula.estimate(Counts::of_symbols(as_real(n), cells, rows.cells(axes)));
  }
  /// Of those rows, merged by their cells on the axes.
  double merged_entropy(const CountEstimator& formula, CellTable::Axes axes, CellTable::Rows some) {
    if (axes.empty()) return 0;
    rows.merge(axes, some, margin);
    return entropy(formula, axes, margin);
  }

  CellTable rows;
  std::vector<Occupied> joint, margin;
  std::vector<std::int64_t> table;
};

CountInformation::CountInformation(AxisBlocks blocks, std::shared_ptr<const CountEstimator> formula,
                                   BinsByAxis bins)
    : InformationEstimator(std::move(blocks)),
      formula_(std::move(formula)),
      bins_(std::move(bins)),
      all_(this->blocks.all()),
      x_given_(this->blocks.x_given()),
      y_given_(this->blocks.y_given()) {
  if (formula_->estimand()->renyi_order() != 1)
    throw ValueError("a mutual information is made of Shannon's entropies; remove 'order'");
}

void CountInformation::check(SampleShape shape) const {
  blocks.check(shape.dimension);
  formula_->check(shape);
}

Buffers CountInformation::buffers(std::size_t /*dimension*/) const {
  return {{"cells", 100 + 4 * as_real(all_.size())}};
}

double CountInformation::of_rows(Tables& tables, CellTable::Rows rows) const {
  tables.rows.merge(all_, rows, tables.joint);
  // As for atoms, so that labels give the same bits whether or not they came counted.
  if (tables.rows.cells(all_) <= as_real(CellTable::cells_for_a_row * tables.joint.size())) {
    const auto xz = tables.places(x_given_, tables.joint),
               y = tables.places(blocks.y, tables.joint);
    const auto row = [&](std::size_t i) { return std::tuple(xz[i], y[i], tables.joint[i].count); };
    return by_table(tables, xz.size(), row).value_or(missing);
  }
  const auto entropy_of_margin = [&](CellTable::Axes axes) {
    return tables.merged_entropy(*formula_, axes, tables.joint);
  };
  const double apart = entropy_of_margin(x_given_) + entropy_of_margin(y_given_);
  const double of_given = entropy_of_margin(blocks.given);
  return information_from(apart, of_given + tables.entropy(*formula_, all_, tables.joint));
}

template <class Row>
std::optional<double> CountInformation::by_table(Tables& tables, std::size_t rows,
                                                 const Row& row) const {
  const Nested<double> alphabets{tables.rows.cells(blocks.x), tables.rows.cells(x_given_),
                                 tables.rows.cells(all_)};
  if (alphabets[2] > as_real(CellTable::cells_for_a_row * rows)) return std::nullopt;
  Nested<std::size_t> sizes;
  std::ranges::copy(alphabets, sizes.begin());
  tables.table.assign(sizes[2], 0);
  std::int64_t n = 0;
  for (std::size_t i = 0, width = sizes[1]; i < rows; ++i) {
    const auto [xz, y, count] = row(i);
    tables.table[y * width + xz] += count, n += count;
  }
  return of_table(*formula_, !blocks.given.empty(), tables.table.data(), sizes, alphabets,
                  as_real(n));
}

bool CountInformation::of_batch(const SampleGroup& samples, std::span<double> estimates) const {
  if (!may_tabulate(bins_, all_, samples.n())) return false;
  struct Room {
    Binning::Workspace work;
    std::vector<Nested<double>> alphabets;  // by sample
  };
  thread_local Room kept;
  Room& room = kept;
  room.work.start(samples);
  room.alphabets.resize(samples.count);
  Nested<std::size_t> sizes{};
  for (std::size_t block = 0;
       const AxisBlocks::Axes* axes : {&blocks.x, &blocks.given, &blocks.y}) {
    for (const std::size_t axis : *axes) bins_[axis]->cut(samples, axis, room.work);
    for (std::size_t r = 0; r < samples.count; ++r)
      room.alphabets[r][block] = room.work.each[r].bins;
    sizes[block++] = room.work.cells.size();
  }
  const std::span<const std::uint32_t> tables = room.work.cells.tabulate(samples);
  if (tables.empty()) return false;

  for (std::size_t r = 0; r < samples.count; ++r)
    estimates[r] = of_table(*formula_, !blocks.given.empty(), &tables[r * sizes[2]], sizes,
                            room.alphabets[r], as_real(samples.n()));
  return true;
}

bool CountInformation::apply_to_each(const SampleGroup& samples, const SampleGroup& /*second*/,
                                     std::span<double> estimates) const try {
  return of_batch(samples, estimates);
} catch (const ValueError&) {  // which `estimate` pins on a single sample
  return false;
}

double CountInformation::estimate(Sample& sample) const {
  if (double value = missing; of_batch({sample.points()}, {&value, 1})) return value;
  thread_local Tables tables;
  tables.rows.assign(sample.points(), all_, bins_);
  return of_rows(tables, tables.rows.all_rows());
}

FromCells::OfAtoms CountInformation::of_atoms(const PointSet& p, const PointSet& /*q*/) const {
  Tables tables;
  tables.rows.assign_atoms(p, all_, bins_);
  return [this, in_xz = tables.places(x_given_), in_y = tables.places(blocks.y), own = tables](
             CellTable::Rows atoms, CellTable::Rows /*q*/) mutable {
    const auto row = [&](std::size_t i) {
      return std::tuple(in_xz[atoms[i].bin], in_y[atoms[i].bin], atoms[i].count);
    };
    const std::optional<double> value = by_table(own, atoms.size(), row);
    return value ? *value : of_rows(own, atoms);
  };
}

Estimator::Shuffled CountInformation::shuffled(Observation& observation) const {
  Tables tables;
  tables.rows.assign(observation.sample().points(), all_, bins_);
  // Without Z, no shuffle changes H(X) + H(Y).
  const auto margin = [&](CellTable::Axes axes) {
    return tables.merged_entropy(*formula_, axes, tables.rows.all_rows());
  };
  const double apart = blocks.given.empty() ? margin(blocks.x) + margin(blocks.y) : missing;
  return [this, apart, in_xz = tables.places(x_given_), in_y = tables.places(blocks.y),
          given = tables.rows, own = tables](std::span<const std::uint32_t> order) mutable {
    const auto row = [&](std::size_t i) { return std::tuple(in_xz[i], in_y[order[i]], 1); };
    if (const std::optional<double> value = by_table(own, order.size(), row)) return *value;
    own.rows.take_shuffled(given, blocks.y, order);
    if (!blocks.given.empty()) return of_rows(own, own.rows.all_rows());
    return information_from(apart, own.merged_entropy(*formula_, all_, own.rows.all_rows()));
  };
}

}  // namespace entrosim
