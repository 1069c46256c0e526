// An experiment of your own: how many different symbols does a sample show?
#include <entrosim/entrosim.hpp>
#include <entrosim/scoring/agreement.hpp>
#include <entrosim/scoring/type_draws.hpp>

namespace {
using namespace entrosim;

struct Distinct : CommonSettings {
  explicit Distinct(Arguments& arguments)
      : CommonSettings(arguments, Methods::monte_carlo, 1, longest_type),
        law(read_finite_law(arguments, "distribution")),
        p(law->atoms()->probabilities) {}

  void conclude(std::span<const Estimate> means, const Recorder& out) const {
    judge_approach(out, {"all_seen", "symbols nears the alphabet's size as n grows"}, means,
                   as_real(p.size()));
  }

  Named<Distribution> law;
  std::span<const double> p;
};

struct DistinctCell {
  DistinctCell(const Distinct& settings, Plan& plan)
      : draws(plan.n, settings.p, plan.stream("counts")) {
    for (const double p : settings.p) exact += 1 - std::pow(1 - p, plan.n);
    const TaskBuilder simulation = plan.simulate("counts", draws.workload());
    symbols = simulation.part("symbols").statistic();
    draws.score(simulation, [this](std::span<const double> counts, ScoreSheet& sheet) {
      sheet.put(symbols, as_real(std::ssize(counts) - std::ranges::count(counts, 0.0)));
    });
  }

  Estimate report(const Outcomes& found, const Recorder& out) const {
    const Moments moments = found.moments(symbols, /*step=*/1);
    put_with_exact(out, {"symbols", "the mean number of different symbols"},
                   {moments.mean(), too_few(moments.count())}, exact);
    return moments.mean();
  }

  TypeDraws draws;
  double exact = 0;
  Statistic symbols;
};

const Registry<Experiment>::Add distinct(
    {.about = {"distinct",
               "the number of different symbols in a sample",
               {{"distribution", "", "a discrete law"}, {"n", "", "a grid of sample sizes"}}},
     .grids = {"n"},
     .summary = {{{"symbols", "symbols_exact"}}},
     .example = {"distribution: {type: zipf, size: 20}", "n: [10, 100]", "realizations: 1e4"},
     .make = series_of<Distinct, DistinctCell>});
}  // namespace

int main(int argc, char** argv) { return run_command_line(argc, argv); }
