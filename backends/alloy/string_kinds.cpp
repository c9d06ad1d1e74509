// The tests' automata run side by side, with a count of characters. Strings that lead to the same joint state are of
// the same kind, so a breadth-first search that enters each state at most n times finds n strings of each kind, or all.
#include "backends/alloy/string_kinds.h"

#include "backends/alloy/pattern_automaton.h"
#include "ir/model.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Regex.h>

namespace lowerc::backends::alloy {

using namespace ir;

namespace {

bool isPatternTest(const Expr& test) {
  return (test.is(Op::Matches) || test.is(Op::Contains) || test.is(Op::StartsWith)) && test[1].isConstant();
}

bool isLengthTest(const Expr& test) {
  return isComparison(test.op()) && test[0].is(Op::Length) && test[1].isConstant();
}

std::string patternOf(const Expr& test) {
  const std::string& text = test[1].value().string();
  return test.is(Op::Matches) ? text : (test.is(Op::Contains) ? ".*" : "") + llvm::Regex::escape(text) + ".*";
}

/// How many bytes of its character follow this one: -1 for one that continues a character, and -2 if UTF-8 has none.
int bytesToCome(unsigned char byte) {
  if (byte >= 0x80 && byte < 0xC0) {
    return -1;
  }
  return byte == 0xC0 || byte == 0xC1 || byte > 0xF4 ? -2 : static_cast<int>(llvm::getNumBytesForUTF8(byte)) - 1;
}

class KindSearch {
public:
  KindSearch(const std::vector<Expr>& tests, std::size_t wanted) : tests_(tests), wanted_(wanted) {}

  std::optional<std::map<StringKind, std::vector<std::string>>> run() {
    for (const Expr& test : tests_) {
      if (!addLeaves(test)) {
        return std::nullopt;
      }
    }
    groupBytes();
    if (!explore()) {
      return std::nullopt;
    }
    enumerate();
    return std::move(kinds_);
  }

private:
  static constexpr std::int64_t mostJointStates = 50'000;

  struct Joint {
    std::int64_t length = 0;
    int owedBytes = 0;
    std::vector<std::vector<int>> states;
    auto operator<=>(const Joint& other) const = default;
  };
  /// A string, as its last byte and the walk before that.
  struct Walk {
    Id joint;
    Id previous;
    char byte;
  };

  bool addLeaves(const Expr& test) {
    if (isConnective(test.op())) {
      return llvm::all_of(test.operands(), [&](const Expr& operand) { return addLeaves(operand); });
    }
    if (isLengthTest(test)) {
      const Number& limit = test[1].value().number();
      lengthLimits_.push_back(std::clamp(limit, Number(-1), Number(mostJointStates)).floor().toInt64().value_or(0));
      longest_ = std::max(longest_, lengthLimits_.back() + 1);
      return longest_ < mostJointStates;
    }
    std::optional<PatternAutomaton> automaton = automatonOf(patternOf(test));
    if (automaton) {
      automata_.push_back(std::move(*automaton));
    }
    return automaton.has_value();
  }

  /// Bytes that nothing tells apart. Letters come first, to make the examples readable.
  void groupBytes() {
    std::map<std::pair<int, std::vector<bool>>, Id> groups;
    for (int offset = 0; offset < 256; ++offset) {
      const auto byte = static_cast<unsigned char>(offset < 95 ? ' ' + (offset + 'a' - ' ') % 95 : offset + ' ');
      std::vector<bool> readers;
      for (const PatternAutomaton& automaton : automata_) {
        for (const PatternAutomaton::State& state : automaton.states) {
          readers.push_back(state.reads[byte]);
        }
      }
      const Id group = groups.try_emplace({bytesToCome(byte), readers}, countOf(groups)).first->second;
      alphabet_.resize(groups.size());
      alphabet_[group] += static_cast<char>(byte);
    }
  }

  std::optional<Joint> advance(const Joint& joint, unsigned char byte) const {
    const int toCome = bytesToCome(byte);
    if (joint.owedBytes > 0 ? toCome != -1 : toCome < 0) {
      return std::nullopt;
    }
    Joint next =
        toCome < 0 ? Joint{joint.length, joint.owedBytes - 1} : Joint{std::min(joint.length + 1, longest_), toCome};
    for (std::size_t index = 0; index < automata_.size(); ++index) {
      next.states.push_back(automata_[index].after(joint.states[index], byte));
    }
    return next;
  }

