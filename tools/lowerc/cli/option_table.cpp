#include "tools/lowerc/cli/option_table.h"

#include "backends/registry.h"
#include "frontends/registry.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::driver {

namespace {

constexpr bool repeatable = true;

OptionGroup outputOptions() {
  return {"Output",
          {{"--emit", "KIND", "Translate, rather than check", ir::namesOf(backends::emitters())},
           {"--format", "FORMAT", "How results are written; text by default", {"text", "json", "sarif", "html"}},
           {"-o", "FILE", "Write to this file rather than to standard output"},
           {"--no-progress", "", "Show no progress on standard error"},
           {"--show-strategies", "", "Print the strategies that true formulas claim", {}, {Command::Check}},
           {"--certificate",
            "FILE",
            "The proofs of the cover engine: check writes them, certify reads them",
            {},
            {Command::Check, Command::Certify}},
           {"--messages", "DIR", "Write the XML messages of runs into this folder", {}, {Command::Check}}}};
}

OptionGroup modelOptions() {
  const std::set<Command> lowering = {Command::Certify, Command::Check, Command::Emit, Command::Match, Command::Run};
  std::vector<std::string> languages;
  std::vector<std::string> dialects;
  for (const frontends::Frontend& frontend : frontends::registry()) {
    languages.push_back(frontend.names.front());
    llvm::append_range(dialects, frontend.dialects);
  }
  return {
      "The model",
      {{"--property", "NAME", "Only this property", {}, lowering, repeatable},
       {"--bound",
        "NAME=N",
        "Set a bound",
        {"instances=", "queue=", "handlers=", "branches=", "compensations=", "depth=", "path=", "history=", "repeats="},
        lowering,
        repeatable},
       {"--from", "LANGUAGE", "Read the model as this, whatever its extension", languages},
       {"-I", "DIR", "Also look here for WSDL and XSD files", {}, {}, repeatable},
       {"--root", "STEP", "The Little-JIL step to run; by default the first export"},
       {"--connect", "A.LINK=B.LINK", "Join these partner links of two processes", {}, lowering, repeatable},
       {"--external", "A.LINK", "The partner on this link is none of the given processes", {}, lowering, repeatable},
       {"--dialect", "ENGINE", "Whose rules apply to BPEL; by default recognised from the files", dialects},
       {"--assume-present",
        "PATH",
        "Partners send this optional element, such as customer/phone, or all",
        {},
        lowering,
        repeatable},
       {"--partners",
        "KIND",
        "Unreliable ones may also fail in undeclared ways, or never call back",
        {"reliable", "unreliable"},
        lowering},
       {"--strategies",
        "KIND",
        "Under uniform ones, agents choose by what they see",
        {"perfect", "uniform"},
        lowering}}};
}

OptionGroup searchOptions() {
  using enum Command;
  std::vector<std::string> engines = ir::namesOf(backends::engines());
  engines.insert(engines.begin(), "auto");
  return {"The search",
          {{"--engine",
            "ENGINE",
            "By default auto, which picks one for each property",
            engines,
            {Check, Emit, Lint, Match, Run}},
           {"--no-refine", "", "For flavers: add no constraints, so that a spurious path is unknown"},
           {"-O", "LEVEL", "2, the default, optimises; 0 runs only the passes that are needed", {"0", "2"}},
           {"--passes",
            "LIST",
            "Run exactly these, such as slice,abstract-data",
            {},
            {Certify, Check, Emit, Match, Run},
            repeatable},
           {"--explain", "", "Show what was tried for each property, and why it stopped", {}, {Check, Match}},
           {"--print-after-all", "", "Print the IR to standard error after each pass"},
           {"--stats", "", "Show what each pass has removed, and how long it took", {}, {Certify, Check, Emit, Match}},
           {"--time-limit", "SECONDS", "For each model; what is open by then is unknown"},
           {"--memory-limit", "MB", "The same for memory; by default 3/4 of the machine's or container's"},
           {"--threads", "N", "By default, all cores"}}};
}

OptionGroup gateOptions() {
  using enum Command;
  return {
      "Many models, and CI",
      {{"--each", "", "Every file, and every model under a folder, is a model of its own", {}, {Check, Lint, Match}},
       {"--skip",
        "NAME",
        "This property or diagnostic does not count towards the exit status",
        {},
        {Check, Lint},
        repeatable},
       {"--baseline", "FILE", "Nor do the findings in this file", {}, {Check, Lint}},
       {"--write-baseline", "FILE", "Write all findings to this file, and accept them", {}, {Check, Lint}},
       {"--fail-on",
        "LEVEL",
        "The mildest outcome that fails; bounded by default",
        {"never", "violated", "unknown", "bounded", "warning"},
        {Check, Lint}}}};
}

OptionGroup runOptions() {
  return {"Running",
          {{"--interactive", "", "Pick each step yourself", {}, {Command::Run}},
           {"--seed", "N", "The seed of the random choices", {}, {Command::Run}},
           {"--steps", "N", "The most steps to take", {}, {Command::Run}}}};
}

} // namespace

const std::vector<CommandEntry>& commandTable() {
  static const std::vector<CommandEntry> table = {
      {Command::Check, "check", "FILE...", "verify the built-in properties and those given"},
      {Command::Lint, "lint", "FILE...", "apply the static rules to each file or folder"},
      {Command::Run, "run", "FILE...", "simulate, replay a trace, or check recorded messages"},
      {Command::Match, "match", "FOLDER POLICY...", "list the services that respect a contract"},
      {Command::Certify, "certify", "FILE...", "check the proofs that check has written"}};
  return table;
}

std::vector<OptionGroup> optionTable() {
  return {
      outputOptions(),
      modelOptions(),
      searchOptions(),
      gateOptions(),
      runOptions(),
      {"About lowerc",
       {{"--help", "", "Show the commands, options and examples"},
        {"--version", "", "Show the release"},
        {"--generate", "WHAT", "Print the man page, or the completion for a shell", {"man", "bash", "zsh", "fish"}}}}};
}

std::vector<OptionEntry> allOptions() {
  std::vector<OptionEntry> all;
  for (const OptionGroup& group : optionTable()) {
    llvm::append_range(all, group.options);
  }
  return all;
}

} // namespace lowerc::driver
