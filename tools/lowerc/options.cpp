#include "tools/lowerc/options.h"

#include "ir/diagnostics.h"

#include <CLI/CLI.hpp>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Threading.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <map>

namespace lowerc::driver {

using ir::Error;

namespace {

constexpr const char* usage = R"(Translates and verifies service and process models.

  lowerc check FILE...                  verify the built-in properties and those given
  lowerc certify FILE...                check the proofs that check has written with --certificate
  lowerc lint FILE...                   apply the static rules to each file, or each process under a folder
  lowerc match FOLDER POLICY...         list the services that respect a contract
  lowerc run FILE...                    simulate, by a scenario or at random; or check a folder of recorded messages
  lowerc --emit=KIND FILE... [-o OUT]   translate

Except for lint and match, the files form one model: .bpel processes, Little-JIL .ljx and .jul files, the .wsdl, .wscl
and .clix files of a conversation, an .ispl, .sess, .spec, .usage or .lir model, and any .props and .policy files.)";

constexpr const char* examples = R"(Examples:
  lowerc check loan.bpel loan.props
  lowerc check shop.bpel bank.bpel --bound queue=2 --partners=unreliable
  lowerc check auction.ljx auction.props --engine=flavers --bound depth=3
  lowerc check game.ispl --strategies=uniform --show-strategies
  lowerc lint processes/
  lowerc --emit=ispl loan.bpel loan.props -o loan.ispl
  lowerc --emit=ir --print-after-all loan.bpel

Exit status: 0 all hold, 1 one is violated, lint found an error or a run broke its scenario, 2 bad input,
3 none is violated but one is bounded or unknown.)";

const std::map<std::string, Engine>& engines() {
  static const std::map<std::string, Engine> named = {
      {"auto", Engine::Auto},   {"explicit", Engine::Explicit}, {"flavers", Engine::Flavers},  {"bpa", Engine::Bpa},
      {"cover", Engine::Cover}, {"smt", Engine::Smt},           {"symbolic", Engine::Symbolic}};
  return named;
}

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

template <class Entry>
std::vector<std::string> keysOf(const std::map<std::string, Entry>& table) {
  std::vector<std::string> keys;
  keys.reserve(table.size());
  for (const auto& [key, entry] : table) {
    keys.push_back(key);
  }
  return keys;
}

void takeCommand(Options& options) {
  static const std::map<std::string, Command> commands = {{"certify", Command::Certify},
                                                          {"check", Command::Check},
                                                          {"lint", Command::Lint},
                                                          {"match", Command::Match},
                                                          {"run", Command::Run}};
  const bool hasCommand = !options.files.empty() && options.files.front().find_first_of("./") == std::string::npos;
  if (options.emit.empty() ? !hasCommand : hasCommand && commands.contains(options.files.front())) {
    throw Error(ir::code::badCommandLine, {},
                "give one of 'check', 'certify', 'lint', 'match', 'run' and --emit=KIND, and then the files; see "
                "lowerc --help");
  }
  if (options.emit.empty()) {
    requireOneOf("command", options.files.front(), keysOf(commands), {});
    options.command = commands.at(options.files.front());
    options.files.erase(options.files.begin());
  } else {
    requireOneOf("kind of output", options.emit, {"ir", "ispl", "bsts", "tfg", "dot", "bpa", "alloy", "ocl", "promela"},
                 {});
    options.command = Command::Emit;
  }
}

void takeBound(const std::string& setting, Options& options) {
  // Each unit is a copy of some part of the model.
  static const std::map<std::string, int> most = {{"instances", 16}, {"queue", 64},         {"handlers", 16},
                                                  {"branches", 64},  {"compensations", 64}, {"depth", 64},
                                                  {"path", 32},      {"history", 200},      {"repeats", 64}};
  const auto [written, number] = llvm::StringRef(setting).split('=');
  const std::string name = written.str();
  requireOneOf("bound", name, keysOf(most), {});
  int value = 0;
  if (number.getAsInteger(10, value) || value < 1 || value > most.at(name)) {
    throw Error(ir::code::badCommandLine, {},
                "write --bound " + name + "=N, with N from 1 to " + std::to_string(most.at(name)));
  }
  options.givenBounds[name] = value;
}

void applyBounds(Options& options) {
  const auto apply = [&](const std::string& name, auto&... settings) {
    if (const auto given = options.givenBounds.find(name); given != options.givenBounds.end()) {
      ((settings = given->second), ...);
    }
  };
  apply("instances", options.bpel.bounds.instances, options.jil.instances, options.bounds.instances);
  apply("queue", options.bpel.bounds.queue, options.jil.queue);
  apply("handlers", options.bpel.bounds.handlers, options.jil.handlers);
  apply("branches", options.bpel.bounds.branches);
  apply("compensations", options.bpel.bounds.compensations);
  apply("depth", options.jil.depth, options.bounds.depth);
  apply("history", options.history);
  apply("repeats", options.conversation.repeats);
  apply("path", options.longestPath);
}

