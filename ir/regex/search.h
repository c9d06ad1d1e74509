#pragma once

#include "ir/regex/dfa.h"

namespace lowerc::ir {

struct TextSearch {
  /// Every string is UTF-8, and is accepted by all of these.
  std::vector<SharedDfa> required;
  /// Strings are of one kind if each of these has the same outcome for them.
  std::vector<SharedDfa> tests;
  /// How many strings of each kind are wanted.
  std::size_t count = 1;
  /// Whether the only outcomes are 0 and 1, so that the search can end once it has met all combinations.
  bool isBinary = true;
};

struct TextKinds {
  /// By the outcomes of the tests. Short and readable strings come first, and any that XML cannot carry last.
  std::map<std::vector<int>, std::vector<std::string>> examples;
  /// Whether every kind is there, with as many strings as were wanted or else all. False if that is too much work.
  bool isComplete = false;
};

TextKinds findTexts(const TextSearch& search);

} // namespace lowerc::ir
