#include "backends/cluster/launcher.h"
#include "tools/lowerc/driver.h"
#include "tools/lowerc/options.h"
#include "tools/lowerc/reports/json.h"
#include "tools/lowerc/reports/text.h"

#include <llvm/ADT/StringRef.h>
#include <unistd.h>

#include <iostream>
#include <sstream>

namespace lowerc::driver {
namespace {

constexpr int badInput = 2;

Console ownConsole() {
  const bool isDumb = llvm::StringRef(std::getenv("TERM")) == "dumb";
  return {.in = std::cin,
          .out = std::cout,
          .err = std::cerr,
          .catchesSignals = true,
          .showsProgress = true,
          .outIsTerminal = !isDumb && isatty(STDOUT_FILENO) != 0,
          .errIsTerminal = !isDumb && isatty(STDERR_FILENO) != 0,
          .allowsColour = llvm::StringRef(std::getenv("NO_COLOR")).empty()};
}

int runAsRank(unsigned rank, const char* program, const std::vector<std::string>& arguments) try {
  std::unique_ptr<backends::Cluster> cluster = backends::joinCluster(program);
  // Only the leader reads its arguments, and what the others were asked is not to be dropped.
  if (!backends::isUnanimous(*cluster, LOWERC_VERSION + ir::join(arguments, std::string(1, '\0')))) {
    if (rank != backends::Cluster::leader) {
      return 0;
    }
    throw ir::Error(ir::code::badCommandLine, {},
                    "under mpirun, all ranks need the same arguments and release of lowerc");
  }
  // A run that loses a rank has no report.
  std::ostringstream report;
  const int status = run(arguments, {std::cin, report, std::cerr}, cluster.get());
  cluster.reset();
  return (std::cout << report.view()).flush() ? status : badInput;
} catch (const ir::Error& error) {
  if (rank == backends::Cluster::leader && formatIn(arguments) == Format::Json) {
    std::cout << formatJson({.diagnostics = error.diagnostics()});
  } else {
    std::cerr << formatDiagnostic(error.diagnostic());
  }
  return badInput;
}

} // namespace
} // namespace lowerc::driver

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (const std::optional<unsigned> rank = lowerc::backends::launchedRank()) {
    return lowerc::driver::runAsRank(*rank, argv[0], arguments);
  }
  return lowerc::driver::run(arguments, lowerc::driver::ownConsole());
}
