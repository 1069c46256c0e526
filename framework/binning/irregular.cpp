#include <algorithm>

#include "binning/bin_search.hpp"
#include "binning/look_up.hpp"
#include "binning/search_kernels.hpp"
#include "core/aligned.hpp"

namespace entrosim {
namespace {

constexpr Account irregular_account{
    .formula =
        R"(Bins of unequal widths w, whose edges are chosen among the sample's quantiles. With
G = min(⌊n/ln n⌋, 100), the candidates are the quantiles at 0, 1/G, …, 1, interpolated linearly and
without repeats. Among the partitions that have the two outer edges, it takes the one that maximises

    Σ k ln(k/(n w)) − ln C(n − 1, D − 1) − (D − 1) − (ln D)^2.5

where C is the binomial coefficient. This is the authors' penalty B; the grid of quantiles is this
project's own choice. Dynamic programming finds the exact maximum. Scores within 10⁻¹²·n are tied,
and ties go to the fewest bins and then to the earliest last cut. It takes no `range`.)",
    .source = R"(Rozenholc, Mildenberger and Gather, "Combining Regular and Irregular Histograms by
Penalized Likelihood", 2010.)",
    .assumes = "At least two independent points from a density in one dimension.",
    .fails = R"(No bin holds much less than a share 1/G of the points, so a long tail or a gap is
covered by a wide bin, and a bias remains however large n is. Its penalty is heavy, so a small sample
often gets one bin. `estimate` spreads rounded values first.)"};

/// The time grows with the cube of this.
constexpr std::size_t most_quantile_cells = 100;

/// An edge that may be chosen.
struct Cut {
  double edge;
  std::int64_t below;  // the points in earlier bins
};

void list_cuts(std::span<const double> sorted, Interval range, std::size_t cells,
               std::vector<Cut>& cuts) {
  cuts.assign(1, {range.low, 0});
  for (std::size_t i = 1; i < cells; ++i) {
    const std::size_t q = i * (sorted.size() - 1) / cells;
    const std::size_t r = i * (sorted.size() - 1) % cells;
    const double edge = sorted[q] + (sorted[q + 1] - sorted[q]) * as_real(r) / as_real(cells);
    if (!(edge > cuts.back().edge && edge < range.high)) continue;
    const auto below = edge > sorted[q] ? static_cast<std::int64_t>(q + 1)
                                        : std::ranges::lower_bound(sorted, edge) - sorted.begin();
    cuts.push_back({edge, below});
  }
  cuts.push_back({range.high, std::ssize(sorted)});
}

/// The greatest Σ k ln(k/w) over so many bins, from the first cut to each other.
class BestPartitions {
 public:
  void assign(std::span<const Cut> cuts) {
    size_ = cuts.size();
    stride_ = (size_ + max_plus_columns - 1) / max_plus_columns * max_plus_columns;
    if (gains_.size() != stride_ * stride_) gains_.assign(stride_ * stride_, -infinity);
    best_.resize(gains_.size());
    log_widths_.resize(size_ * (size_ - 1) / 2);
    for (std::size_t from = 0, pair = 0; from < size_; ++from) {
      for (std::size_t to = from + 1; to < size_; ++to)
        log_widths_[pair++] = cuts[to].edge - cuts[from].edge;
    }
    take_logs(log_widths_);
    const Tabulated<x_log_x> k_log_k;
    const double* log_width = log_widths_.data();
    for (std::size_t from = 0; from < size_; ++from) {
      double* gain = &gains_[from * stride_ + from];
      for (const Cut& to : cuts.subspan(from + 1)) {
        const std::int64_t k = to.below - cuts[from].below;
        *++gain = k_log_k(k) - as_real(k) * *log_width++;
      }
    }
  }

  /// That of the bins between all cuts, which no partition exceeds.
  double finest() const {
    double sum = 0;
    for (std::size_t to = 1; to < size_; ++to) sum += gains_[(to - 1) * stride_ + to];
    return sum;
  }

  /// To the last cut. The numbers of bins must come in turn, from 1.
  double find_best(std::size_t bins) {
    double* const row = &best_[bins * stride_];
    if (bins == 1) std::copy_n(gains_.begin(), size_, row);
    if (bins > 1) max_plus(row - stride_, gains_.data(), bins - 1, size_, stride_, row);
    return row[size_ - 1];
  }

  /// The earliest cut at which the last of those bins can start.
  std::size_t last_cut(std::size_t bins, std::size_t to, double tolerance) const {
    if (bins == 1) return 0;
    std::size_t from = bins - 1;
    while (best(bins - 1, from) + gains_[from * stride_ + to] < best(bins, to) - tolerance) ++from;
    return from;
  }

 private:
  double best(std::size_t bins, std::size_t to) const { return best_[bins * stride_ + to]; }

  std::size_t size_ = 0, stride_ = 0;
  AlignedVector<double> log_widths_;  // of one bin, for each pair of cuts in turn
  AlignedVector<double> gains_;       // of one bin, by its two cuts
  AlignedVector<double> best_;        // by the number of bins and the final cut
};

double penalty_of_cuts(double bins, double n, double /*unused*/) {
  double log_choices = 0;  // ln C(n − 1, D − 1)
  for (int cut = 1; cut < bins; ++cut) log_choices += std::log((n - cut) / cut);
  return log_choices + penalty_of_bins(bins);
}

class IrregularRule final : public BinSearch {
 public:
  bool takes_range() const override { return false; }

  void place(std::span<const double> sorted, Interval range,
             std::vector<double>& edges) const override {
    const std::size_t n = sorted.size();
    thread_local std::vector<Cut> cuts;
    thread_local BestPartitions partitions;
    list_cuts(sorted, range, most_bins(n, most_quantile_cells), cuts);
    partitions.assign(cuts);

    std::size_t cut = cuts.size() - 1;
    std::array<double, most_quantile_cells> scores;  // it is written before it is read
    const Remembered<penalty_of_cuts> penalty(as_real(n), 0);
    // The penalty grows with the bins, so once the finest partition could not pay it, none can.
    const double finest = partitions.finest() + tolerance(n);
    std::size_t tried = 0;
    for (double greatest = -infinity; tried < cut; ++tried) {
      const double cost = penalty(static_cast<std::int64_t>(tried + 1));
      if (finest - cost < greatest) break;
      greatest = std::max(greatest, scores[tried] = partitions.find_best(tried + 1) - cost);
    }
    edges.assign(first_best(std::span(scores).first(tried), n) + 2, range.low);
    for (std::size_t bins = edges.size() - 1; bins > 0; --bins) {
      edges[bins] = cuts[cut].edge;
      cut = partitions.last_cut(bins, cut, tolerance(n));
    }
  }
};

const Registry<BinRuleKind>::Add irregular_rule(
    {{"irregular",
      "unequal bins between the sample's quantiles, by penalised likelihood",
      {},
      "",
      irregular_account},
     std::make_shared<IrregularRule>()});

}  // namespace
}  // namespace entrosim
