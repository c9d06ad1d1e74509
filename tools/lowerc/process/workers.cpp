#include "tools/lowerc/process/workers.h"

#include "tools/lowerc/process/memory.h"

#include <fcntl.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/raw_ostream.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <list>
#include <utility>

namespace lowerc::driver {

namespace {

/// In memory that a worker shares with its parent, so that it outlasts the worker.
struct SharedState {
  backends::Supervision supervision;
  std::atomic<bool> hasFailedAllocation = false;
  std::atomic<bool> hasFinished = false;
};

/// Null unless this process is a worker.
SharedState* ownState = nullptr;
std::atomic<bool> hasOwnFailure = false;

class Pipe {
public:
  Pipe() {
    if (pipe(ends_.data()) != 0) {
      throw std::system_error(errno, std::generic_category());
    }
    // The number of a standard stream is free if the user has closed that.
    for (int& end : ends_) {
      close(std::exchange(end, fcntl(end, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)));
    }
    fcntl(readEnd(), F_SETFL, O_NONBLOCK);
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    close(readEnd());
    closeWriteEnd();
  }

  /// Negative once all has been read.
  int readEnd() const { return ends_[0]; }
  int writeEnd() const { return ends_[1]; }
  void closeWriteEnd() { close(std::exchange(ends_[1], -1)); }

  /// Passes on one block of what has arrived. False if there is none.
  bool read(const std::function<void(std::string_view)>& take) {
    std::array<char, 1U << 16U> block;
    const auto count = readEnd() < 0 ? -1 : ::read(readEnd(), block.data(), block.size());
    if (count == 0) {
      close(std::exchange(ends_[0], -1));
    } else if (count > 0) {
      take({block.data(), static_cast<std::size_t>(count)});
    }
    return count > 0;
  }

private:
  std::array<int, 2> ends_{-1, -1};
};

/// The parent's side of one worker.
class Worker {
public:
  /// `inherited` is the memory that it starts with, but is not to answer for.
  Worker(const Work& work, const Limits& limits, std::size_t inherited, Ending& ending)
      : work_(work), limits_(limits), inherited_(inherited), ending_(ending), state_(share(), unshare),
        deadline_(limits.timeForEach ? start_ + *limits.timeForEach : limits.deadline) {
    const pid_t parent = getpid();
    process_ = fork();
    if (process_ < 0) {
      throw std::system_error(errno, std::generic_category());
    }
    if (process_ == 0) {
      serve(parent);
    }
    messages_.closeWriteEnd();
    output_.closeWriteEnd();
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() {
    if (process_ > 0) {
      killAll();
    }
  }

  const backends::Supervision& supervision() const { return state_->supervision; }

  void addPipes(std::vector<pollfd>& pipes) const {
    pipes.push_back({messages_.readEnd(), POLLIN, 0});
    pipes.push_back({output_.readEnd(), POLLIN, 0});
  }

  /// Takes what has arrived, and enforces the limits. Returns whether the worker has ended.
  bool attend() {
    const bool isDone = state_->hasFinished || !ending_.stop.empty();
    const bool hadMessages = messages_.read([&](std::string_view bytes) { receive(bytes); });
    const bool hadOutput = output_.read(work_.onOutput);
    const Clock::time_point now = Clock::now();
    ending_.activity = state_->supervision.activity;
    if (messages_.readEnd() < 0 && output_.readEnd() < 0) {
      reap();
      return true;
    }
    if (!isDone && !hasLostMessage_) {
      enforceLimits(now);
      doneAt_ = now;
    }
    // The system takes its time to free gigabytes, and the report need not wait for that.
    return isDone && !hadMessages && !hadOutput && now > doneAt_ + patience;
  }

  static constexpr std::chrono::milliseconds tick{5};

private:
  static constexpr std::chrono::milliseconds patience{100};

  static SharedState* share() {
    void* page = mmap(nullptr, sizeof(SharedState), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED) {
      throw std::system_error(errno, std::generic_category());
    }
    return new (page) SharedState();
  }

  static void unshare(SharedState* state) {
    state->~SharedState();
    munmap(state, sizeof(SharedState));
  }

  [[noreturn]] void serve(pid_t parent) noexcept {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) {
      _exit(1);
    }
    ownState = state_.get();
    hasOwnFailure = false;
    if (work_.onOutput) {
      dup2(output_.writeEnd(), STDOUT_FILENO);
      dup2(output_.writeEnd(), STDERR_FILENO);
    }
    llvm::raw_fd_ostream stream(messages_.writeEnd(), false);
    work_.run(state_->supervision, [&](std::string_view message) {
      const std::size_t size = message.size();
      stream.write(reinterpret_cast<const char*>(&size), sizeof(size)) << message;
      stream.flush();
    });
    state_->hasFinished = true;
    _exit(0);
  }

  /// With the group that it may have started.
  void killAll() const {
    kill(-process_, SIGKILL);
    kill(process_, SIGKILL);
  }

  void receive(std::string_view bytes) try {
    if (!hasLostMessage_) {
      assemble(bytes);
    }
  } catch (const std::bad_alloc&) {
    hasLostMessage_ = true;
    ending_.stop = backends::Stop::byLackOfMemory();
    killAll();
  }

