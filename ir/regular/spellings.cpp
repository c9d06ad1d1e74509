// Each test is an automaton, built by Thompson's construction and made deterministic as far as it is explored. A string
// is a path through their product, found breadth first.
#include "ir/regular/spellings.h"

#include "ir/model.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <array>
#include <set>

namespace lowerc::ir {

namespace {

constexpr std::size_t mostStates = 100'000;

const Expr& testSubject() {
  static const Expr subject = Expr::variable("text", Sort::string());
  return subject;
}

/// Every byte, those that read best first.
std::string bytesByPreference() {
  std::string order = "abcdefghijklmnopqrstuvwxyz1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ-_.";
  const auto addRange = [&](int first, int last) {
    for (int byte = first; byte <= last; ++byte) {
      order += llvm::is_contained(order, static_cast<char>(byte)) ? "" : std::string(1, static_cast<char>(byte));
    }
  };
  addRange('!', '~');
  addRange(' ', ' ');
  addRange(0xC3, 0xFF);
  addRange(0xA0, 0xC2);
  addRange('\t', '\n');
  addRange(0, 0x9F);
  return order;
}

ByteSet continuationBytes() {
  ByteSet bytes;
  for (std::size_t byte = 0x80; byte < 0xC0; ++byte) {
    bytes.set(byte);
  }
  return bytes;
}

} // namespace

class Spellings::Automaton {
public:
  /// For a comparison of the length with a number. Its state is a count of characters.
  Automaton(Op comparison, Number length) : comparison_(comparison), length_(length), byteSets_{continuationBytes()} {}

  explicit Automaton(const Regular& language) {
    nodes_.resize(1);
    last_ = build(language, 0);
    stateOf({0});
  }

  bool isTooLarge() const { return nodes_.size() > mostStates; }
  const std::vector<ByteSet>& byteSets() const { return byteSets_; }
  bool accepts(int state) const {
    return comparison_ ? applyFunction(*comparison_, {Number(state), length_}).truth() : sets_[state].contains(last_);
  }
  bool isDead(int state) const { return !comparison_ && sets_[state].empty(); }

  int run(const std::string& text) {
    int state = 0;
    llvm::for_each(text, [&](char byte) { state = step(state, byte); });
    return state;
  }

  int step(int state, unsigned char byte) {
    if (comparison_) {
      return state + (byteSets_.front()[byte] || Number(state) > length_ ? 0 : 1);
    }
    if (steps_[state][byte] == none) {
      std::set<int> next;
      for (const int node : sets_[state]) {
        if (nodes_[node].bytes != none && byteSets_[nodes_[node].bytes][byte]) {
          next.insert(nodes_[node].after);
        }
      }
      const int found = stateOf(std::move(next));
      steps_[state][byte] = found;
    }
    return steps_[state][byte];
  }

private:
  struct Node {
    std::vector<int> skips;
    Id bytes = none;
    int after = none;
  };

  int skipFrom(int node) {
    const int next = append(nodes_, {});
    nodes_[node].skips.push_back(next);
    return next;
  }

  /// Returns the node at which it ends.
  int build(const Regular& part, int from) {
    int at = skipFrom(from);
    if (part.kind == Regular::Kind::Bytes) {
      const Id known = static_cast<Id>(llvm::find(byteSets_, part.bytes) - byteSets_.begin());
      nodes_[at].bytes = known < countOf(byteSets_) ? known : append(byteSets_, part.bytes);
      const int after = append(nodes_, {});
      return nodes_[at].after = after;
    }
    if (part.kind == Regular::Kind::Sequence) {
      llvm::for_each(part.parts, [&](const Regular& each) { at = build(each, at); });
      return at;
    }
    const int end = append(nodes_, {});
    if (part.kind == Regular::Kind::Choice) {
      for (const Regular& option : part.parts) {
        const int done = build(option, at);
        nodes_[done].skips.push_back(end);
      }
      return end;
    }
    for (int count = 0; count < std::max(part.least, part.most) && !isTooLarge(); ++count) {
      nodes_[at].skips.resize(nodes_[at].skips.size() + (count >= part.least ? 1 : 0), end);
      at = build(part.parts.front(), at);
    }
    if (part.most == Regular::unbounded) {
      at = skipFrom(at);
      const int done = build(part.parts.front(), at);
      nodes_[done].skips.push_back(at);
    }
    nodes_[at].skips.push_back(end);
    return end;
  }

  int stateOf(std::set<int> nodes) {
    for (std::vector<int> waiting(nodes.begin(), nodes.end()); !waiting.empty();) {
      const int node = waiting.back();
      waiting.pop_back();
      llvm::copy_if(nodes_[node].skips, std::back_inserter(waiting),
                    [&](int next) { return nodes.insert(next).second; });
    }
    const auto [entry, isNew] = states_.try_emplace(nodes, countOf(sets_));
    if (isNew) {
      sets_.push_back(std::move(nodes));
      steps_.emplace_back().fill(none);
    }
    return entry->second;
  }

