// A regular expression becomes an automaton by Thompson's construction, and that is made deterministic by the subset
// construction of Rabin and Scott.
#include "ir/regex/dfa.h"

#include "ir/core/model.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include <unordered_set>

namespace lowerc::ir {

namespace {

class Nfa {
public:
  explicit Nfa(const Regular& language) : nodes_(1) { last_ = build(language, 0); }

  bool isTooLarge() const {
    constexpr std::size_t mostNodes = 100'000;
    return nodes_.size() > mostNodes;
  }

  ByteClasses classes() const {
    std::unordered_set<ByteSet> seen;
    ByteClasses classes;
    for (const Node& node : nodes_) {
      if (seen.insert(node.bytes).second) {
        classes.refine(node.bytes);
      }
    }
    return classes;
  }

  /// The nodes that skips lead to, as far as they read or accept.
  Dfa::Key closure(std::vector<int> waiting) const {
    llvm::SmallDenseSet<int, 32> seen(waiting.begin(), waiting.end());
    Dfa::Key kept;
    while (!waiting.empty()) {
      const int node = waiting.back();
      waiting.pop_back();
      if (node == last_ || nodes_[node].bytes.any()) {
        kept += static_cast<char32_t>(node);
      }
      llvm::copy_if(nodes_[node].skips, std::back_inserter(waiting),
                    [&](int next) { return seen.insert(next).second; });
    }
    llvm::sort(kept);
    return kept;
  }

  Dfa::Key next(const Dfa::Key& nodes, unsigned char byte) const {
    std::vector<int> reached;
    for (const char32_t node : nodes) {
      if (nodes_[node].bytes[byte]) {
        reached.push_back(nodes_[node].after);
      }
    }
    return closure(std::move(reached));
  }

  Dfa::Outlook judge(const Dfa::Key& nodes) const {
    const auto acceptsAnyRest = [&](char32_t node) {
      if (!nodes_[node].bytes.all()) {
        return false;
      }
      const Dfa::Key after = closure({nodes_[node].after});
      return llvm::is_contained(after, node) && accepts(after);
    };
    return accepts(nodes) ? Dfa::Outlook{1, llvm::any_of(nodes, acceptsAnyRest)} : Dfa::Outlook{0, nodes.empty()};
  }

private:
  struct Node {
    std::vector<int> skips;
    ByteSet bytes;
    int after = none;
  };

  bool accepts(const Dfa::Key& nodes) const { return llvm::is_contained(nodes, static_cast<char32_t>(last_)); }

  int skipFrom(int node) {
    const int next = append(nodes_, {});
    nodes_[node].skips.push_back(next);
    return next;
  }

  /// Returns the node at which it ends.
  int build(const Regular& part, int from) {
    int at = skipFrom(from);
    const int end = append(nodes_, {});
    switch (part.kind) {
    case Regular::Kind::Bytes:
      nodes_[at].bytes = part.bytes;
      nodes_[at].after = end;
      return end;
    case Regular::Kind::Choice:
      for (const Regular& option : part.parts) {
        const int done = build(option, at);
        nodes_[done].skips.push_back(end);
      }
      return end;
    case Regular::Kind::Sequence:
      for (const Regular& each : part.parts) {
        at = build(each, at);
      }
      break;
    case Regular::Kind::Repeat:
      at = buildRepeat(part, at, end);
      break;
    }
    nodes_[at].skips.push_back(end);
    return end;
  }

  int buildRepeat(const Regular& repeat, int at, int end) {
    for (int count = 0; count < std::max(repeat.least, repeat.most) && !isTooLarge(); ++count) {
      if (count >= repeat.least) {
        nodes_[at].skips.push_back(end);
      }
      at = build(repeat.parts.front(), at);
    }
    if (repeat.most == Regular::unbounded) {
      at = skipFrom(at);
      const int done = build(repeat.parts.front(), at);
      nodes_[done].skips.push_back(at);
    }
    return at;
  }

