#include "scoring/score_sheet.hpp"

namespace entrosim {

void ScoreSheet::begin(std::span<Tally* const> tallies) {
  parts_.resize(tallies.size());
  for (std::size_t part = 0; part < parts_.size(); ++part) {
    Scores& own = parts_[part];
    own.tally = tallies[part];
    own.kept = 0;
    own.failed = false;
    own.events.clear();
    for (std::vector<double>& column : own.columns) column.clear();
  }
}

void ScoreSheet::end_realization() {
  for (Scores& own : parts_) {
    if (!own.tally) continue;
    if (own.failed) {
      own.tally->count_failure(realization_);
      for (std::vector<double>& column : own.columns) column.resize(own.kept);
    }
    if (!own.columns.empty()) own.kept = own.columns[0].size();
    for (Hits& hits : own.events) hits = {hits.before + (hits.now && !own.failed ? 1 : 0)};
    own.failed = false;
  }
}

void ScoreSheet::end(Block block) {
  for (const Scores& own : parts_) {
    if (!own.tally) continue;
    own.tally->count(block.size);
    for (std::size_t i = 0; i < own.events.size(); ++i)
      own.tally->increase(i, own.events[i].before);
    for (std::size_t i = 0; i < own.columns.size() && own.kept > 0; ++i)
      own.tally->add_to(i, own.columns[i]);
  }
}

}  // namespace entrosim
