#include "app/team.hpp"

namespace entrosim {

std::unique_ptr<Team> join_mpi_team() { return nullptr; }

}  // namespace entrosim
