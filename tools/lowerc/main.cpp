#include "backends/engines/explicit/cluster/launcher.h"
#include "ir/core/diagnostics.h"
#include "tools/lowerc/allocation.h"
#include "tools/lowerc/driver.h"
#include "tools/lowerc/report/text.h"

#include <llvm/ADT/StringRef.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

namespace lowerc::driver {
namespace {

constexpr int badInput = 2;

Console ownConsole() {
  const bool isDumb = llvm::StringRef(std::getenv("TERM")) == "dumb";
  return {.in = std::cin,
          .out = std::cout,
          .err = std::cerr,
          .ownsProcess = true,
          .catchesSignals = true,
          .showsProgress = true,
          .outIsTerminal = !isDumb && isatty(STDOUT_FILENO) != 0,
          .errIsTerminal = !isDumb && isatty(STDERR_FILENO) != 0,
          .allowsColour = llvm::StringRef(std::getenv("NO_COLOR")).empty()};
}

int runAsRank(unsigned rank, const char* program, const std::vector<std::string>& arguments) try {
  // Only the leader reads its arguments, and what the others were asked is not to be dropped.
  const auto agrees = [&](backends::Cluster& cluster) {
    return backends::isUnanimous(cluster, LOWERC_VERSION + ir::join(arguments, std::string(1, '\0')));
  };
  if (rank != backends::Cluster::leader) {
    const std::unique_ptr<backends::Cluster> cluster = backends::joinCluster(program);
    if (agrees(*cluster)) {
      serve(*cluster);
    }
    return 0;
  }
  // mpirun ends the ranks by a signal when it has lost one, and such a run has no report.
  return run(arguments, {.in = std::cin, .out = std::cout, .err = std::cerr, .ownsProcess = true}, [&] {
    std::shared_ptr<backends::Cluster> cluster = backends::joinCluster(program);
    if (!agrees(*cluster)) {
      throw ir::Error(ir::code::badCommandLine, {},
                      "under mpirun, all ranks need the same arguments and release of lowerc");
    }
    return cluster;
  });
} catch (const ir::Error& error) {
  std::cerr << formatDiagnostic(error.diagnostic());
  return badInput;
}

} // namespace
} // namespace lowerc::driver

int main(int argc, char** argv) {
  lowerc::driver::throwWhenMemoryRunsOut();
  // A file that may not grow is a failed write like any other.
  std::signal(SIGXFSZ, SIG_IGN);
  // A caller that ignores this would hide how a worker has ended.
  std::signal(SIGCHLD, SIG_DFL);
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (const std::optional<unsigned> rank = lowerc::backends::launchedRank()) {
    return lowerc::driver::runAsRank(*rank, argv[0], arguments);
  }
  return lowerc::driver::run(arguments, lowerc::driver::ownConsole());
}
