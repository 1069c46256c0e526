#pragma once

#include "distributions/univariate.hpp"

namespace entrosim {

class Normal final : public Univariate {
 public:
  Normal(double mean, double sd);

  double mean() const { return mean_; }
  double sd() const { return sd_; }

  std::vector<Gaussian> gaussians() const override { return {{1, {mean_}, {{sd_ * sd_}}}}; }
  void sample(RandomEngine& engine, std::span<double> points) const override;
  double renyi(double order) const override;
  std::vector<double> knots(Point /*earlier*/) const override { return knots_around(mean_, sd_); }

 private:
  double log_pdf(double x) const override;
  double below(double x) const override;
  double above(double x) const override;

  double mean_;
  double sd_;
  double log_norm_;
};

}  // namespace entrosim
