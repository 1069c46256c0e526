#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/polymorphic.hpp"

namespace entrosim {

/// The processes of one run: the ranks under an MPI launcher, and otherwise this one alone. Every
/// rank must make the same calls in the same order. The leader, rank 0, owns the result file.
class Communicator : public Polymorphic {
 public:
  virtual int rank() const { return 0; }
  virtual int size() const { return 1; }
  bool leads() const { return rank() == 0; }

  /// The leader gets every rank's bytes, by rank; the others get nothing.
  virtual std::vector<std::string> gather(std::string own) { return {std::move(own)}; }
  /// Everyone gets the leader's bytes.
  virtual void broadcast(std::string& /*bytes*/) {}
  /// Ends the run together.
  virtual void finish() {}
  /// Ends the other ranks after an error in this one.
  virtual void abort(int /*status*/) {}

  /// This rank's share of the CPUs that it may use, if others may use the same ones.
  int fair_threads();
};

/// Throws InputError if the program was started as several ranks but was built without MPI.
std::unique_ptr<Communicator> launched_ranks();

/// Defined only in a build with MPI.
std::unique_ptr<Communicator> mpi_ranks();

}  // namespace entrosim
