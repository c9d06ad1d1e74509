// Every command and option, once. The parser, `--help`, the man page and the completions are made from this.
#pragma once

#include "tools/lowerc/cli/options.h"

#include <set>

namespace lowerc::driver {

struct CommandEntry {
  Command command;
  std::string name;
  std::string operands;
  std::string help;
};

struct OptionEntry {
  /// With its dashes.
  std::string name;
  /// What stands for its value; empty for a flag. `FILE` and `DIR` are completed as such.
  std::string value;
  std::string help;
  /// The values that it takes, if they can be listed.
  std::vector<std::string> words;
  /// Where it would have an effect; empty for everywhere.
  std::set<Command> commands;
  bool isRepeatable = false;
};

struct OptionGroup {
  std::string title;
  std::vector<OptionEntry> options;
};

const std::vector<CommandEntry>& commandTable();
std::vector<OptionGroup> optionTable();
std::vector<OptionEntry> allOptions();

/// Such as ".a, .b or .c".
std::string alternatives(std::vector<std::string> words);

std::string helpText();
/// In roff.
std::string manPage();
/// For bash, zsh or fish.
std::string completionFor(const std::string& shell);

} // namespace lowerc::driver
