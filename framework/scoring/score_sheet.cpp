#include "scoring/score_sheet.hpp"

#include <algorithm>
#include <cmath>

namespace entrosim {
namespace {

class ScoringSimulator final : public Simulator {
 public:
  explicit ScoringSimulator(Scorer scorer) : scorer_(std::move(scorer)) {}

  void run(Block block, std::span<Tally* const> tallies) override {
    sheet_.begin(tallies);
    for (int i = 0; i < block.size; ++i) scorer_(block.first + i, sheet_);
    sheet_.end();
  }

 private:
  Scorer scorer_;
  ScoreSheet sheet_;
};

}  // namespace

void ScoreSheet::begin(std::span<Tally* const> tallies) {
  tallies_ = tallies;
  values_.resize(tallies.size());
}

void ScoreSheet::put(std::size_t part, std::int64_t realization, std::span<const double> variables,
                     std::initializer_list<bool> events) {
  const bool finite = std::ranges::all_of(variables, [](double x) { return std::isfinite(x); });
  put_events(part, realization, finite, events);
  if (!wants(part) || !finite) return;
  values_[part].resize(variables.size());
  for (std::size_t i = 0; i < variables.size(); ++i) values_[part][i].push_back(variables[i]);
}

void ScoreSheet::put_events(std::size_t part, std::int64_t realization, bool succeeded,
                            std::initializer_list<bool> events) {
  if (!wants(part)) return;
  Tally& tally = *tallies_[part];
  tally.count(1);
  if (!succeeded) return tally.count_failure(realization);
  for (std::size_t counter = 0; const bool happened : events)
    tally.increase(counter++, happened ? 1 : 0);
}

void ScoreSheet::end() {
  for (std::size_t part = 0; part < values_.size(); ++part) {
    for (std::size_t variable = 0; std::vector<double> & values : values_[part]) {
      if (!values.empty()) tallies_[part]->add_to(variable++, values);
      values.clear();
    }
  }
}

std::unique_ptr<Simulator> simulator_of(Scorer scorer) {
  return std::make_unique<ScoringSimulator>(std::move(scorer));
}

}  // namespace entrosim
