#pragma once

#include "inference/data_estimate.hpp"

/// What is done to measurements for an estimator, and how its user is told.
namespace entrosim {

/// Whether rare ties leave its estimate as it is, so that a glance at large data is check enough.
bool ignores_rare_ties(const Estimator& estimator);

/// Where values may be spread: within the range of the bins, and nowhere if those have fixed edges.
Interval room_to_spread(const AxisBins& bins);

/// Adds to the reading what is done about repeated values, if there are any.
void tell_of_spreading(DataEstimate& own, const Measurements& data, Measurements::Step step,
                       BoxView room);

/// An estimator's refusal, at the place where it was named.
InputError located(const ValueError& error, const Location& where, const OptionNames& names);

}  // namespace entrosim
