#include "backends/emitters/alloy/string_kinds.h"

#include "ir/core/ranges.h"
#include "ir/regex/conditions.h"
#include "ir/regex/search.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::alloy {

using namespace ir;

std::optional<Expr> subjectOfTests(const Expr& condition) {
  if (const Expr* subject = testedString(condition)) {
    return subject->is(Op::Variable) || subject->is(Op::Field) ? std::optional(*subject) : std::nullopt;
  }
  if (!isConnective(condition.op())) {
    return std::nullopt;
  }
  const std::optional<Expr> subject = subjectOfTests(condition[0]);
  const auto agrees = [&](const Expr& operand) { return subjectOfTests(operand) == subject; };
  return subject && llvm::all_of(llvm::drop_begin(condition.operands()), agrees) ? subject : std::nullopt;
}

std::vector<Expr> groupTests(const Expr& connective) {
  std::vector<Expr> groups;
  std::vector<std::optional<Expr>> subjects;
  for (const Expr& operand : connective.operands()) {
    const std::optional<Expr> subject = subjectOfTests(operand);
    if (const auto known = llvm::find(subjects, subject); subject && known != subjects.end()) {
      Expr& group = groups[known - subjects.begin()];
      group = Expr::apply(connective.op(), {group, operand});
    } else {
      groups.push_back(operand);
      subjects.push_back(subject);
    }
  }
  return groups;
}

Expr testOn(const Expr& test, const Expr& other) {
  if (isConnective(test.op())) {
    return test.mapOperands([&](const Expr& operand) { return testOn(operand, other); });
  }
  return replaced(test, *testedString(test), other);
}

StringKind kindOf(const std::string& text, const std::vector<Expr>& tests) {
  return mapToVector(tests, [&](const Expr& test) { return testOn(test, Expr::string(text)).isTrue(); });
}

std::optional<std::map<StringKind, std::vector<std::string>>> stringKinds(const std::vector<Expr>& tests,
                                                                          std::size_t wanted) {
  TextSearch search{.count = wanted};
  for (const Expr& test : tests) {
    search.tests.push_back(dfaOf(testOn(test, placeholder(Sort::string()))));
  }
  const TextKinds found = llvm::is_contained(search.tests, nullptr) ? TextKinds() : findTexts(search);
  if (!found.isComplete) {
    return std::nullopt;
  }
  std::map<StringKind, std::vector<std::string>> kinds;
  for (const auto& [outcomes, examples] : found.examples) {
    kinds.emplace(StringKind(outcomes.begin(), outcomes.end()), examples);
  }
  return kinds;
}

} // namespace lowerc::backends::alloy