  std::vector<Node> nodes_;
  int last_ = 0;
};

} // namespace

void ByteClasses::refine(const ByteClasses& other) {
  std::vector<int> renamed(static_cast<std::size_t>(count_) * other.count_, none);
  count_ = 0;
  for (std::size_t byte = 0; byte < classes_.size(); ++byte) {
    int& name = renamed[classes_[byte] * other.count_ + other.classes_[byte]];
    if (name == none) {
      name = count_++;
    }
    classes_[byte] = name;
  }
}

void ByteClasses::refine(const ByteSet& set) {
  ByteClasses two;
  two.count_ = 2;
  for (std::size_t byte = 0; byte < classes_.size(); ++byte) {
    two.classes_[byte] = set[byte] ? 1 : 0;
  }
  refine(two);
}

void ByteClasses::isolate(std::string_view bytes) {
  ByteClasses single;
  for (const unsigned char byte : bytes) {
    if (single.classes_[byte] == 0) {
      single.classes_[byte] = single.count_++;
    }
  }
  refine(single);
}

const ByteSet& continuationBytes() {
  static const ByteSet bytes = ByteSet().set() >> 192 << 128;
  return bytes;
}

Dfa::Dfa(const ByteClasses& classes, Key first, Next next, Judge judge)
    : classes_(classes), next_(std::move(next)), judge_(std::move(judge)) {
  stateOf(std::move(first));
}

Dfa::State Dfa::step(State state, unsigned char byte) {
  const std::size_t slot = static_cast<std::size_t>(state) * classes_.count() + classes_.of(byte);
  if (steps_[slot] == none) {
    const State found = stateOf(next_(*keys_[state], byte));
    steps_[slot] = found;
  }
  return steps_[slot];
}

Dfa::State Dfa::run(State state, std::string_view text) {
  for (const char byte : text) {
    state = step(state, byte);
  }
  return state;
}

Dfa::State Dfa::stateOf(Key key) {
  const auto [entry, isNew] = states_.try_emplace(std::move(key), countOf(keys_));
  if (!isNew) {
    return entry->second;
  }
  const Outlook outlook = judge_(entry->first);
  if (outlook.isSettled) {
    entry->second = settled_.try_emplace(outlook.outcome, entry->second).first->second;
  }
  if (entry->second == countOf(keys_)) {
    keys_.push_back(&entry->first);
    outlooks_.push_back(outlook);
    steps_.resize(steps_.size() + classes_.count(), outlook.isSettled ? entry->second : none);
  }
  return entry->second;
}

SharedDfa dfaOf(const Regular& language) {
  const auto nfa = std::make_shared<const Nfa>(language);
  if (nfa->isTooLarge()) {
    return nullptr;
  }
  return std::make_shared<Dfa>(
      nfa->classes(), nfa->closure({0}),
      [nfa](const Dfa::Key& key, unsigned char byte) { return nfa->next(key, byte); },
      [nfa](const Dfa::Key& key) { return nfa->judge(key); });
}

SharedDfa complementOf(const SharedDfa& dfa) {
  const auto next = [dfa](const Dfa::Key& key, unsigned char byte) {
    return Dfa::Key(1, dfa->step(static_cast<Dfa::State>(key[0]), byte));
  };
  const auto judge = [dfa](const Dfa::Key& key) {
    const Dfa::Outlook inner = dfa->outlook(static_cast<Dfa::State>(key[0]));
    return Dfa::Outlook{inner.outcome == 0 ? 1 : 0, inner.isSettled};
  };
  return std::make_shared<Dfa>(dfa->classes(), Dfa::Key(1, Dfa::start), next, judge);
}

/// A key lists each part that may still reject, followed by its state.
SharedDfa intersectionOf(const std::vector<SharedDfa>& parts) {
  if (parts.size() == 1) {
    return parts.front();
  }
  ByteClasses classes;
  Dfa::Key first;
  for (char32_t index = 0; index < parts.size(); ++index) {
    classes.refine(parts[index]->classes());
    first += {index, Dfa::start};
  }
  const auto next = [parts](const Dfa::Key& key, unsigned char byte) {
    Dfa::Key after;
    for (std::size_t at = 0; at < key.size(); at += 2) {
      const Dfa::State state = parts[key[at]]->step(static_cast<Dfa::State>(key[at + 1]), byte);
      const Dfa::Outlook outlook = parts[key[at]]->outlook(state);
      if (!outlook.isSettled) {
        after += {key[at], static_cast<char32_t>(state)};
      } else if (outlook.outcome == 0) {
        return Dfa::Key{key[at], static_cast<char32_t>(state)};
      }
    }
    return after;
  };
  const auto judge = [parts](const Dfa::Key& key) {
    Dfa::Outlook all{1, key.empty()};
    for (std::size_t at = 0; at < key.size(); at += 2) {
      const Dfa::Outlook part = parts[key[at]]->outlook(static_cast<Dfa::State>(key[at + 1]));
      if (part.outcome == 0) {
        all = {0, all.isSettled || part.isSettled};
      }
    }
    return all;
  };
  return std::make_shared<Dfa>(classes, first, next, judge);
}

} // namespace lowerc::ir
