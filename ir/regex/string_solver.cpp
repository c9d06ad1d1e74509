#include "ir/regex/string_solver.h"

#include "ir/core/model.h"
#include "ir/regex/conditions.h"
#include "ir/regex/search.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace lowerc::ir {

Id StringSolver::numberOf(const Expr& test) {
  const Expr text = placeholder(Sort::string());
  std::vector<Expr> operands = test.operands();
  operands.front() = isComparison(test.op()) ? Expr::apply(Op::Length, {text}) : text;
  const auto [entry, isNew] = numbers_.try_emplace(Expr::apply(test.op(), operands), countOf(tests_));
  if (isNew) {
    tests_.push_back(entry->first);
    automata_.push_back(dfaOf(entry->first));
  }
  return entry->second;
}

bool StringSolver::passes(Id test, const std::string& text) const {
  if (automata_[test] != nullptr) {
    return automata_[test]->accepts(text);
  }
  return replaced(tests_[test], placeholder(Sort::string()), Expr::string(text)).isTrue();
}

bool StringSolver::meets(const Constraints& demands, const std::string& text) const {
  return llvm::all_of(demands, [&](const auto& demand) { return passes(demand.first, text) == demand.second; });
}

const StringSolver::Found& StringSolver::find(const Constraints& demands, std::size_t count) {
  Found& found = found_[demands];
  if (found.strings.size() >= count || found.isComplete) {
    return found;
  }
  TextSearch search{.count = count};
  for (const auto& [test, outcome] : demands) {
    if (automata_[test] != nullptr) {
      search.required.push_back(outcome ? automata_[test] : complementOf(automata_[test]));
    }
  }
  TextKinds kinds = findTexts(search);
  for (std::string& text : kinds.examples[{}]) {
    if (!llvm::is_contained(found.strings, text)) {
      found.strings.push_back(std::move(text));
    }
  }
  found.isComplete = kinds.isComplete && found.strings.size() < count;
  return found;
}

/// Tries to repeat the last letter of a short one for ever.
bool StringSolver::isEndless(const Constraints& demands) {
  constexpr std::size_t repeats = 300;
  const std::vector<std::string>& known = find(demands, 2).strings;
  if (known.size() < 2 || known[1].empty() || !llvm::isASCII(known[1].back())) {
    return false;
  }
  const char letter = known[1].back();
  return llvm::all_of(demands, [&](const auto& demand) {
    Dfa* dfa = automata_[demand.first].get();
    if (dfa == nullptr) {
      return false;
    }
    const Dfa::State state = dfa->run(Dfa::start, known[1] + std::string(repeats, letter));
    return dfa->step(state, letter) == state && (dfa->outlook(state).outcome != 0) == demand.second;
  });
}

} // namespace lowerc::ir