  std::optional<Op> comparison_;
  Number length_;
  std::vector<ByteSet> byteSets_;
  std::vector<Node> nodes_;
  int last_ = 0;
  std::vector<std::set<int>> sets_;
  std::map<std::set<int>, int> states_;
  std::vector<std::array<int, 256>> steps_;
};

Spellings::Spellings() {
  Regular characters = parseRegular("(a|[\xC2-\xDF][\x80-\xBF]|[\xE0-\xEF][\x80-\xBF]{2}|[\xF0-\xF4][\x80-\xBF]{3})*")
                           .value_or(Regular());
  // A pattern cannot name the byte 0.
  characters.parts[0].parts[0].parts[0].parts[0] = {Regular::Kind::Bytes, ByteSet().set() >> 128};
  utf8_ = std::make_unique<Automaton>(characters);
}

Spellings::~Spellings() = default;

Id Spellings::numberOf(const Expr& test) {
  const bool isOfLength = isComparison(test.op());
  std::vector<Expr> operands = test.operands();
  operands.front() = isOfLength ? Expr::apply(Op::Length, {testSubject()}) : testSubject();
  const auto [entry, isNew] = numbers_.try_emplace(Expr::apply(test.op(), operands), countOf(tests_));
  if (isNew) {
    tests_.push_back(entry->first);
    const std::optional<Regular> language = languageOf(test);
    std::unique_ptr<Automaton> automaton = isOfLength ? std::make_unique<Automaton>(test.op(), test[1].value().number())
                                           : language ? std::make_unique<Automaton>(*language)
                                                      : nullptr;
    automata_.push_back(automaton && !automaton->isTooLarge() ? std::move(automaton) : nullptr);
  }
  return entry->second;
}

bool Spellings::passes(Id test, const std::string& text) const {
  if (Automaton* automaton = automata_[test].get()) {
    return automaton->accepts(automaton->run(text));
  }
  return tests_[test]
      .rewrite([&](const Expr& node) { return node == testSubject() ? Expr::string(text) : node; })
      .isTrue();
}

bool Spellings::meets(const Demands& demands, const std::string& text) const {
  return llvm::all_of(demands, [&](const auto& demand) { return passes(demand.first, text) == demand.second; });
}

const Spellings::Found& Spellings::find(const Demands& demands, std::size_t count) {
  Found& found = found_[demands];
  while (found.strings.size() < count && !found.isComplete) {
    const std::optional<std::string> next = shortest(demands, found);
    if (!next) {
      break;
    }
    found.strings.push_back(*next);
  }
  return found;
}

/// Tries to repeat the last letter of a short one for ever.
bool Spellings::isEndless(const Demands& demands) {
  constexpr std::size_t repeats = 300;
  const std::vector<std::string>& known = find(demands, 2).strings;
  if (known.size() < 2 || !llvm::isASCII(known[1].back())) {
    return false;
  }
  const char letter = known[1].back();
  return llvm::all_of(demands, [&](const auto& demand) {
    Automaton* automaton = automata_[demand.first].get();
    const int state = automaton != nullptr ? automaton->run(known[1] + std::string(repeats, letter)) : none;
    return state != none && automaton->step(state, letter) == state && automaton->accepts(state) == demand.second;
  });
}

/// One that has not been found yet. If there is certainly none, the list becomes complete.
std::optional<std::string> Spellings::shortest(const Demands& demands, Found& found) {
  static const std::string preferred = bytesByPreference();
  Regular known{Regular::Kind::Choice};
  llvm::transform(found.strings, std::back_inserter(known.parts), Regular::literal);
  Automaton earlier(known);
  std::vector<std::pair<Automaton*, bool>> parts = {{utf8_.get(), true}, {&earlier, false}};
  for (const auto& [test, outcome] : demands) {
    parts.resize(parts.size() + (automata_[test] ? 1 : 0), {automata_[test].get(), outcome});
  }
  // Of the bytes that no automaton tells apart, one is enough.
  std::set<std::vector<bool>> kinds;
  std::string bytes;
  llvm::copy_if(preferred, std::back_inserter(bytes), [&](unsigned char byte) {
    std::vector<bool> kind;
    for (const Automaton* automaton : llvm::make_first_range(parts)) {
      llvm::for_each(automaton->byteSets(), [&](const ByteSet& set) { kind.push_back(set[byte]); });
    }
    return kinds.insert(kind).second;
  });
  struct Visit {
    std::vector<int> states;
    Id before;
    char byte;
  };
  std::vector<Visit> visits = {{std::vector<int>(parts.size()), none, 0}};
  std::set<std::vector<int>> seen = {visits.front().states};
  for (Id at = 0; at < countOf(visits); ++at) {
    const std::vector<int> states = visits[at].states;
    const auto isMet = [](const auto& each) {
      return std::get<0>(each).first->accepts(std::get<1>(each)) == std::get<0>(each).second;
    };
    const auto isLost = [](const auto& each) {
      return std::get<0>(each).second && std::get<0>(each).first->isDead(std::get<1>(each));
    };
    if (llvm::all_of(llvm::zip(parts, states), isMet)) {
      std::string text;
      for (; visits[at].before != none; at = visits[at].before) {
        text += visits[at].byte;
      }
      return std::string(text.rbegin(), text.rend());
    }
    if (visits.size() > mostStates) {
      return std::nullopt;
    }
    for (const char byte : llvm::any_of(llvm::zip(parts, states), isLost) ? "" : bytes) {
      std::vector<int> next;
      for (const auto& [part, state] : llvm::zip(parts, states)) {
        next.push_back(part.first->step(state, byte));
      }
      if (seen.insert(next).second) {
        visits.push_back({std::move(next), at, byte});
      }
    }
  }
  found.isComplete = true;
  return std::nullopt;
}

} // namespace lowerc::ir
