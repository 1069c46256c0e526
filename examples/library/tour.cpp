// The library from a program of your own.
#include <entrosim/entrosim.hpp>
#include <iostream>

using namespace entrosim;

int main() try {
  const DistributionPtr law = product_of({normal_law(0, 1), gamma_law(2)});
  const std::vector<double> x = draw(*law, 5000);  // one point after another
  std::cout << "truth " << law->entropy() << "\n";
  std::cout << "knn " << estimate(Knn(4), PointSet{x, 2}).value << "\n";
  std::cout << "se " << estimate(Knn(4), PointSet{x, 2}, {.with_error = true}).se << "\n";

  const CountTable counts({12, 7, 1}, /*alphabet=*/100);
  std::cout << "miller_madow " << MillerMadow().estimate(counts) << "\n";

  const Config config = Config::yaml(
      "{experiment: accuracy, distribution: normal, n: [50, 200], estimators: knn, realizations: "
      "1e4}");
  run_study(config, {.output = "tour.h5"});
  const Estimate rmse = load_results("tour.h5").cases[0].at("rmse", {"knn", 200});
  std::cout << "rmse " << rmse.value << "\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
