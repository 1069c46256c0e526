#include "engine/communicator.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "core/error.hpp"
#include "core/text.hpp"
#include "engine/threads.hpp"

namespace entrosim {
namespace {

/// MPI_Init is slow and fragile without a launcher, so it is called only under one.
bool launched_as_several() {
  const auto several = [](const char* name) {
    const char* value = std::getenv(name);
    return value && std::string_view(value) != "1";
  };
  if (std::getenv("OMPI_COMM_WORLD_SIZE")) return several("OMPI_COMM_WORLD_SIZE");
  return several("PMI_SIZE") || (std::getenv("PMIX_RANK") && several("SLURM_STEP_NUM_TASKS"));
}

}  // namespace

int Communicator::fair_threads() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  cpu_set_t cpus{};
  sched_getaffinity(0, sizeof cpus, &cpus);
  const std::string place = std::to_string(
      digest(host.data() + std::string(reinterpret_cast<const char*>(&cpus), sizeof cpus)));
  std::string places = join(gather(place), " ");
  broadcast(places);
  const auto sharing = static_cast<int>(std::ranges::count(split(places, " "), place));
  return std::clamp(CPU_COUNT(&cpus) / sharing, 1, default_threads());
}

std::unique_ptr<Communicator> launched_ranks() {
  if (!launched_as_several()) return std::make_unique<Communicator>();
#ifdef ENTROSIM_HAS_MPI
  return mpi_ranks();
#endif
  throw InputError(
      "this build has no MPI, so each rank would repeat the whole study; rebuild with MPI "
      "installed, or use --shard I/N and 'entrosim merge'");
}

}  // namespace entrosim
