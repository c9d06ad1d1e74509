#include "tools/lowerc/cli/options.h"

#include "frontends/registry.h"
#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"
#include "tools/lowerc/cli/option_table.h"
#include "tools/lowerc/process/memory.h"

#include <CLI/CLI.hpp>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Threading.h>

#include <filesystem>

namespace lowerc::driver {

using ir::Error;

namespace {

template <class Meaning>
using Meanings = std::map<std::string, Meaning>;

const Meanings<Format>& formats() {
  static const Meanings<Format> named = {
      {"text", Format::Text}, {"json", Format::Json}, {"sarif", Format::Sarif}, {"html", Format::Html}};
  return named;
}

/// Each unit is a copy of some part of the model.
const Meanings<int>& largestBounds() {
  static const Meanings<int> most = {{"instances", 16}, {"queue", 64},         {"handlers", 16},
                                     {"branches", 64},  {"compensations", 64}, {"depth", 64},
                                     {"path", 32},      {"history", 200},      {"repeats", 64}};
  return most;
}

[[noreturn]] void refuseCommandLine(const std::string& why) {
  throw Error(ir::code::badCommandLine, {}, why);
}

template <class Meaning>
Meaning choose(const std::string& what, const std::string& word, const Meanings<Meaning>& available) {
  if (!available.contains(word)) {
    refuseCommandLine(ir::unknownNameMessage(what, word, ir::keysOf(available)));
  }
  return available.at(word);
}

/// The command line, split by the table of options.
class Words {
public:
  explicit Words(const std::vector<std::string>& arguments) {
    CLI::App app;
    app.set_help_flag();
    app.add_option("files", files);
    std::map<std::string, const CLI::Option*> parsed;
    for (const OptionEntry& each : allOptions()) {
      CLI::Option* option = each.value.empty()
                                ? app.add_flag(each.name == "--help" ? "-h,--help" : each.name)
                                : app.add_option(each.name, CLI::callback_t(), "")->type_name(each.value);
      option->expected(each.name == "--write-baseline" || each.value.empty() ? 0 : 1, each.value.empty() ? 0 : 1);
      parsed[each.name] = each.isRepeatable || each.value.empty() ? option->take_all() : option;
    }
    try {
      app.parse(std::vector(arguments.rbegin(), arguments.rend()));
    } catch (const CLI::ExtrasError& error) {
      const std::string unknown = llvm::StringRef(app.remaining().front()).split('=').first.str();
      refuseCommandLine(ir::unknownNameMessage("option", unknown, ir::namesOf(allOptions())));
    } catch (const CLI::ParseError& error) {
      refuseCommandLine(std::string(error.what()) + "; see lowerc --help");
    }
    for (const OptionEntry& each : allOptions()) {
      values_[each.name] = parsed[each.name]->results();
      if (values_[each.name].size() > 1 && !each.isRepeatable && !each.value.empty()) {
        refuseCommandLine(each.name + " is given more than once");
      }
    }
  }

  bool has(const std::string& option) const { return !all(option).empty(); }
  const std::vector<std::string>& all(const std::string& option) const { return values_.at(option); }
  std::string one(const std::string& option, const std::string& otherwise = "") const {
    return has(option) ? all(option).front() : otherwise;
  }

  /// One of the words that the table lists.
  std::string listed(const std::string& option, const std::string& what, const std::string& otherwise = "") const {
    const std::vector<OptionEntry> table = allOptions();
    const std::vector<std::string>& words = table[ir::findNamed(table, option)].words;
    if (has(option) && !llvm::is_contained(words, one(option))) {
      refuseCommandLine(ir::unknownNameMessage(what, one(option), words));
    }
    return one(option, otherwise);
  }

  std::optional<std::uint64_t> whole(const std::string& option, std::uint64_t least = 0,
                                     std::uint64_t most = UINT64_MAX) const {
    std::uint64_t value = 0;
    if (has(option) && (llvm::StringRef(one(option)).getAsInteger(10, value) || value < least || value > most)) {
      const std::string range = least > 0 ? " from " + std::to_string(least) + " to " + std::to_string(most) : "";
      refuseCommandLine(option + " takes a whole number" + range + ", not " + ir::inQuotes(one(option)));
    }
    return has(option) ? std::optional(value) : std::nullopt;
  }