  /// Each message follows its length.
  void assemble(std::string_view bytes) {
    received_ += bytes.size();
    while (!bytes.empty() || (hasLength_ && wanted_ == 0)) {
      const std::string_view part = bytes.substr(0, wanted_ - pending_.size());
      pending_ += part;
      bytes.remove_prefix(part.size());
      if (pending_.size() < wanted_) {
        return;
      }
      if (hasLength_) {
        work_.onMessage(std::exchange(pending_, {}));
        wanted_ = sizeof(wanted_);
      } else {
        std::memcpy(&wanted_, pending_.data(), sizeof(wanted_));
        pending_.clear();
        pending_.reserve(wanted_);
      }
      hasLength_ = !hasLength_;
    }
  }

  void enforceLimits(Clock::time_point now) {
    if (isInterrupted() && !std::exchange(knowsOfInterruption_, true)) {
      kill(-process_, SIGTERM);
      kill(process_, SIGTERM);
    }
    if (now - limits_.grace > std::min(deadline_, interruptionTime()) &&
        now > start_ + limits_.leastTime.value_or(Clock::duration())) {
      ending_.stop = isInterrupted() ? backends::Stop::byUser() : backends::Stop::byTime();
    } else if (now > measuredAt_ + tick) {
      measuredAt_ = now;
      const std::size_t used = residentBytes(process_) + received_;
      ending_.stop =
          used - std::min(used, inherited_) > limits_.memoryBytes ? backends::Stop::byMemoryLimit() : backends::Stop();
    }
    if (!ending_.stop.empty()) {
      killAll();
    }
  }

  void reap() {
    int status = 0;
    llvm::sys::RetryAfterSignal(-1, [&] { return waitpid(process_, &status, 0); });
    process_ = 0;
    const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (state_->hasFinished && !hasLostMessage_) {
      ending_.stop = {};
      return;
    }
    if (status == 0 || !ending_.stop.empty()) {
      return;
    }
    if (state_->hasFailedAllocation) {
      ending_.stop = backends::Stop::byLackOfMemory();
    } else if (signal == SIGKILL) {
      ending_.stop = {backends::Stop::Cause::Memory, "the system has ended the work, probably since memory ran out"};
    } else if (signal == SIGINT || signal == SIGTERM) {
      ending_.stop = backends::Stop::byUser();
    } else if (signal == SIGXCPU) {
      ending_.stop = backends::Stop::byTime();
    } else {
      ending_.crash = signal != 0 ? strsignal(signal) : "exit status " + std::to_string(WEXITSTATUS(status));
    }
  }

  const Work& work_;
  const Limits& limits_;
  std::size_t inherited_;
  Ending& ending_;
  std::unique_ptr<SharedState, void (*)(SharedState*)> state_;
  Pipe messages_;
  Pipe output_;
  pid_t process_ = 0;
  Clock::time_point start_ = Clock::now();
  Clock::time_point deadline_;
  Clock::time_point measuredAt_ = start_;
  Clock::time_point doneAt_ = start_;
  bool knowsOfInterruption_ = isInterrupted();
  std::size_t received_ = 0;
  /// The part of a length or a message that has arrived, and the size of the whole.
  std::string pending_;
  std::size_t wanted_ = sizeof(std::size_t);
  bool hasLength_ = false;
  bool hasLostMessage_ = false;
};

} // namespace

std::vector<Ending> runInWorkers(const std::vector<Work>& all, unsigned width, const Limits& limits,
                                 const OnProgress& observe) {
  const auto mayStart = [&] { return !isInterrupted() || limits.leastTime; };
  // A later worker inherits what the earlier ones have sent.
  const std::size_t ownAtStart = all.size() > 1 ? residentBytes(getpid()) : 0;
  std::vector<Ending> endings(all.size());
  std::list<Worker> workers;
  std::size_t next = 0;
  while (!workers.empty() || (next < all.size() && mayStart())) {
    for (; next < all.size() && workers.size() < width && mayStart(); ++next) {
      try {
        const std::size_t inherited = next > 0 ? std::max(residentBytes(getpid()), ownAtStart) - ownAtStart : 0;
        workers.emplace_back(all[next], limits, inherited, endings[next]);
      } catch (const std::system_error& refusal) {
        endings[next].stop.reason = "no process could be started for the work: " + refusal.code().message();
      }
    }
    if (workers.empty()) {
      continue;
    }
    if (observe) {
      observe(next - workers.size(), workers.front().supervision());
    }
    std::vector<pollfd> pipes;
    for (const Worker& worker : workers) {
      worker.addPipes(pipes);
    }
    poll(pipes.data(), pipes.size(), Worker::tick.count());
    workers.remove_if(std::mem_fn(&Worker::attend));
  }
  for (; next < all.size(); ++next) {
    endings[next].stop = backends::Stop::byUser();
  }
  return endings;
}

void noteFailedAllocation() noexcept {
  hasOwnFailure = true;
  if (ownState != nullptr) {
    ownState->hasFailedAllocation = true;
  }
}

bool hasFailedAllocation() {
  return hasOwnFailure;
}

} // namespace lowerc::driver
