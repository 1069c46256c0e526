#include "data/prepared_data.hpp"

#include <fmt/format.h>

#include "core/lists.hpp"
#include "core/machine.hpp"
#include "core/text.hpp"
#include "geometry/extent.hpp"

namespace entrosim {
namespace {

void dither(std::span<double> values, std::span<const double> resolution, std::int64_t seed) {
  RandomEngine engine(Stream(fmt::format("seed={}; dither", seed)), 0);
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] += resolution[i % resolution.size()] * (engine.uniform() - 0.5);
}

void require_spread(const FlatTable& data, std::span<const Extent> extents) {
  for (std::size_t column = 0; column < extents.size() && data.rows() > 1; ++column) {
    if (extents[column].spread > 0) continue;
    throw InputError(fmt::format(
        "the column '{}' is constant, so there is no density; leave it out", data.names[column]));
  }
  if (is_rank_deficient({data.values, extents.size()}, extents)) {
    throw InputError(
        "a column is a linear function of the others to five digits, so the points lie in a lower "
        "dimension; leave one such column out, or subtract that function from it");
  }
}

/// Neighbours are about n^(−1/(d−1)) of the widest spread apart. Unless the narrowest is well above
/// that, they see one dimension too few.
std::string caution_on_scales(const FlatTable& data, std::span<const Extent> extents) {
  if (extents.size() < 2) return "";
  const auto [narrow, wide] = std::ranges::minmax_element(extents, {}, &Extent::spread);
  const double ratio = wide->spread / narrow->spread;
  const double across = std::pow(data.rows(), 1 / as_real(extents.size() - 1));
  if (!(ratio > std::max(10.0, across / 10))) return "";
  const auto name = [&](auto extent) {
    return data.names[static_cast<std::size_t>(extent - extents.begin())];
  };
  return fmt::format(
      "The column '{}' spreads {:.3g} times as wide as '{}', which biases estimates from distances "
      "upward. Divide each column by its spread s, and add each log s to the entropy.",
      name(wide), ratio, name(narrow));
}

}  // namespace

FlatTable::FlatTable(const DataTable& table) : reading(join(table.reading, "; ")) {
  for (const Column& column : table.columns) {
    names.push_back(column.name);
    categorical.push_back(column.has_labels());
  }
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (std::ranges::any_of(table.columns, [&](auto& c) { return std::isnan(c.values[row]); })) {
      ++skipped;
      continue;
    }
    for (const Column& column : table.columns) values.push_back(column.values[row]);
  }
  if (values.empty()) throw InputError("no row has a value in every chosen column; choose others");
}

PreparedData::PreparedData(const FlatTable& data, const EstimateOptions& options) : data_(data) {
  const std::size_t width = data.names.size();
  has_text_ = contains(data.categorical, true);
  if (has_text_ && !options.discrete && contains(data.categorical, false)) {
    throw InputError(
        fmt::format("the column '{}' is text and others are numbers; choose columns of one kind "
                    "with --columns, or take numbers for categories too with {}",
                    data.names[index_in(data.categorical, true)], options.names.discrete));
  }
  if (data.rows() == 1 && width > 1) {
    throw InputError(
        fmt::format("the data are one row of {} columns; give a row for each point", width));
  }
  discrete_ = options.discrete || has_text_;
  if (!options.resolution.empty() &&
      (discrete_ || (options.resolution.size() != 1 && options.resolution.size() != width))) {
    throw InputError(fmt::format(
        "{} takes one width, or one for each column, of numbers that are not categories",
        options.names.resolution));
  }
  if (!std::ranges::all_of(options.resolution,
                           [](double width) { return width >= 0 && std::isfinite(width); })) {
    throw InputError(
        fmt::format("{} cannot be negative or infinite; give the step that the data were rounded "
                    "to, such as 0.1",
                    options.names.resolution));
  }
  if (discrete_ &&
      std::ranges::any_of(data.values, [](double x) { return std::abs(x) >= 0x1p53; })) {
    throw InputError(
        "numbers of 16 digits or more cannot all be told apart; put a letter before each, so that "
        "they are read as text");
  }
  require_memory(30 * as_real(data.values.size()) + 150 * as_real(data.rows()), {},
                 "use fewer rows");
  const std::span<double> points = observation.reset(data.values.size() / width, width);
  std::ranges::copy(data.values, points.begin());
  if (!options.resolution.empty()) dither(points, options.resolution, options.seed);
}

std::string PreparedData::check_for(const Estimator& estimator) const {
  if (has_text_ && !estimator.of_counts())
    throw ValueError(
        "this estimator needs numbers, and the data are text; use an estimator of counts, such as "
        "plugin");
  if (!estimator.needs().density) return "";
  const std::vector<Extent> extents = extents_of({data_.values, data_.names.size()});
  require_spread(data_, extents);
  return estimator.needs().common_scale ? caution_on_scales(data_, extents) : "";
}

}  // namespace entrosim