  std::vector<std::string> files;

private:
  std::map<std::string, std::vector<std::string>> values_;
};

void takeCommand(const Words& words, Options& options) {
  Meanings<Command> commands;
  for (const CommandEntry& each : commandTable()) {
    commands[each.name] = each.command;
  }
  options.files = words.files;
  options.emit = words.listed("--emit", "kind of output");
  const bool hasCommand = !options.files.empty() && options.files.front().find_first_of("./") == std::string::npos;
  if (options.emit.empty() ? !hasCommand : hasCommand && commands.contains(options.files.front())) {
    refuseCommandLine("give one of 'check', 'certify', 'lint', 'match', 'run' and --emit=KIND, and then the files; see "
                      "lowerc --help");
  }
  options.command = options.emit.empty() ? choose("command", options.files.front(), commands) : Command::Emit;
  options.files.erase(options.files.begin(), options.files.begin() + (options.emit.empty() ? 1 : 0));
  options.each = words.has("--each");
  options.isInteractive = words.has("--interactive");
}

/// An option that would have no effect is more likely a mistake than not.
void refuseIdleOptions(const Words& words, const Options& options) {
  for (const OptionEntry& option : allOptions()) {
    if (!words.has(option.name) || option.commands.empty() || option.commands.contains(options.command)) {
      continue;
    }
    std::vector<std::string> owners;
    std::string given = "--emit";
    for (const CommandEntry& each : commandTable()) {
      if (each.command == options.command) {
        given = "'lowerc " + each.name + "'";
      }
      if (option.commands.contains(each.command)) {
        owners.push_back("'lowerc " + each.name + "'");
      }
    }
    refuseCommandLine(option.name +
                      (owners.size() > 2 ? " means nothing to " + given : " belongs to " + ir::join(owners, " and ")));
  }
  for (const char* option : {"--certificate", "--messages"}) {
    if (options.each && words.has(option)) {
      refuseCommandLine(option + std::string(" belongs to 'lowerc check' of one model"));
    }
  }
  if (options.command == Command::Certify && !words.has("--certificate")) {
    refuseCommandLine("name the proofs to check with --certificate FILE");
  }
}

void takeBounds(const Words& words, Options& options) {
  for (const std::string& setting : words.all("--bound")) {
    const auto [name, number] = llvm::StringRef(setting).split('=');
    const int most = choose("bound", name.str(), largestBounds());
    int value = 0;
    if (number.getAsInteger(10, value) || value < 1 || value > most) {
      refuseCommandLine("write --bound " + name.str() + "=N, with N from 1 to " + std::to_string(most));
    }
    options.givenBounds[name.str()] = value;
  }
  const auto apply = [&](const std::string& name, int& setting) {
    setting = ir::lookupOr(options.givenBounds, name, setting);
  };
  apply("instances", options.bounds.instances);
  apply("depth", options.bounds.depth);
  apply("history", options.history);
  apply("path", options.longestPath);
}

void takeModelOptions(const Words& words, Options& options) {
  options.properties = words.all("--property");
  for (const std::string& folder : words.all("-I")) {
    if (std::error_code problem; !std::filesystem::is_directory(folder, problem)) {
      refuseCommandLine("-I takes a folder, and " + ir::inQuotes(folder) + " is none");
    }
  }
  Meanings<const frontends::Frontend*> languages;
  for (const frontends::Frontend& frontend : frontends::registry()) {
    for (const std::string& name : frontend.names) {
      languages[name] = &frontend;
    }
    for (const std::string& option : frontend.options) {
      if (words.has(option)) {
        options.languageOptions[option] = words.all(option);
      }
    }
  }
  words.listed("--dialect", "dialect");
  // Every language has reliable partners.
  if (words.listed("--partners", "kind of partners") == "reliable") {
    options.languageOptions.erase("--partners");
  }
  options.hasUniformStrategies = words.listed("--strategies", "kind of strategies") == "uniform";
  if (const std::string language = words.one("--from"); !language.empty()) {
    options.frontend = choose("language", language, languages);
  }
  takeBounds(words, options);
}

void takeSearchOptions(const Words& words, Options& options) {
  options.engine = words.listed("--engine", "engine", "auto");
  options.explains = words.has("--explain");
  options.refines = !words.has("--no-refine");
  if (!options.refines && options.engine != "flavers") {
    refuseCommandLine("--no-refine belongs to --engine=flavers");
  }
  options.showsStrategies = words.has("--show-strategies");
  if (options.showsStrategies && !options.isAuto() && options.engine != "symbolic") {
    refuseCommandLine("--show-strategies needs the symbolic engine, or auto");
  }
  if (words.has("-O")) {
    options.level = std::stoi(words.listed("-O", "level"));
  }
  if (words.has("--passes")) {
    llvm::SmallVector<llvm::StringRef> names;
    const std::string list = ir::join(words.all("--passes"), ",");
    llvm::SplitString(list, names, ",");
    options.passes.emplace(names.begin(), names.end());
  }
  options.printAfterAll = words.has("--print-after-all");
  if (words.has("--stats")) {
    options.passStatistics = std::make_shared<std::vector<passes::PassStatistics>>();
  }
  options.seed = words.whole("--seed");
  options.steps = words.whole("--steps");
}

void takeLimits(const Words& words, Options& options) {
  if (words.has("--time-limit")) {
    double seconds = 0;
    if (!llvm::to_float(words.one("--time-limit"), seconds) || std::isnan(seconds) || seconds < 0.001 ||
        seconds > 1e9) {
      refuseCommandLine("--time-limit takes a number of seconds from 0.001, not " +
                        ir::inQuotes(words.one("--time-limit")));
    }
    options.timeLimit = std::chrono::milliseconds(static_cast<std::int64_t>(seconds * 1000));
  }
  options.startClock();
  const std::optional<std::uint64_t> megabytes = words.whole("--memory-limit", 1, 1U << 30U);
  options.hasMemoryLimit = megabytes.has_value();
  options.resources.memoryBytes = megabytes ? *megabytes << 20U : availableBytes() / 4 * 3;
  options.resources.threads =
      words.whole("--threads", 1, 1024).value_or(llvm::hardware_concurrency().compute_thread_count());
}

void takeOutputOptions(const Words& words, Options& options) {
  options.format = choose("format", words.one("--format", "text"), formats());
  if (options.command == Command::Emit && options.format != Format::Text && options.format != Format::Json) {
    refuseCommandLine("--format=" + words.one("--format") + " is for results; a translation takes text or json");
  }
  if (words.has("--explain") && options.format != Format::Text && options.format != Format::Json) {
    refuseCommandLine("--format=" + words.one("--format") + " has no place for --explain, which takes text or json");
  }
  for (const char* option : {"-o", "--certificate", "--messages"}) {
    if (words.has(option) && words.one(option).empty()) {
      refuseCommandLine(option + std::string(" needs a name, and has an empty one"));
    }
  }
  options.output = words.one("-o");
  options.certificate = words.one("--certificate");
  options.messages = words.one("--messages");
  options.showsProgress = !words.has("--no-progress") && !options.printAfterAll;
  options.skipped = words.all("--skip");
  options.baseline = words.one("--baseline");
  options.newBaseline = words.one("--write-baseline");
  // Without a file of its own, it means the one that `--baseline` names.
  if (words.has("--write-baseline") && (options.newBaseline.empty() || options.newBaseline == "true")) {
    options.newBaseline = options.baseline;
    if (options.baseline.empty()) {
      refuseCommandLine("--write-baseline needs a file");
    }
  }
  options.failOn = failOnNamed(words.one("--fail-on", "bounded"));
}

} // namespace

FailOn failOnNamed(const std::string& level) {
  using enum FailOn;
  static const Meanings<FailOn> levels = {{"never", Never},     {"violated", Violated}, {"error", Violated},
                                          {"unknown", Unknown}, {"bounded", Bounded},   {"warning", Warning}};
  return choose("level", level, levels);
}

int mostOfBound(const std::string& name) {
  return ir::lookupOr(largestBounds(), name, 0);
}

Options parseOptions(const std::vector<std::string>& arguments) {
  const Words words(arguments);
  if (words.has("--help") || words.has("--version")) {
    return {words.has("--help") ? helpText() : "lowerc " LOWERC_VERSION "\n"};
  }
  if (const std::string what = words.listed("--generate", "thing to generate"); !what.empty()) {
    return {what == "man" ? manPage() : completionFor(what)};
  }
  Options options;
  takeCommand(words, options);
  refuseIdleOptions(words, options);
  takeModelOptions(words, options);
  takeSearchOptions(words, options);
  takeLimits(words, options);
  takeOutputOptions(words, options);
  return options;
}

Format formatIn(const std::vector<std::string>& arguments) {
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const bool isApart = arguments[index] == "--format" && index + 1 < arguments.size();
    const std::string written = isApart ? "--format=" + arguments[index + 1] : arguments[index];
    for (const auto& [name, format] : formats()) {
      if (written == "--format=" + name) {
        return format;
      }
    }
  }
  return Format::Text;
}

} // namespace lowerc::driver