  bool explore() {
    Joint start;
    for (const PatternAutomaton& automaton : automata_) {
      start.states.push_back(automaton.closure({0}));
    }
    const auto idOf = [&](Joint joint) {
      const auto [entry, isNew] = ids_.try_emplace(std::move(joint), countOf(joints_));
      if (isNew) {
        joints_.push_back(&entry->first);
      }
      return entry->second;
    };
    idOf(std::move(start));
    while (successors_.size() < joints_.size() && countOf(joints_) < mostJointStates) {
      const Joint& joint = *joints_[successors_.size()];
      successors_.emplace_back();
      for (const std::string& bytes : alphabet_) {
        std::optional<Joint> next = advance(joint, bytes.front());
        successors_.back().push_back(next ? idOf(std::move(*next)) : none);
      }
    }
    return successors_.size() == joints_.size();
  }

  void enumerate() {
    std::vector<std::size_t> entries(joints_.size(), 0);
    walks_ = {{0, none, 0}};
    for (Id walk = 0; walk < countOf(walks_); ++walk) {
      record(walk);
      for (std::size_t group = 0; group < alphabet_.size(); ++group) {
        const Id next = successors_[walks_[walk].joint][group];
        for (std::size_t at = 0; next != none && at < alphabet_[group].size() && entries[next] < wanted_; ++at) {
          ++entries[next];
          walks_.push_back({next, walk, alphabet_[group][at]});
        }
      }
    }
  }

  /// The interpreter names the kind, once for each outcome of the single tests.
  void record(Id walk) {
    const Joint& joint = *joints_[walks_[walk].joint];
    if (joint.owedBytes > 0) {
      return;
    }
    std::vector<bool> outcome;
    outcome.reserve(automata_.size() + 2 * lengthLimits_.size());
    for (std::size_t index = 0; index < automata_.size(); ++index) {
      outcome.push_back(automata_[index].accepts(joint.states[index]));
    }
    for (const std::int64_t limit : lengthLimits_) {
      outcome.insert(outcome.end(), {joint.length<limit, joint.length> limit});
    }
    std::vector<std::string>*& members = byOutcome_[outcome];
    if (members == nullptr) {
      members = &kinds_[kindOf(textOf(walk), tests_)];
    }
    if (members->size() < wanted_) {
      members->push_back(textOf(walk));
    }
  }

  std::string textOf(Id walk) const {
    std::string reversed;
    for (; walks_[walk].previous != none; walk = walks_[walk].previous) {
      reversed += walks_[walk].byte;
    }
    return {reversed.rbegin(), reversed.rend()};
  }

  const std::vector<Expr>& tests_;
  std::size_t wanted_;
  std::vector<PatternAutomaton> automata_;
  std::vector<std::int64_t> lengthLimits_;
  /// Characters are counted no further.
  std::int64_t longest_ = 0;
  std::vector<std::string> alphabet_;
  std::map<Joint, Id> ids_;
  std::vector<const Joint*> joints_;
  std::vector<std::vector<Id>> successors_;
  std::vector<Walk> walks_;
  std::map<StringKind, std::vector<std::string>> kinds_;
  std::map<std::vector<bool>, std::vector<std::string>*> byOutcome_;
};

} // namespace

std::optional<Expr> testedString(const Expr& condition) {
  if (isPatternTest(condition) || isLengthTest(condition)) {
    const Expr& subject = isPatternTest(condition) ? condition[0] : condition[0][0];
    return subject.is(Op::Variable) || subject.is(Op::Field) ? std::optional(subject) : std::nullopt;
  }
  if (!isConnective(condition.op())) {
    return std::nullopt;
  }
  const std::optional<Expr> subject = testedString(condition[0]);
  const auto agrees = [&](const Expr& operand) { return testedString(operand) == subject; };
  return subject && llvm::all_of(llvm::drop_begin(condition.operands()), agrees) ? subject : std::nullopt;
}

std::vector<Expr> groupTests(const Expr& connective) {
  std::vector<Expr> groups;
  std::vector<std::optional<Expr>> subjects;
  for (const Expr& operand : connective.operands()) {
    const std::optional<Expr> subject = testedString(operand);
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
  return Expr::apply(test.op(), {isPatternTest(test) ? other : Expr::apply(Op::Length, {other}), test[1]});
}

StringKind kindOf(const std::string& text, const std::vector<Expr>& tests) {
  StringKind kind;
  for (const Expr& test : tests) {
    kind.push_back(testOn(test, Expr::string(text)).isTrue());
  }
  return kind;
}

std::optional<std::map<StringKind, std::vector<std::string>>> stringKinds(const std::vector<Expr>& tests,
                                                                          std::size_t wanted) {
  return KindSearch(tests, wanted).run();
}

} // namespace lowerc::backends::alloy
