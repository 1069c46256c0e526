#include "engine/communicator.hpp"

namespace entrosim {

std::unique_ptr<Communicator> mpi_ranks() { return nullptr; }

}  // namespace entrosim
