#include "ir/core/diagnostics.h"
#include "tools/lowerc/cli/option_table.h"

#include <llvm/ADT/StringRef.h>

namespace lowerc::driver {

using ir::join;

namespace {

/// Without what would end a quoted text in one of the shells.
std::string plainly(std::string help) {
  std::erase_if(help, [](char each) { return llvm::StringRef("'[]:").contains(each); });
  return help;
}

std::string bashCompletion() {
  std::string cases;
  for (const OptionEntry& each : allOptions()) {
    const std::string reply = !each.words.empty()    ? "-W '" + join(each.words, " ") + "'"
                              : each.value == "FILE" ? "-f"
                              : each.value == "DIR"  ? "-d"
                                                     : "-W ''";
    cases += each.value.empty() ? "" : "    " + each.name + ") kind=(" + reply + ") ;;\n";
  }
  return R"bash(_lowerc() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} kind=(-f)
  if [[ $word == = ]]; then
    word=
  elif [[ $before == = ]]; then
    before=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  if [[ $word == -* ]]; then
    kind=(-W ')bash" +
         join(ir::namesOf(allOptions()), " ") + R"bash(')
  elif ((COMP_CWORD == 1)); then
    kind=(-W ')bash" +
         join(ir::namesOf(commandTable()), " ") + R"bash( --emit')
  fi
  case $before in
)bash" + cases +
         R"bash(  esac
  mapfile -t COMPREPLY < <(compgen "${kind[@]}" -- "$word")
  if [[ ${kind[0]} != -W ]]; then
    compopt -o filenames 2>/dev/null
  elif [[ ${COMPREPLY[0]-} == *= ]]; then
    compopt -o nospace 2>/dev/null
  fi
  return 0
}
complete -F _lowerc lowerc
)bash";
}

std::string zshCompletion() {
  std::string text = "#compdef lowerc\n_arguments \\\n";
  for (const OptionEntry& each : allOptions()) {
    const std::string action = !each.words.empty()    ? "(" + join(each.words, " ") + ")"
                               : each.value == "FILE" ? "_files"
                               : each.value == "DIR"  ? "_files -/"
                                                      : " ";
    const char* joint = each.value.empty() ? "" : each.name.starts_with("--") ? "=" : "+";
    text += std::string("  '") + (each.isRepeatable ? "*" : "") + each.name + joint + "[" + plainly(each.help) + "]" +
            (each.value.empty() ? "" : ":" + each.value + ":" + action) + "' \\\n";
  }
  return text + "  '1: :{_alternative \"commands:command:(" + join(ir::namesOf(commandTable()), " ") +
         ")\" files:file:_files}' \\\n  '*:file:_files'\n";
}

std::string fishCompletion() {
  std::string text;
  for (const CommandEntry& each : commandTable()) {
    text += "complete -c lowerc -n __fish_use_subcommand -a " + each.name + " -d '" + plainly(each.help) + "'\n";
  }
  for (const OptionEntry& each : allOptions()) {
    const bool isPath = each.value == "FILE" || each.value == "DIR";
    text += "complete -c lowerc " +
            (each.name.starts_with("--") ? "-l " + each.name.substr(2) : "-s " + each.name.substr(1)) +
            (each.value.empty() ? ""
             : isPath           ? " -r"
                                : " -x") +
            (each.words.empty() ? "" : " -a '" + join(each.words, " ") + "'") + " -d '" + plainly(each.help) + "'\n";
  }
  return text;
}

} // namespace

std::string completionFor(const std::string& shell) {
  return shell == "bash" ? bashCompletion() : shell == "zsh" ? zshCompletion() : fishCompletion();
}

} // namespace lowerc::driver
