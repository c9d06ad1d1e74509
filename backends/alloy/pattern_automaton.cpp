#include "backends/alloy/pattern_automaton.h"

#include "ir/limits.h"
#include "ir/strings.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <set>

namespace lowerc::backends::alloy {

namespace {

int lastOf(const PatternAutomaton& automaton) {
  return static_cast<int>(automaton.states.size()) - 1;
}

/// Puts a copy of `part` and then a new last state behind `whole`, and lets the state `from` pass through the copy.
void attach(PatternAutomaton& whole, int from, const PatternAutomaton& part) {
  const int offset = lastOf(whole) + 1;
  whole.states[from].jumps.push_back(offset);
  for (PatternAutomaton::State state : part.states) {
    for (int& target : state.jumps) {
      target += offset;
    }
    whole.states.push_back(std::move(state));
  }
  whole.states.back().jumps.push_back(lastOf(whole) + 1);
  whole.states.emplace_back();
}

class PatternReader {
public:
  explicit PatternReader(llvm::StringRef pattern) : rest_(pattern) {}

  std::optional<PatternAutomaton> run() {
    PatternAutomaton whole = alternatives(0);
    return isUnderstood_ && rest_.empty() ? std::optional(std::move(whole)) : std::nullopt;
  }

private:
  static constexpr std::size_t mostStates = 20'000;

  PatternAutomaton alternatives(int depth) {
    PatternAutomaton whole;
    do {
      const int previousEnd = lastOf(whole);
      attach(whole, 0, sequence(depth));
      if (previousEnd > 0) {
        whole.states[previousEnd].jumps.push_back(lastOf(whole));
      }
    } while (fits(whole) && rest_.consume_front("|"));
    return whole;
  }

  PatternAutomaton sequence(int depth) {
    PatternAutomaton whole;
    while (fits(whole) && !rest_.empty() && rest_.front() != '|' && rest_.front() != ')') {
      attach(whole, lastOf(whole), repeated(atom(depth)));
    }
    return whole;
  }

  bool fits(const PatternAutomaton& automaton) {
    isUnderstood_ = isUnderstood_ && automaton.states.size() < mostStates;
    return isUnderstood_;
  }

  PatternAutomaton atom(int depth) {
    if (depth < ir::limits::nesting && rest_.consume_front("(")) {
      PatternAutomaton inner = alternatives(depth + 1);
      isUnderstood_ = isUnderstood_ && rest_.consume_front(")");
      return inner;
    }
    const bool isEscaped = rest_.consume_front("\\");
    const llvm::StringRef foreign = isEscaped ? "123456789" : "^$(*+?{";
    if (rest_.empty() || foreign.contains(rest_.front())) {
      isUnderstood_ = false;
      return {};
    }
    ByteSet reads;
    if (!isEscaped && rest_.front() == '[') {
      reads = bracket();
    } else {
      const char byte = rest_.front();
      rest_ = rest_.drop_front();
      reads = !isEscaped && byte == '.' ? ~ByteSet() : ByteSet().set(static_cast<unsigned char>(byte));
    }
    return {{{reads, {}}, {}}};
  }

  /// Only its end is found here. What it holds is the interpreter's to say.
  ByteSet bracket() {
    std::size_t end = rest_.startswith("[^") ? 2 : 1;
    for (const std::size_t first = end; end < rest_.size() && (end == first || rest_[end] != ']'); ++end) {
      if (rest_[end] == '[' && end + 1 < rest_.size() && llvm::StringRef(":.=").contains(rest_[end + 1])) {
        end = std::min(rest_.find(std::string{rest_[end + 1], ']'}, end + 2), rest_.size()) + 1;
      }
    }
    const std::string written = rest_.take_front(end + 1).str();
    rest_ = rest_.substr(end + 1);
    ByteSet members;
    for (std::size_t byte = 0; byte < members.size(); ++byte) {
      members[byte] = ir::matches(std::string(1, static_cast<char>(byte)), written);
    }
    return members;
  }

  PatternAutomaton repeated(const PatternAutomaton& item) {
    if (rest_.consume_front("?")) {
      return repeat(item, 0, 1);
    }
    if (rest_.consume_front("*")) {
      return repeat(item, 0, std::nullopt);
    }
    if (rest_.consume_front("+")) {
      return repeat(item, 1, std::nullopt);
    }
    if (!rest_.consume_front("{")) {
      return item;
    }
    const unsigned least = number();
    std::optional<unsigned> most = least;
    if (rest_.consume_front(",")) {
      most = rest_.startswith("}") ? std::nullopt : std::optional(number());
    }
    isUnderstood_ = isUnderstood_ && rest_.consume_front("}");
    return repeat(item, least, most);
  }

  unsigned number() {
    unsigned value = 0;
    isUnderstood_ = isUnderstood_ && !rest_.consumeInteger(10, value) && value < mostStates;
    return value;
  }

  PatternAutomaton repeat(const PatternAutomaton& item, unsigned least, std::optional<unsigned> most) {
    PatternAutomaton whole;
    std::vector<int> exits;
    for (unsigned count = 0; fits(whole) && count < most.value_or(least + 1); ++count) {
      if (count >= least) {
        exits.push_back(lastOf(whole));
      }
      attach(whole, lastOf(whole), item);
    }
    for (const int exit : exits) {
      whole.states[exit].jumps.push_back(lastOf(whole));
      if (!most) {
        whole.states.back().jumps.push_back(exit);
      }
    }
    return whole;
  }

  llvm::StringRef rest_;
  bool isUnderstood_ = true;
};

} // namespace

std::vector<int> PatternAutomaton::closure(std::vector<int> current) const {
  std::set<int> reached(current.begin(), current.end());
  while (!current.empty()) {
    const State& state = states[current.back()];
    current.pop_back();
    for (const int target : state.jumps) {
      if (reached.insert(target).second) {
        current.push_back(target);
      }
    }
  }
  return {reached.begin(), reached.end()};
}

std::vector<int> PatternAutomaton::after(const std::vector<int>& current, unsigned char byte) const {
  std::vector<int> next;
  for (const int state : current) {
    if (states[state].reads[byte]) {
      next.push_back(state + 1);
    }
  }
  return closure(std::move(next));
}

bool PatternAutomaton::accepts(const std::vector<int>& current) const {
  return !current.empty() && current.back() == lastOf(*this);
}

std::optional<PatternAutomaton> automatonOf(const std::string& pattern) {
  return PatternReader(pattern).run();
}

} // namespace lowerc::backends::alloy
