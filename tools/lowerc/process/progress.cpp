#include "tools/lowerc/process/progress.h"

#include <llvm/Support/FormatVariadic.h>
#include <poll.h>
#include <unistd.h>

#include <ostream>
#include <utility>

namespace lowerc::driver {

namespace {

constexpr const char* clearLine = "\r\033[K";

bool canWriteError() {
  pollfd stream{STDERR_FILENO, POLLOUT, 0};
  return poll(&stream, 1, 0) == 1 && stream.revents == POLLOUT;
}

} // namespace

void ProgressLine::show(const backends::Supervision& work) {
  using namespace std::chrono_literals;
  const Clock::time_point now = Clock::now();
  if (!isShown_ || now < due_ || !canWriteError()) {
    return;
  }
  const char* unit = work.unit;
  const std::string line = llvm::formatv("lowerc: {0} s, {1}", (now - start_) / 1s, work.activity.load()).str() +
                           (unit != nullptr ? llvm::formatv(", {0:N} {1}", work.count.load(), unit).str() : "") +
                           (isInterrupted() ? "; stopping" : "");
  isOnTerminal_ = console_.errIsTerminal;
  console_.err << (isOnTerminal_ ? clearLine + line : line + "\n") << std::flush;
  // A log keeps every line, so it gets ever fewer.
  due_ = now + (isOnTerminal_ ? 200ms : std::min<Clock::duration>(now - start_, 30s));
}

void ProgressLine::finish() {
  if (std::exchange(isOnTerminal_, false)) {
    console_.err << clearLine;
  }
  console_.err << std::exchange(deferred_, {}) << std::flush;
}

} // namespace lowerc::driver