template <class Meaning>
Meaning choose(const std::string& what, const std::string& word, const std::map<std::string, Meaning>& available,
               const std::vector<std::string>& reserved) {
  requireOneOf(what, word, keysOf(available), reserved);
  return available.at(word);
}

/// CLI11 would take -1 as the largest number.
std::uint64_t wholeNumber(const std::string& option, const std::string& written) {
  std::uint64_t value = 0;
  if (llvm::StringRef(written).getAsInteger(10, value)) {
    throw Error(ir::code::badCommandLine, {}, option + " takes a whole number, not " + ir::inQuotes(written));
  }
  return value;
}

void addModelOptions(CLI::App& app, Options& options) {
  const auto addRepeatable = [&](const std::string& name, const std::string& type, const std::string& help,
                                 const std::function<void(const std::string&)>& take) {
    app.add_option(name, CLI::callback_t(), help)->type_name(type)->take_all()->each(take);
  };
  addRepeatable("-I", "DIR", "Also look here for WSDL and XSD files; repeatable", [&](const std::string& folder) {
    if (std::error_code problem; !std::filesystem::is_directory(folder, problem)) {
      throw Error(ir::code::badCommandLine, {}, "-I takes a folder, and " + ir::inQuotes(folder) + " is none");
    }
    options.bpel.searchFolders.push_back(folder);
  });
  addRepeatable("--bound", "NAME=N",
                "instances, queue, handlers, branches, compensations, depth, path, history or repeats; repeatable",
                [&](const std::string& setting) { takeBound(setting, options); });
  addRepeatable("--connect", "A.LINK=B.LINK", "Join these partner links of two processes; repeatable",
                [&](const std::string& connection) { options.bpel.connections.push_back(connection); });
  app.add_option("--root", options.jil.root, "The Little-JIL step to run; by default the first export")
      ->type_name("STEP");
  app.add_option_function<std::string>(
      "--partners",
      [&](const std::string& kind) {
        requireOneOf("kind of partners", kind, {"reliable", "unreliable"}, {});
        options.bpel.hasUnreliablePartners = kind == "unreliable";
      },
      "reliable (default), or unreliable: they may also fail in undeclared ways, or never call back");
}

void addRunOptions(CLI::App& app, Options& options) {
  app.add_option_function<std::string>(
         "--seed", [&](const std::string& seed) { options.seed = wholeNumber("--seed", seed); },
         "For run: the seed of its random choices")
      ->type_name("N");
  app.add_option_function<std::string>(
         "--steps", [&](const std::string& steps) { options.steps = wholeNumber("--steps", steps); },
         "For run: the most steps to take")
      ->type_name("N");
}

/// An option that would have no effect is more likely a mistake than not.
void refuseIdleOptions(const CLI::App& app, Command command) {
  const auto refuse = [&](const std::vector<std::string>& names, const std::string& why) {
    for (const std::string& name : names) {
      if (app.count(name) > 0) {
        throw Error(ir::code::badCommandLine, {}, name + why);
      }
    }
  };
  if (command != Command::Run) {
    refuse({"--seed", "--steps"}, " belongs to 'lowerc run'");
  }
  if (command == Command::Certify) {
    refuse({"--each", "--engine"}, " belongs to 'lowerc check'");
    if (app.count("--certificate") == 0) {
      throw Error(ir::code::badCommandLine, {}, "name the proofs to check with --certificate FILE");
    }
  } else if (command != Command::Check || app.count("--each") > 0) {
    refuse({"--certificate"}, " belongs to 'lowerc check' of one model, and to 'lowerc certify'");
  }
  if (command != Command::Check || app.count("--each") > 0) {
    refuse({"--messages"}, " belongs to 'lowerc check' of one model");
  }
  if (command != Command::Check) {
    refuse({"--show-strategies"}, " belongs to 'lowerc check'");
  }
  if (command == Command::Lint || command == Command::Run) {
    refuse({"--stats"}, " belongs to the commands that run passes");
  }
  if (command == Command::Lint) {
    refuse({"--strategies", "--bound", "--connect", "--partners", "--property", "--passes"},
           " means nothing to 'lowerc lint'");
  } else if (command == Command::Emit || command == Command::Run) {
    refuse({"--each"}, " belongs to 'lowerc check'");
  }
}

} // namespace

