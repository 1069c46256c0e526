#include <mpi.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <thread>

#include "core/error.hpp"
#include "engine/communicator.hpp"

namespace entrosim {
namespace {

/// MPI's own waiting spins, which would take a core from the workers.
void await(MPI_Request& request) {
  for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE), done == 0;) {
    std::this_thread::sleep_for(std::chrono::microseconds(300));
  }
}

/// Counts are ints, so long messages go in pieces.
template <class Start>
void in_pieces(std::string& bytes, const Start& start) {
  constexpr std::size_t most = std::size_t{1} << 30;
  for (std::size_t at = 0; at < bytes.size(); at += most) {
    MPI_Request request{};
    start(&bytes[at], static_cast<int>(std::min(most, bytes.size() - at)), &request);
    await(request);
  }
}

class MpiCommunicator final : public Communicator {
 public:
  MpiCommunicator() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
    if (size_ == 1) {
      throw InputError(
          "the launcher belongs to another MPI than this build, so the ranks cannot meet; use the "
          "mpirun of the MPI that entrosim was built with");
    }
  }

  int rank() const override { return rank_; }
  int size() const override { return size_; }

  std::vector<std::string> gather(std::string own) override {
    const std::uint64_t length = own.size();
    std::vector<std::uint64_t> lengths(static_cast<std::size_t>(size_));
    MPI_Request request{};
    MPI_Igather(&length, 1, MPI_UINT64_T, lengths.data(), 1, MPI_UINT64_T, 0, MPI_COMM_WORLD,
                &request);
    await(request);
    if (!leads()) {
      in_pieces(own, [](char* data, int count, MPI_Request* sent) {
        MPI_Isend(data, count, MPI_BYTE, 0, 0, MPI_COMM_WORLD, sent);
      });
      return {};
    }
    std::vector<std::string> all{std::move(own)};
    for (int sender = 1; sender < size_; ++sender) {
      in_pieces(all.emplace_back(lengths[static_cast<std::size_t>(sender)], '\0'),
                [&](char* data, int count, MPI_Request* got) {
                  MPI_Recv(data, count, MPI_BYTE, sender, 0, MPI_COMM_WORLD,
                           MPI_STATUS_IGNORE);  // it is on its way
                  *got = MPI_REQUEST_NULL;
                });
    }
    return all;
  }

  void broadcast(std::string& bytes) override {
    std::uint64_t length = bytes.size();
    MPI_Request request{};
    MPI_Ibcast(&length, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD, &request);
    await(request);
    bytes.resize(length);
    in_pieces(bytes, [](char* data, int count, MPI_Request* shared) {
      MPI_Ibcast(data, count, MPI_BYTE, 0, MPI_COMM_WORLD, shared);
    });
  }

  void finish() override { MPI_Finalize(); }
  void abort(int status) override { MPI_Abort(MPI_COMM_WORLD, status); }

 private:
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace

std::unique_ptr<Communicator> mpi_ranks() { return std::make_unique<MpiCommunicator>(); }

}  // namespace entrosim
