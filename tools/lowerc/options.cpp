#include "tools/lowerc/options.h"

#include "ir/diagnostics.h"

#include <CLI/CLI.hpp>
#include <llvm/Support/Threading.h>
#include <unistd.h>

#include <algorithm>

namespace lowerc::driver {

using ir::Error;

namespace {

constexpr const char* usage = R"(Translates and verifies service and process models.

  lowerc check FILE...                  verify the built-in properties and those given
  lowerc --emit=KIND FILE... [-o OUT]   translate

The files form one model: a .bpel process or a .lir model, and any .props files.)";

constexpr const char* examples = R"(Examples:
  lowerc check loan.bpel loan.props
  lowerc --emit=ispl loan.bpel loan.props -o loan.ispl
  lowerc --emit=ir --print-after-all loan.bpel

Exit status: 0 all hold, 1 one is violated, 2 bad input, 3 none is violated but one is undecided.)";

/// Checks a word against those that work, and those that the command line keeps for later.
void requireOneOf(const std::string& what, const std::string& word, const std::vector<std::string>& available,
                  const std::vector<std::string>& reserved) {
  if (std::find(reserved.begin(), reserved.end(), word) != reserved.end()) {
    throw Error(ir::code::unsupported, {},
                "the " + what + " " + ir::inQuotes(word) + " is not supported yet; use " + ir::join(available, " or "));
  }
  if (std::find(available.begin(), available.end(), word) == available.end()) {
    throw Error(ir::code::badCommandLine, {}, ir::unknownNameMessage(what, word, available));
  }
}

std::size_t defaultMemory() {
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE) / 4 * 3;
}

void takeCommand(Options& options) {
  const bool hasCommand = !options.files.empty() && options.files.front().find_first_of("./") == std::string::npos;
  if (options.emit.empty() ? !hasCommand : hasCommand && options.files.front() == "check") {
    throw Error(ir::code::badCommandLine, {},
                "give either 'check' or --emit=KIND, and then the files; see lowerc --help");
  }
  if (options.emit.empty()) {
    requireOneOf("command", options.files.front(), {"check"}, {"lint", "run"});
    options.files.erase(options.files.begin());
  } else {
    requireOneOf("kind of output", options.emit, {"ir", "ispl", "bsts"},
                 {"tfg", "bpa", "promela", "alloy", "ocl", "dot"});
  }
}

} // namespace

Options parseOptions(const std::vector<std::string>& arguments) {
  Options options;
  std::string format = "text";
  std::string engine = "auto";
  std::vector<std::string> passes;
  double seconds = 0;
  std::size_t megabytes = 0;
  options.resources.threads = llvm::hardware_concurrency().compute_thread_count();

  CLI::App app(usage, "lowerc");
  app.footer(examples);
  app.set_version_flag("--version", "lowerc " LOWERC_VERSION);
  app.add_option("files", options.files, "The command, then the files");
  app.add_option("--emit", options.emit, "Translate to ir, ispl or bsts")->type_name("KIND");
  app.add_option("-o", options.output, "Write to this file rather than to standard output")->type_name("OUT");
  app.add_option("--format", format, "text (default) or json");
  app.add_option("--engine", engine, "auto (default) or explicit");
  app.add_option("--property", options.properties, "Only this property; repeatable")
      ->allow_extra_args(false)
      ->type_name("NAME");
  app.add_option("-O", options.level, "2 (default) optimises; 0 runs only the passes that are needed")
      ->check(CLI::IsMember({0, 2}));
  const CLI::Option* passList = app.add_option("--passes", passes, "Run exactly these: slice, abstract-data")
                                    ->delimiter(',')
                                    ->allow_extra_args(false);
  app.add_flag("--print-after-all", options.printAfterAll, "Print the IR to standard error after each pass");
  app.add_option("--time-limit", seconds, "Seconds after which open properties are unknown")
      ->check(CLI::Range(0.001, 1e9));
  app.add_option("--memory-limit", megabytes, "The same for megabytes; by default 3/4 of the machine's")
      ->check(CLI::Range(1, 1 << 30));
  app.add_option("--threads", options.resources.threads, "By default, all cores")->check(CLI::Range(1, 1024));
  app.add_option("--from", options.language, "Read the model as bpel or lir, whatever its extension")
      ->type_name("LANGUAGE");
  try {
    app.parse(std::vector(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::CallForHelp&) {
    return {app.help()};
  } catch (const CLI::CallForVersion& version) {
    return {std::string(version.what()) + "\n"};
  } catch (const CLI::ParseError& error) {
    throw Error(ir::code::badCommandLine, {}, std::string(error.what()) + "; see lowerc --help");
  }

  takeCommand(options);
  requireOneOf("format", format, {"text", "json"}, {"sarif", "html"});
  requireOneOf("engine", engine, {"auto", "explicit"}, {"symbolic", "flavers", "cover", "bpa", "smt"});
  if (!options.language.empty()) {
    requireOneOf("language", options.language, {"bpel", "lir"}, {});
  }
  if (passList->count() > 0) {
    std::erase(passes, "");
    options.passes = passes;
  }
  if (seconds > 0) {
    options.resources.deadline =
        std::chrono::steady_clock::now() + std::chrono::milliseconds(static_cast<std::int64_t>(seconds * 1000));
  }
  options.resources.memoryBytes = megabytes > 0 ? megabytes << 20U : defaultMemory();
  return options;
}

bool wantsJson(const std::vector<std::string>& arguments) {
  const auto isPair = [](const std::string& option, const std::string& value) {
    return option == "--format" && value == "json";
  };
  return std::find(arguments.begin(), arguments.end(), "--format=json") != arguments.end() ||
         std::adjacent_find(arguments.begin(), arguments.end(), isPair) != arguments.end();
}

} // namespace lowerc::driver
