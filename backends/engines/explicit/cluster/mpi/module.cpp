// The cluster of the processes that mpirun has started. It is a module of its own, which is loaded only under mpirun,
// so that other runs neither wait for MPI's libraries nor need them. MPI's default for any error is to end all
// processes.
#include "backends/common/cluster.h"

#include <mpi.h>

#include <algorithm>
#include <chrono>
#include <thread>

namespace lowerc::backends {

namespace {

/// MPI's own waiting keeps a core busy, which a rank that has nothing to do for minutes should not.
template <class IsDone>
void waitUntil(const IsDone& isDone) {
  using namespace std::chrono_literals;
  const auto start = std::chrono::steady_clock::now();
  while (!isDone()) {
    const auto waited = std::chrono::steady_clock::now() - start;
    if (waited < 1ms) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::min<std::chrono::nanoseconds>(waited / 50, 5ms));
    }
  }
}

class MpiCluster final : public Cluster {
public:
  MpiCluster() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
  }
  MpiCluster(const MpiCluster&) = delete;
  MpiCluster& operator=(const MpiCluster&) = delete;
  ~MpiCluster() override { MPI_Finalize(); }

  unsigned rank() const override { return rank_; }
  unsigned size() const override { return size_; }

  void send(unsigned to, Message message) noexcept override {
    const Message& kept = sent_.emplace_back(std::move(message));
    MPI_Isend(kept.data(), static_cast<int>(kept.size()), MPI_UINT64_T, static_cast<int>(to), tag, MPI_COMM_WORLD,
              &requests_.emplace_back());
  }

  Message receive(unsigned from) noexcept override {
    MPI_Status status;
    waitUntil([&] {
      int hasCome = 0;
      MPI_Iprobe(static_cast<int>(from), tag, MPI_COMM_WORLD, &hasCome, &status);
      return hasCome != 0;
    });
    int count = 0;
    MPI_Get_count(&status, MPI_UINT64_T, &count);
    Message message(count);
    MPI_Recv(message.data(), count, MPI_UINT64_T, static_cast<int>(from), tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return message;
  }

  void flush() noexcept override {
    waitUntil([&] {
      int areDone = 0;
      MPI_Testall(static_cast<int>(requests_.size()), requests_.data(), &areDone, MPI_STATUSES_IGNORE);
      return areDone != 0;
    });
    requests_.clear();
    sent_.clear();
  }

private:
  static constexpr int tag = 0;

  int rank_ = 0;
  int size_ = 0;
  std::vector<Message> sent_;
  std::vector<MPI_Request> requests_;
};

} // namespace

/// The caller owns the result.
extern "C" Cluster* lowercJoinCluster() {
  return new MpiCluster();
}

} // namespace lowerc::backends
