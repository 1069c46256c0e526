#pragma once

#include "estimators/estimator.hpp"
#include "inference/codes.hpp"
#include "inference/comparison.hpp"
#include "inference/distinct_rows.hpp"
#include "inference/measurements.hpp"

namespace entrosim {

/// An option with the names of columns, as the user would type it.
std::string naming(const OptionNames& names, const std::string& option,
                   const std::vector<std::string>& columns);
/// Such as "'a', 'b'", and cut short if there are many.
std::string in_quotes(const std::vector<std::string>& names);

/// A comparison, with what its columns of numbers show of their rounding. Two samples are looked at
/// as one, so that both get the same treatment.
class ComparedData : public ComparedSample {
 public:
  /// `by_default` if the user names no estimator; numbers that look like labels are then taken for
  /// them. `options` outlives it. Throws InputError for data that no estimator could take.
  ComparedData(ComparedSample comparison, const EstimateOptions& options, bool by_default)
      : ComparedData(std::move(comparison), options, by_default, /*may_glance=*/!by_default) {}
  ComparedData(const ComparedData&) = delete;
  ComparedData& operator=(const ComparedData&) = delete;

  /// With every row checked, where large data were only taken at a glance.
  const ComparedData& in_full() const;

  std::size_t dimension() const { return sample.columns.size(); }
  /// The columns that are not labels. Null if there are none.
  const Measurements* numbers() const { return numbers_ ? &*numbers_ : nullptr; }
  /// Their places among all columns.
  const AxisBlocks::Axes& numeric_axes() const { return numeric_axes_; }
  const AxisBlocks::Axes& label_axes() const { return label_axes_; }
  /// The rows of the first sample, and of any second, that have some combination of labels.
  struct Cell {
    double p = 0, q = 0;
  };
  /// One for each combination that occurs on those axes.
  std::vector<Cell> cells_of(const AxisBlocks::Axes& axes) const;
  /// Empty unless all columns are labels, with few combinations.
  const std::optional<DistinctRows>& distinct_rows() const { return distinct_; }
  /// Whether a column of numbers has values that are too frequent for a density.
  bool has_atoms() const { return numbers_ && numbers_->cause() == Measurements::Cause::atoms; }
  /// The names of the columns that were found to be labels.
  const std::vector<std::string>& found_labels() const { return found_labels_; }
  /// The columns of Z that are much-repeated whole numbers, which may be codes and not rounded
  /// values. There are none if the user has stated a resolution.
  const std::vector<std::string>& given_codes() const { return given_codes_; }
  /// The most of another column's variance that such columns may explain as codes, unnoticed.
  double share_in_codes() const { return share_in_codes_; }
  /// What to do if such columns, in any block, are codes. It is a phrase, or empty.
  std::string advice_on_codes() const;

  /// How an estimator gets the numbers.
  struct Treatment {
    bool assumes_density = true;
    Measurements::Step step = Measurements::Step::stated_or_shown;
    Box room{};                // for each column of numbers, as Measurements::spread takes it
    bool keeps_atoms = false;  // while the other values are spread
    /// Whether each column of numbers gets the values of a normal sample, in the order of its own.
    /// That leaves a mutual information as it is, and takes away heavy tails.
    bool normal_margins = false;
  };
  Treatment treatment_for(const Estimator& estimator) const;
  /// Throws InputError unless the data have what the treatment assumes. For a mutual information
  /// they may be flat, which does no harm within a block, and between blocks gets a caution.
  void require_fit(const Treatment& treatment) const;

  /// Puts the points in `observation`, with rounded values spread so many times over.
  void load(Observation& observation, const Treatment& treatment, int spreadings = 1) const;

 private:
  ComparedData(ComparedSample comparison, const EstimateOptions& options, bool by_default,
               bool may_glance);
  void find_labels();
  void find_scores_and_strata(const AxisBlocks::Axes& block, bool is_given);
  Jumps jumps_along(std::size_t column, const Levels& levels) const;
  void find_codes();
  bool has_equal_samples() const;

  const EstimateOptions* options_;
  bool by_default_;
  std::optional<EstimateOptions> for_numbers_;  // if `resolution` has entries for labels too
  AxisBlocks::Axes numeric_axes_, label_axes_;
  std::vector<std::string> found_labels_, given_codes_, possible_codes_;
  std::vector<std::string> shown_codes_;  // those of the latter that the other columns show up
  double share_in_codes_ = 0;
  std::optional<Measurements> numbers_;
  std::optional<DistinctRows> distinct_;
  bool is_glanced_ = false;
  mutable std::unique_ptr<const ComparedData> in_full_;
};

}  // namespace entrosim