std::string nameOf(Engine engine) {
  const auto isIt = [&](const auto& entry) { return entry.second == engine; };
  return std::find_if(engines().begin(), engines().end(), isIt)->first;
}

Options parseOptions(const std::vector<std::string>& arguments) {
  Options options;
  std::string format = "text";
  std::string engine = "auto";
  std::string language;
  std::string strategies = "perfect";
  std::vector<std::string> passes;
  double seconds = 0;
  std::size_t megabytes = 0;
  options.resources.threads = llvm::hardware_concurrency().compute_thread_count();

  CLI::App app(usage, "lowerc");
  app.footer(examples);
  app.set_version_flag("--version", "lowerc " LOWERC_VERSION);
  app.add_option("files", options.files, "The command, then the files");
  app.add_option("--emit", options.emit,
                 "Translate to ir, ispl, promela, bsts, bpa, alloy, ocl, tfg, or dot to draw the tfg or configurations")
      ->type_name("KIND");
  app.add_option("-o", options.output, "Write to this file rather than to standard output")->type_name("OUT");
  app.add_option("--format", format, "text (default) or json");
  app.add_option("--engine", engine, "auto (default), explicit, symbolic, flavers, bpa, cover or smt");
  app.add_option("--strategies", strategies, "perfect (default), or uniform: agents choose by what they see");
  app.add_flag("--show-strategies", options.showsStrategies, "Print the strategies that true formulas claim");
  app.add_option("--certificate", options.certificate,
                 "The proofs of the cover engine: check writes, certify reads them")
      ->type_name("FILE");
  app.add_option("--messages", options.messages, "Write the XML messages of a conversation's runs into this folder")
      ->type_name("DIR");
  const CLI::Option* noRefinement =
      app.add_flag("--no-refine")->description("For flavers: add no constraints, so that a spurious path is unknown");
  app.add_option("--property", options.properties, "Only this property; repeatable")
      ->allow_extra_args(false)
      ->type_name("NAME");
  app.add_option("-O", options.level, "2 (default) optimises; 0 runs only the passes that are needed")
      ->check(CLI::IsMember({0, 2}));
  const CLI::Option* passList = app.add_option("--passes", passes, "Run exactly these, such as slice,abstract-data")
                                    ->delimiter(',')
                                    ->allow_extra_args(false);
  app.add_flag("--print-after-all", options.printAfterAll, "Print the IR to standard error after each pass");
  app.add_flag_callback(
      "--stats", [&] { options.passStatistics = std::make_shared<std::vector<PassStatistics>>(); },
      "Show what each pass has removed, and how long it took");
  app.add_option("--time-limit", seconds, "Seconds after which open properties are unknown")
      ->check(CLI::Range(0.001, 1e9));
  app.add_option("--memory-limit", megabytes, "The same for megabytes; by default 3/4 of the machine's")
      ->check(CLI::Range(1, 1 << 30));
  app.add_option("--threads", options.resources.threads, "By default, all cores")->check(CLI::Range(1, 1024));
  app.add_option(
         "--from", language,
         "Read the model as bpel, littlejil, sess, spec, usage, conversation, ispl or lir, whatever its extension")
      ->type_name("LANGUAGE");
  app.add_flag("--each")->description("Every file is a model of its own, as always for lint");
  addModelOptions(app, options);
  addRunOptions(app, options);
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
  options.each = app.count("--each") > 0;
  refuseIdleOptions(app, options.command);
  requireOneOf("format", format, {"text", "json"}, {"sarif", "html"});
  options.json = format == "json";
  options.engine = choose("engine", engine, engines(), {});
  options.refines = noRefinement->count() == 0;
  if (!options.refines && options.engine != Engine::Flavers) {
    throw Error(ir::code::badCommandLine, {}, "--no-refine belongs to --engine=flavers");
  }
  requireOneOf("kind of strategies", strategies, {"perfect", "uniform"}, {});
  options.hasUniformStrategies = strategies == "uniform";
  if (options.showsStrategies && options.engine != Engine::Auto && options.engine != Engine::Symbolic) {
    throw Error(ir::code::badCommandLine, {}, "--show-strategies needs the symbolic engine, or auto");
  }
  if (!language.empty()) {
    options.language = choose<Language>("language", language,
                                        {{"bpel", Language::Bpel},
                                         {"littlejil", Language::LittleJil},
                                         {"ljx", Language::LittleJil},
                                         {"usage", Language::Usage},
                                         {"sess", Language::Sessions},
                                         {"spec", Language::Net},
                                         {"conversation", Language::Conversation},
                                         {"wsdl", Language::Conversation},
                                         {"ispl", Language::Ispl},
                                         {"lir", Language::Lir}},
                                        {});
  }
  applyBounds(options);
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
