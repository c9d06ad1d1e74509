#include "tools/lowerc/workers.h"

#include <llvm/Support/Errno.h>
#include <llvm/Support/raw_ostream.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <list>

namespace lowerc::driver {

namespace {

class WorkerPool {
public:
  using Clock = std::chrono::steady_clock;
  using Job = std::function<std::string(std::size_t)>;

  WorkerPool(std::size_t count, const backends::Resources& resources) : resources_(resources), deliveries_(count) {}

  std::vector<Delivery> run(unsigned width, std::optional<std::chrono::milliseconds> allowed, const Job& job) {
    std::size_t next = 0;
    while (!workers_.empty() || (next < deliveries_.size() && !isStopping_)) {
      for (; next < deliveries_.size() && workers_.size() < width && !isStopping_; ++next) {
        start(next, job, allowed ? Clock::now() + *allowed + grace : Clock::time_point::max());
      }
      resources_.showCount(next - workers_.size(), "models done");
      awaitNews();
      enforceLimits();
    }
    return std::move(deliveries_);
  }

private:
  /// For a job to end by itself and report.
  static constexpr std::chrono::seconds grace{5};

  struct Worker {
    std::size_t job;
    pid_t process;
    int pipe;
    Clock::time_point deadline;
  };

  [[noreturn]] static void work(std::size_t index, const Job& job, int pipe) noexcept {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    llvm::raw_fd_ostream stream(pipe, false, true);
    stream << job(index);
    _exit(stream.has_error() ? 1 : 0);
  }

  void start(std::size_t index, const Job& job, Clock::time_point deadline) {
    deliveries_[index].wasStarted = true;
    std::array<int, 2> ends{-1, -1};
    const pid_t process = pipe(ends.data()) == 0 ? fork() : -1;
    if (process == 0) {
      work(index, job, ends[1]);
    }
    if (process < 0) {
      deliveries_[index].failure = "no process could be started for it: " + llvm::sys::StrError();
      close(ends[0]);
    } else {
      workers_.push_back({index, process, ends[0], deadline});
    }
    close(ends[1]);
  }

  void awaitNews() {
    constexpr int milliseconds = 20;
    std::vector<pollfd> pipes;
    for (const Worker& worker : workers_) {
      pipes.push_back({worker.pipe, POLLIN, 0});
    }
    poll(pipes.data(), pipes.size(), milliseconds);
    auto polled = pipes.begin();
    workers_.remove_if([&](const Worker& worker) { return (polled++)->revents != 0 && !readFrom(worker); });
  }

  /// False once the worker has ended.
  bool readFrom(const Worker& worker) {
    Delivery& delivery = deliveries_[worker.job];
    std::array<char, 1U << 16U> block{};
    if (const auto count = llvm::sys::RetryAfterSignal(-1, ::read, worker.pipe, block.data(), block.size());
        count > 0) {
      delivery.bytes.append(block.data(), count);
      return true;
    }
    close(worker.pipe);
    int status = 0;
    llvm::sys::RetryAfterSignal(-1, [&] { return waitpid(worker.process, &status, 0); });
    if (status != 0 && isStopping_) {
      delivery.failure = backends::stop::byUser;
    } else if (status != 0 && delivery.failure.empty()) {
      delivery.failure = WIFSIGNALED(status)
                             ? "its check was ended by a signal: " + std::string(strsignal(WTERMSIG(status)))
                             : "its check has failed";
    }
    return false;
  }

  void enforceLimits() {
    const bool hasJustStopped = !isStopping_ && resources_.isOver();
    isStopping_ = isStopping_ || hasJustStopped;
    for (Worker& worker : workers_) {
      if (hasJustStopped) {
        kill(worker.process, SIGTERM);
        worker.deadline = std::min(worker.deadline, Clock::now() + grace);
      } else if (Clock::now() > worker.deadline) {
        kill(worker.process, SIGKILL);
        deliveries_[worker.job].failure = isStopping_ ? backends::stop::byUser : backends::stop::byTime;
      }
    }
  }

  const backends::Resources& resources_;
  std::vector<Delivery> deliveries_;
  std::list<Worker> workers_;
  bool isStopping_ = false;
};

} // namespace

std::vector<Delivery> runInWorkers(std::size_t count, unsigned width, std::optional<std::chrono::milliseconds> allowed,
                                   const backends::Resources& resources,
                                   const std::function<std::string(std::size_t)>& job) {
  return WorkerPool(count, resources).run(width, allowed, job);
}

} // namespace lowerc::driver
