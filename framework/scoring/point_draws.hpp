#pragma once

#include "engine/experiment.hpp"
#include "estimators/estimator.hpp"
#include "scoring/score_sheet.hpp"

namespace entrosim {

class Images;

/// Samples of n points from a law. They depend on the seed, the law and n alone, so every estimator
/// and every experiment sees the same ones. Small ones are drawn a batch at a time, and those of a
/// law with a table of quantiles are born sorted. A supplied law draws a whole block at a time,
/// however few of its samples are wanted.
class PointDraws {
 public:
  template <class Law>
  PointDraws(const CommonSettings& settings, const Named<Law>& law, std::int64_t n,
             bool torus = false)
      : PointDraws(settings, *law, law.identity, n, torus) {}

  SampleShape shape() const { return {static_cast<std::int64_t>(n_), law_->dimension()}; }
  double n() const { return as_real(n_); }
  double d() const { return as_real(law_->dimension()); }

  /// How many consecutive realizations are scored together. It divides the block size.
  int batch_size() const { return static_cast<int>(batch_); }

  /// One thread's view of them. It throws RunError if the law's tails overflow.
  class Reader {
   public:
    /// With `images`, it gives those in place of the points.
    explicit Reader(const PointDraws& draws, Images* images = nullptr)
        : draws_(&draws), images_(images) {}

    /// The next sample is drawn afresh, even if it came together with the last.
    void forget() { first_ = -1; }

    /// Into an Observation, or a Sample.
    template <class Target>
    void draw(std::int64_t realization, Target& target);
    /// The batch that starts at this realization. Null unless it is several one-dimensional
    /// samples, born sorted or from a supplied density.
    SortedBatch* sorted_batch(std::int64_t first);
    /// The samples one after another, if a supplied law draws them together; otherwise empty.
    std::span<const double> supplied(Block block);
    /// The batch that holds this realization, unless a batch is a single sample.
    SampleGroup batch_around(std::int64_t realization);

   private:
    /// Draws those that come together with the realization, and returns its place among them.
    std::size_t draw_around(std::int64_t realization);
    void draw_together(std::int64_t first, std::span<double> values);
    void draw_sorted(std::int64_t first, std::span<double> values);
    void draw_unsorted(std::int64_t first, std::span<double> points) const;

    const PointDraws* draws_;
    Images* images_;
    std::shared_ptr<const Piecewise> quantiles_;
    std::int64_t first_ = -1;  // of the samples that one of these holds
    SortedBatch sorted_;
    std::vector<double> unsorted_;
  };

  /// `needs` has the buffers of each estimator.
  Workload workload(std::span<const Buffers> needs) const;

  /// Has the simulation call `score(observation, sheet)` on each sample; each thread has a copy.
  template <class Score>
  void score(const TaskBuilder& simulation, const Score& score) const {
    score_each(simulation, [this, score] {
      return [own = score, reader = Reader(*this),
              observation = Observation()](ScoreSheet& sheet) mutable {
        reader.draw(sheet.realization(), observation);
        own(observation, sheet);
      };
    });
  }

  /// The sample, still without remarks.
  Replay replay(std::int64_t realization) const;

 private:
  PointDraws(const CommonSettings& settings, const Sampler& law, const std::string& identity,
             std::int64_t n, bool torus);

  std::size_t values() const { return n_ * law_->dimension(); }
  std::size_t block_size() const;

  const Sampler* law_;
  std::size_t n_;
  bool torus_;
  bool born_sorted_;
  std::size_t batch_;
  std::size_t together_;  // the realizations that one address gives
  Stream stream_;
  Stream order_;  // shuffles samples that are born sorted
};

/// How many of n points are expected from the law's rarest component; infinite unless it is rare.
double rare_points_among(double n, const Sampler& law);

/// With the columns x1, x2, …
Replay replay_points(const PointSet& points);

}  // namespace entrosim
