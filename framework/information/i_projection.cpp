#include "information/i_projection.hpp"

#include <algorithm>
#include <cmath>

#include "core/eigen.hpp"
#include "core/error.hpp"
#include "core/matrix.hpp"
#include "core/numbers.hpp"
#include "information/entropy.hpp"

namespace entrosim {
namespace {

constexpr double relative_rounding = 16 * 0x1p-52;

/// The dual problem, with each statistic less its target and scaled to at most 1. The objective is
/// then just Λ(θ) = ln Σ P·exp(θ·g), and its minimum is −D.
class Dual {
 public:
  Dual(std::span<const double> base, std::span<const Constraint> constraints)
      : constraints_(constraints), theta_(constraints.size()), law_(base.size()) {
    for (const double p : base) log_weights_.push_back(std::log(p));
    for (const Constraint& constraint : constraints) {
      std::vector<double>& row = g_.emplace_back();
      double largest = 0;
      for (std::size_t x = 0; x < base.size(); ++x) {
        const double gap = base[x] > 0 ? constraint.values[x] - constraint.target : 0;
        const double rounding = relative_rounding * std::abs(constraint.target);
        largest =
            std::max(largest, std::abs(row.emplace_back(std::abs(gap) <= rounding ? 0 : gap)));
      }
      scales_.push_back(largest > 0 ? largest : 1);
      for (double& value : row) value /= scales_.back();
    }
  }

  Projection solve(std::span<const double> base) {
    // No feasible law is further from P than its least likely symbol.
    double lowest = 0;
    for (const double log_p : log_weights_)
      lowest = std::isfinite(log_p) ? std::min(lowest, log_p) : lowest;
    constexpr int usual_iterations = 200;  // far more than an attained minimum needs
    constexpr int most_iterations = 10 * usual_iterations;
    auto kind = Projection::Kind::interior;
    for (int iteration = 0; iteration < most_iterations; ++iteration) {
      const double objective = log_sum_exp(log_weights_);
      if (objective < lowest - 1) return {Projection::Kind::infeasible, {}, {}, infinity};
      for (std::size_t x = 0; x < law_.size(); ++x) law_[x] = std::exp(log_weights_[x] - objective);
      const std::vector<double> step = newton_step();
      const std::vector<double> change = change_by_symbol(step);
      const auto [least, most] = std::ranges::minmax(change);
      const double size = std::max(most, -least);
      if (size > 1e-3 && most <= 1e-9 * size && recedes(step, size)) {
        // θ·g can fall for ever along this step, so no feasible law has mass on the symbols where
        // it does.
        for (std::size_t x = 0; x < change.size(); ++x)
          log_weights_[x] = change[x] < -0.5 * size ? -infinity : log_weights_[x];
        kind = Projection::Kind::boundary;
        continue;
      }
      // Where constraints meet in a degenerate corner, θ runs off in no one direction, yet Q
      // settles.
      if (iteration > usual_iterations && settled()) {
        kind = Projection::Kind::boundary;
      } else if (size > 1e-12 && advance(step, change, size, objective)) {
        continue;
      }
      for (std::size_t k = 0; k < theta_.size(); ++k) theta_[k] /= scales_[k];
      return {kind, law_, theta_, kl_divergence(law_, base)};
    }
    throw ValueError(
        "the I-projection did not converge; remove constraints that nearly repeat others");
  }

 private:
  /// Whether Q meets the constraints and closes the duality gap θ·E g.
  bool settled() const {
    double gap = 0;
    for (std::size_t k = 0; k < g_.size(); ++k) {
      const double mean = dot(law_, g_[k]);
      if ((constraints_[k].equality ? std::abs(mean) : -mean) > 1e-10) return false;
      gap += theta_[k] * mean;
    }
    return std::abs(gap) < 1e-9;
  }

