#include "tools/lowerc/supervisor.h"

#include <llvm/Support/FormatVariadic.h>

#include <condition_variable>
#include <csignal>
#include <mutex>
#include <ostream>

namespace lowerc::driver {

using namespace std::chrono_literals;

namespace {

using Clock = std::chrono::steady_clock;

constexpr Clock::time_point never = Clock::time_point::min();
std::atomic<Clock::time_point> interruptedAt = never;

/// A later signal ends the process, unless it is only the first one again: a whole group gets it, and passes it on.
void onInterruption(int signal) {
  Clock::time_point first = never;
  if (!interruptedAt.compare_exchange_strong(first, Clock::now()) && Clock::now() > first + 1s) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
}

} // namespace

Supervisor::Supervisor(backends::Resources& resources, const Console& console, bool showsProgress)
    : resources_(resources), console_(console), showsProgress_(showsProgress && console.showsProgress) {
  resources.oversight = &oversight_;
  if (console.catchesSignals) {
    std::signal(SIGINT, onInterruption);
    std::signal(SIGTERM, onInterruption);
  }
  thread_ = std::jthread(
      [this, deadline = resources.deadline](const std::stop_token& dismissal) { watch(dismissal, deadline); });
}

Supervisor::~Supervisor() {
  thread_.request_stop();
  thread_.join();
  resources_.oversight = nullptr;
}

bool Supervisor::isInterrupted() {
  return interruptedAt.load() != never;
}

void Supervisor::watch(const std::stop_token& dismissal, Clock::time_point deadline) {
  constexpr const char* clearLine = "\r\033[K";
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any alarm;
  const Clock::time_point start = Clock::now();
  Clock::time_point due = start + 1s;
  bool hasShown = false;
  while (!alarm.wait_for(lock, dismissal, 20ms, [&] { return dismissal.stop_requested(); })) {
    const Clock::time_point now = Clock::now();
    oversight_.isInterrupted = isInterrupted();
    if (oversight_.isInterrupted || now > deadline) {
      oversight_.end.request_stop();
    }
    // Readers do not look up from their work, and there are no results to lose yet.
    if (oversight_.isInterrupted && oversight_.activity == backends::Oversight::reading &&
        now > interruptedAt.load() + 200ms) {
      std::signal(SIGINT, SIG_DFL);
      std::raise(SIGINT);
    }
    if (showsProgress_ && now >= due) {
      const std::string line = progressAfter(std::chrono::duration_cast<std::chrono::seconds>(now - start));
      console_.err << (console_.errIsTerminal ? clearLine + line : line + "\n") << std::flush;
      // A log keeps every line, so it gets ever fewer.
      due = now + (console_.errIsTerminal ? 200ms : std::min<Clock::duration>(now - start, 30s));
      hasShown = true;
    }
  }
  if (hasShown && console_.errIsTerminal) {
    console_.err << clearLine << std::flush;
  }
}

std::string Supervisor::progressAfter(std::chrono::seconds taken) const {
  const char* unit = oversight_.unit;
  return llvm::formatv("lowerc: {0} s, {1}", taken.count(), oversight_.activity.load()).str() +
         (unit != nullptr ? llvm::formatv(", {0:N} {1}", oversight_.count.load(), unit).str() : "") +
         (oversight_.isInterrupted ? "; stopping" : "");
}

} // namespace lowerc::driver
