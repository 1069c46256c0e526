// An estimator of your own, with the whole entrosim command line around it.
#include <cmath>
#include <numbers>

#include "app/cli.hpp"
#include "estimators/sample.hpp"

namespace {
using namespace entrosim;

/// The entropy of the normal law that has the sample's variance.
struct GaussianFit final : PointEstimator {
  double estimate(Sample& sample) const override {
    const std::span<const double> x = sample.points().coordinates;
    const auto n = static_cast<double>(x.size());
    const double mean = sum_of(x) / n;
    double squares = 0;
    for (const double value : x) squares += square(value - mean);
    return std::log(2 * std::numbers::pi * std::numbers::e * squares / (n - 1)) / 2;
  }
};

const Registry<Method>::Add gaussian_fit({{"gaussian_fit", "the entropy of a fitted normal", {}},
                                          [](Arguments& arguments) {
                                            require_line(arguments);
                                            return std::make_shared<GaussianFit>();
                                          }});
}  // namespace

int main(int argc, char** argv) { return run_command_line(argc, argv); }