  /// On the multipliers that are free to move; one of an inequality cannot go below 0.
  std::vector<double> newton_step() const {
    const std::size_t count = g_.size();
    std::vector<double> means(count);
    std::vector<std::size_t> free;
    for (std::size_t k = 0; k < count; ++k) {
      means[k] = dot(law_, g_[k]);
      if (constraints_[k].equality || theta_[k] > 0 || means[k] < 0) free.push_back(k);
    }
    while (true) {
      Eigen::MatrixXd centred(law_.size(), free.size());
      Eigen::VectorXd gradient(free.size());
      for (Eigen::Index a = 0; const std::size_t k : free) {
        centred.col(a) = as_vector(g_[k]).array() - means[k];
        gradient[a++] = means[k];
      }
      Eigen::MatrixXd covariance =
          centred.transpose().lazyProduct(as_vector(law_).asDiagonal() * centred);
      // Constraints may repeat, so the diagonal is raised a little.
      covariance.diagonal().array() +=
          1e-11 * covariance.diagonal().array() + 1e-14 * gradient.array().abs() + 1e-300;
      const Eigen::VectorXd direction = covariance.llt().solve(-gradient);
      std::vector<double> step(count);
      for (Eigen::Index a = 0; const std::size_t k : free) step[k] = direction[a++];
      const auto blocked = std::ranges::find_if(free, [&](std::size_t k) {
        return !constraints_[k].equality && theta_[k] == 0 && step[k] < 0;
      });
      if (blocked == free.end()) return step;
      free.erase(blocked);
    }
  }

  /// step·g for each symbol that is still in play.
  std::vector<double> change_by_symbol(std::span<const double> step) const {
    std::vector<double> change(law_.size());
    for (std::size_t x = 0; x < change.size(); ++x) {
      for (std::size_t k = 0; k < step.size() && log_weights_[x] > -infinity; ++k)
        change[x] += step[k] * g_[k][x];
    }
    return change;
  }

  bool recedes(std::span<const double> step, double size) const {
    for (std::size_t k = 0; k < step.size(); ++k) {
      if (!constraints_[k].equality && step[k] < -1e-9 * size) return false;
    }
    return true;
  }

  /// Returns false once only rounding is left to gain.
  bool advance(std::span<const double> step, std::span<const double> change, double size,
               double objective) {
    double reach = 0;  // a symbol that is all but gone may fall as far as it likes
    for (std::size_t x = 0; x < change.size(); ++x)
      reach = std::max(reach, law_[x] > 0 ? std::abs(change[x]) : change[x]);
    double length = std::min(1.0, std::max(20.0, -objective) / reach);
    const double slope = dot(law_, change);
    if (-slope < 1e-30 && reach < 1e-6) return false;
    if (-slope > 1e-12) {
      const auto gain = [&] {
        std::vector<double> moved = log_weights_;
        for (std::size_t x = 0; x < moved.size(); ++x) moved[x] += length * change[x];
        return objective - log_sum_exp(moved);
      };
      while (gain() < -0.1 * length * slope && length * size > 1e-9) length /= 2;
    }
    const auto room = [&](std::size_t k) {
      return constraints_[k].equality || step[k] >= 0 ? infinity : -theta_[k] / step[k];
    };
    for (std::size_t k = 0; k < step.size(); ++k) length = std::min(length, room(k));
    for (std::size_t k = 0; k < step.size(); ++k)
      theta_[k] = length == room(k) ? 0 : theta_[k] + length * step[k];
    for (std::size_t x = 0; x < change.size(); ++x) log_weights_[x] += length * change[x];
    return true;
  }

  std::span<const Constraint> constraints_;
  Matrix g_;
  std::vector<double> scales_;
  std::vector<double> theta_;
  std::vector<double> log_weights_;  // ln P + θ·g
  std::vector<double> law_;
};

}  // namespace

double Constraint::allowance(double n) const {
  double largest = std::abs(target);
  for (const double value : values) largest = std::max(largest, std::abs(value));
  return relative_rounding * n * largest;
}

bool Constraint::admits(std::span<const double> counts, double n) const {
  const double excess = dot(counts, values) - n * target;
  if (excess >= 0 && !equality) return true;
  // Of the terms of this very sum, as a huge value that was not drawn adds no rounding.
  double magnitude = 0;
  for (std::size_t x = 0; x < counts.size(); ++x) magnitude += counts[x] * std::abs(values[x]);
  return std::abs(excess) <= relative_rounding * magnitude;
}

Projection i_projection(std::span<const double> base, std::span<const Constraint> constraints) {
  return Dual(base, constraints).solve(base);
}

}  // namespace entrosim
