#include "ir/core/diagnostics.h"
#include "tools/lowerc/page/assets.h"
#include "tools/lowerc/process/memory.h"
#include "tools/lowerc/report/json.h"

#include <fcntl.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/raw_ostream.h>
#include <sys/mman.h>
#include <unistd.h>

namespace lowerc::driver {

using namespace ir;

namespace {

/// Drops all that lies from an `opening` to its `closing`.
std::string without(llvm::StringRef text, llvm::StringRef opening, llvm::StringRef closing) {
  std::string kept;
  while (!text.empty()) {
    const auto [before, rest] = text.split(opening);
    kept += before;
    text = rest.split(closing).second;
  }
  return kept;
}

/// A worker becomes `dot`, and reads the graphs from a file in memory.
void becomeDot(const std::string& program, const std::string& input) {
  setpgid(0, 0); // It may be a script, whose children are to end with it.
  const int graphs = memfd_create("graphs", 0);
  llvm::raw_fd_ostream(graphs, false) << input;
  lseek(graphs, 0, SEEK_SET);
  dup2(graphs, STDIN_FILENO);
  dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
  execl(program.c_str(), "dot", "-Tsvg", nullptr);
}

/// What the page has, less the time to finish it and the memory that it takes already.
Limits limitsOfDot(Limits limits) {
  using namespace std::chrono_literals;
  limits.grace = std::max<Clock::duration>(limits.grace - 150ms, 0ms);
  limits.deadline = std::min(limits.deadline, Clock::now() + 20s);
  limits.leastTime = 0ms;
  // Until it has become `dot`, the worker is a copy of this process.
  const std::size_t own = residentBytes(getpid());
  limits.memoryBytes = std::max(limits.memoryBytes - std::min(limits.memoryBytes, own), 2 * own);
  return limits;
}

std::string runDot(const std::string& input, const Limits& limits) {
  const llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName("dot");
  if (!program) {
    throw Error(code::noPicture, {}, "the page has no pictures, since Graphviz's 'dot' is not installed");
  }
  std::string output;
  Ending ending{isInterrupted() ? backends::Stop::byUser() : backends::Stop::byTime()};
  if (Clock::now() - limits.grace < std::min(limits.deadline, interruptionTime())) {
    const Work work{[&](backends::Supervision& /*supervision*/, const Send& /*send*/) { becomeDot(*program, input); },
                    nullptr, [&](std::string_view text) { output += text; }};
    ending = runInWorkers({work}, 1, limits).front();
  }
  if (!ending.stop.empty()) {
    throw Error(code::noPicture, {}, "Graphviz has not laid out a picture: " + ending.stop.reason);
  }
  return output;
}

} // namespace

std::vector<Markup> layOut(const std::vector<std::string>& graphs, const Limits& limits) {
  const std::string output = runDot(asUtf8(join(graphs, "")), limitsOfDot(limits));
  std::vector<Markup> pictures;
  for (llvm::StringRef rest = output; rest.contains("</svg>");) {
    const auto [picture, further] = rest.split("<svg").second.split("</svg>");
    // Titles would show the nodes' inner names, and ids would clash between pictures.
    const std::string code = without(without(picture, "<title>", "</title>"), "<!--", "-->");
    pictures.push_back({"<svg" + without(code, " id=\"", "\"") + "</svg>"});
    rest = further;
  }
  if (pictures.size() != graphs.size()) {
    throw Error(code::noPicture, {}, "Graphviz has failed on a picture");
  }
  return pictures;
}

} // namespace lowerc::driver
