#include <fmt/format.h>

#include "core/limits.hpp"
#include "estimators/counts/corrections.hpp"
#include "inference/cautions.hpp"
#include "inference/data_estimate.hpp"

namespace entrosim {
namespace {

/// A sample of labels or counts, as counts.
struct Symbols {
  std::vector<Occupied, HugePageAllocator<Occupied>> seen;
  std::size_t listed = 0;  // those with a count of 0 too
  double total = 0;
  bool are_shares = false;  // the counts then only stand in the right ratios

  /// `count_of` makes a count of each item.
  static Symbols of(const auto& items, const auto& count_of) {
    Symbols symbols{{}, items.size()};
    symbols.seen.resize(items.size());
    std::size_t size = 0;
    double total = 0;
    for (const auto item : items) {
      const std::int64_t count = symbols.seen[size].count = count_of(item);
      size += count > 0 ? 1 : 0;
      total += as_real(count);
    }
    symbols.seen.resize(size);
    symbols.total = total;
    return symbols;
  }
  static Symbols of(const LabelTally& tally) { return of(tally.counts, std::identity()); }
};

Symbols counted_labels(const DataSample& sample) {
  if (sample.tally) return Symbols::of(*sample.tally);
  for (const Values& column : sample.columns) {
    const Interval range = extremes_of(column);
    if (std::max(-range.low, range.high) >= 0x1p53)
      throw InputError("numbers of 16 digits or more cannot all be told apart; give them as text");
  }
  if (sample.columns.size() == 1) return Symbols::of(LabelTally::of<double>(sample.columns[0]));
  std::vector<double> points(sample.rows() * sample.columns.size());
  interleave(sample.columns, points);
  Binning::Workspace work;
  const Counts counts = Binning().count({points, sample.columns.size()}, work);
  const auto count_of = [](const Occupied& bin) { return static_cast<std::uint64_t>(bin.count); };
  return Symbols::of(LabelTally::of_counts(mapped(counts.occupied, count_of)));
}

Symbols given_counts(const DataSample& sample) {
  const Values& given = sample.columns[0];
  bool are_whole = true;
  Symbols symbols = Symbols::of(given, [&](double k) {
    const auto below = static_cast<std::int64_t>(std::min(k, 0x1p54));
    if (as_real(below) == k) return below;
    const std::int64_t nearest = below + (k - as_real(below) > 0.5 ? 1 : 0);
    are_whole = are_whole && std::abs(k - as_real(nearest)) <= 1e-12 * k;
    return nearest;
  });
  if (!are_whole || symbols.total > 0x1p53) {
    symbols = Symbols::of(given, [total = sum_of(given)](double share) {
      return static_cast<std::int64_t>(std::ceil(share / total * 0x1p52));
    });
    symbols.are_shares = true;
  }
  if (symbols.total == 0)
    throw InputError(fmt::format("every count in '{}' is 0; leave it out", sample.names[0]));
  return symbols;
}

Symbols symbols_of(const DataSample& sample) {
  return sample.kind == DataSample::Kind::labels ? counted_labels(sample) : given_counts(sample);
}

/// `stated` is 0 if no alphabet is.
std::string alphabet_in_words(double stated, const Counts& counts) {
  return fmt::format("{} seen, of an alphabet {} {}", counted(counts.seen(), "symbol"),
                     stated > 0 ? "of" : "assumed to be",
                     grouped_text(stated > 0 ? stated : counts.bins));
}

/// For an estimate above the logarithm of a stated alphabet.
void warn_of_excess(DataEstimate& own, const Counts& counts, double alphabet, double order) {
  constexpr double rounding = 1e-12;
  if (!(own.value > std::log(alphabet) + rounding)) return;
  const std::string gross = order == 1 ? on_excess(own.value, counts, alphabet) : "";
  if (contains(own.cautions, gross)) return;
  own.add_caution(!gross.empty()
                      ? gross
                      : "The estimate is above the entropy of the uniform law on the "
                        "alphabet, which no law exceeds; the law may be nearly uniform.");
}

void require_fit(const Estimator& estimator, const Requested& asked, const Symbols& symbols) {
  if (!estimator.of_counts()) {
    throw InputError(asked.where(),
                     fmt::format("'{}' is for measurements, and these data are labels or counts; "
                                 "use an estimator of counts, such as chao_wang_jost",
                                 asked.name()));
  }
  if (symbols.are_shares && estimator.needs().sample_size) {
    throw InputError(asked.where(),
                     fmt::format("'{}' needs the size of the sample, and these are shares, not "
                                 "whole counts; give the counts, or use the estimator plugin",
                                 asked.name()));
  }
}

}  // namespace

bool calls_for_nsb(const DataSample& sample) {
  constexpr double most_symbols = 1e12;  // that it takes
  if (!sample.is_discrete() || sample.alphabet == 0 || sample.alphabet > most_symbols) return false;
  const Symbols symbols = symbols_of(sample);
  return symbols.total <= as_real(limit::sample_size) &&
         may_fill_alphabet(Counts::of_symbols(symbols.total, symbols.seen, sample.alphabet));
}

std::vector<DataEstimate> from_symbols(const DataSample& sample,
                                       std::span<const Requested> estimators,
                                       const EstimateOptions& options) {
  const OptionNames& names = options.names;
  const bool labels = sample.kind == DataSample::Kind::labels;
  const Symbols symbols = symbols_of(sample);
  const auto seen = std::ssize(symbols.seen);
  if (sample.alphabet > 0 && sample.alphabet < as_real(seen)) {
    throw InputError(fmt::format("{} were seen, which is more than the alphabet has; raise {}",
                                 counted(seen, "symbol"), names.option("alphabet")));
  }
  const Counts counts = Counts::of_symbols(
      symbols.total, symbols.seen, sample.alphabet > 0 ? sample.alphabet : as_real(symbols.listed));

  DataEstimate common;
  common.discrete = true;
  common.n = symbols.are_shares ? missing : counts.n;
  common.reading = {labels               ? "taken as labels"
                    : symbols.are_shares ? "taken as shares"
                                         : "taken as counts of " + counted(counts.n, "observation"),
                    alphabet_in_words(sample.alphabet, counts)};
  if (sample.merged) common.reading.emplace_back("rows with the same labels added up");
  if (labels && counts.seen() == counts.n && counts.n > 1) {
    common.add_caution(
        fmt::format("Every row is distinct, so the estimate reflects only their number: give {} if "
                    "they are counts, and use knn or bins if they are measurements.",
                    names.flag("counts")));
  }
  if (labels && options.with_error) common.add_caution(on_serial_correlation(sample));

  std::map<std::pair<double, double>, EntropyLimits> limits;  // by order and alphabet
  std::vector<DataEstimate> found;
  std::optional<InputError> refusal;  // the first; it stands only if no estimator answers
  for (const Requested& asked : estimators) {
    options.announce(asked.name());
    const EstimatorPtr estimator = asked.for_size(std::llround(counts.n));
    require_fit(*estimator, asked, symbols);
    DataEstimate& own = found.emplace_back(common);
    own.describe(*estimator->estimand());
    const CountEstimator& formula = *estimator->of_counts();
    const double alphabet = formula.alphabet() > 0 ? formula.alphabet() : sample.alphabet;
    if (formula.alphabet() > 0) own.reading[1] = alphabet_in_words(alphabet, counts);
    try {
      own.take(formula, counts);
    } catch (const ValueError& error) {
      if (!refusal) refusal.emplace(asked.where(), error.what());
      own.refuse(error.what());
      continue;
    }
    if (alphabet == 0 && counts.bins == counts.seen() && formula.needs().alphabet) {
      own.add_caution(
          fmt::format("This estimator depends on the alphabet, which was assumed to be the {} "
                      "seen: give {} if more are possible.",
                      counted(seen, "symbol"), names.option("alphabet")));
    }
    const std::optional<double> renyi_order = estimator->estimand()->renyi_order();
    if (alphabet > 0 && renyi_order) warn_of_excess(own, counts, alphabet, *renyi_order);
    if (!options.with_error) continue;
    if (symbols.are_shares) {
      own.take(EntropyLimits::none("shares do not tell the size of the sample; give the counts"));
      continue;
    }
    own.se = standard_error(formula, counts);
    const double order = renyi_order.value_or(infinity);
    const std::pair key(order, alphabet);
    if (!limits.contains(key))
      limits.emplace(key, limits_from_counts(counts, order, alphabet, names));
    own.take(limits.at(key));
  }
  if (refusal && std::ranges::none_of(found, &DataEstimate::known)) throw InputError(*refusal);
  return found;
}

}  // namespace entrosim
