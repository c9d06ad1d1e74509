// The automata run side by side. Strings that lead to the same state of this product are of the same kind, so a
// breadth-first search that enters each state at most n times finds n strings of each kind, or all.
#include "ir/regex/search.h"

#include "ir/core/model.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::ir {

namespace {

/// Every byte, those that read best first.
std::string bytesByPreference() {
  std::string order = "abcdefghijklmnopqrstuvwxyz1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ-_.";
  const auto addRange = [&](int first, int last) {
    for (int byte = first; byte <= last; ++byte) {
      if (!llvm::is_contained(order, static_cast<char>(byte))) {
        order += static_cast<char>(byte);
      }
    }
  };
  addRange('!', '~');
  addRange(' ', ' ');
  addRange(0xC3, 0xFF);
  addRange(0xA0, 0xC2);
  addRange('\t', '\n');
  addRange('\r', '\r');
  addRange(0x7F, 0x9F);
  addRange(1, 0x1F);
  addRange(0, 0);
  return order;
}

/// Texts in UTF-8 whose characters of one and of three bytes are limited as given.
SharedDfa encodedTexts(const ByteSet& single, const std::string& startingWithEF) {
  const std::string tail = "[\x80-\xBF]";
  const std::string wide = "[\xC2-\xDF]" + tail + "|(\xE0[\xA0-\xBF]|[\xE1-\xEC\xEE]" + tail + "|\xED[\x80-\x9F])" +
                           tail + "|\xEF(" + startingWithEF + ")|(\xF0[\x90-\xBF]|[\xF1-\xF3]" + tail +
                           "|\xF4[\x80-\x8F])" + tail + tail;
  const Regular character{.kind = Regular::Kind::Choice,
                          .parts = {{Regular::Kind::Bytes, single}, parseRegular(wide).value_or(Regular())}};
  return dfaOf(Regular{.kind = Regular::Kind::Repeat, .parts = {character}});
}

const SharedDfa& utf8Texts() {
  static thread_local const SharedDfa dfa = encodedTexts(ByteSet().set() >> 128, "[\x80-\xBF][\x80-\xBF]");
  return dfa;
}

const SharedDfa& xmlTexts() {
  static thread_local const SharedDfa dfa = encodedTexts((ByteSet().set() >> 160 << 32).set('\t').set('\n').set('\r'),
                                                         "[\x80-\xBE][\x80-\xBF]|\xBF[\x80-\xBD]");
  return dfa;
}

const SharedDfa& printableTexts() {
  static thread_local const SharedDfa dfa = dfaOf(parseRegular("[ -~]*").value_or(Regular()));
  return dfa;
}

class ProductSearch {
public:
  ProductSearch(const TextSearch& search, const SharedDfa& texts)
      : search_(search), parts_(partsOf(search, texts)),
        product_(
            classesOf(parts_), Dfa::Key(parts_.size(), Dfa::start),
            [this](const Dfa::Key& key, unsigned char byte) { return next(key, byte); },
            [this](const Dfa::Key& key) { return judge(key); }) {
    static const std::string preferred = bytesByPreference();
    std::map<int, std::size_t> positions;
    for (const char byte : preferred) {
      const std::size_t position = positions.try_emplace(product_.classes().of(byte), positions.size()).first->second;
      alphabet_.resize(positions.size());
      alphabet_[position] += byte;
    }
  }

  TextKinds run() {
    constexpr std::size_t mostStates = 100'000;
    constexpr std::size_t mostWalks = 2'000'000;
    constexpr std::size_t mostKinds = 5000;
    walks_ = {{Dfa::start, none, 0}};
    for (Id walk = 0; walk < countOf(walks_) && !hasAllCombinations(); ++walk) {
      if (product_.size() > mostStates || walks_.size() > mostWalks || kinds_.size() > mostKinds) {
        return {std::move(found_.examples), false};
      }
      record(walk);
      extend(walk);
    }
    return {std::move(found_.examples), true};
  }

  bool hasAllCombinations() const {
    constexpr std::size_t manyTests = 20;
    return search_.isBinary && filled_ == 1U << std::min(search_.tests.size(), manyTests);
  }

private:
  /// A string, as its last byte and the walk before that.
  struct Walk {
    Dfa::State state;
    Id previous;
    char byte;
  };

  /// What is required comes first, and then the tests.
  static std::vector<SharedDfa> partsOf(const TextSearch& search, const SharedDfa& texts) {
    std::vector<SharedDfa> parts = {texts};
    llvm::append_range(parts, search.required);
    llvm::append_range(parts, search.tests);
    return parts;
  }

  static ByteClasses classesOf(const std::vector<SharedDfa>& parts) {
    ByteClasses classes;
    for (const SharedDfa& part : parts) {
      classes.refine(part->classes());
    }
    return classes;
  }

  bool isRequired(std::size_t part) const { return part <= search_.required.size(); }

  /// The key is empty once a required automaton has rejected for good.
  Dfa::Key next(const Dfa::Key& key, unsigned char byte) const {
    Dfa::Key after;
    for (std::size_t part = 0; part < key.size(); ++part) {
      const Dfa::State state = parts_[part]->step(static_cast<Dfa::State>(key[part]), byte);
      if (const Dfa::Outlook outlook = parts_[part]->outlook(state);
          isRequired(part) && outlook.isSettled && outlook.outcome == 0) {
        return {};
      }
      after += static_cast<char32_t>(state);
    }
    return after;
  }

  /// The outcome numbers the kind from 1.
  Dfa::Outlook judge(const Dfa::Key& key) {
    if (key.empty()) {
      return {0, true};
    }
    std::vector<int> outcomes;
    for (std::size_t part = 0; part < key.size(); ++part) {
      const int outcome = parts_[part]->outlook(static_cast<Dfa::State>(key[part])).outcome;
      if (!isRequired(part)) {
        outcomes.push_back(outcome);
      } else if (outcome == 0) {
        return {};
      }
    }
    const auto [entry, isNew] = numbers_.try_emplace(outcomes, countOf(kinds_) + 1);
    if (isNew) {
      kinds_.push_back(std::move(outcomes));
    }
    return {entry->second};
  }

  void record(Id walk) {
    const int kind = product_.outlook(walks_[walk].state).outcome;
    if (kind == 0) {
      return;
    }
    std::vector<std::string>& examples = found_.examples[kinds_[kind - 1]];
    if (examples.size() >= search_.count) {
      return;
    }
    std::string reversed;
    for (; walks_[walk].previous != none; walk = walks_[walk].previous) {
      reversed += walks_[walk].byte;
    }
    examples.emplace_back(reversed.rbegin(), reversed.rend());
    filled_ += examples.size() == search_.count ? 1 : 0;
  }

  void extend(Id walk) {
    for (const std::string& bytes : alphabet_) {
      const Dfa::State state = product_.step(walks_[walk].state, bytes.front());
      if (product_.outlook(state).isSettled) {
        continue;
      }
      entries_.resize(product_.size());
      for (std::size_t at = 0; at < bytes.size() && entries_[state] < search_.count; ++at) {
        ++entries_[state];
        walks_.push_back({state, walk, bytes[at]});
      }
    }
  }

  const TextSearch& search_;
  std::vector<SharedDfa> parts_;
  std::map<std::vector<int>, int> numbers_;
  std::vector<std::vector<int>> kinds_;
  Dfa product_;
  /// The bytes of each class.
  std::vector<std::string> alphabet_;
  std::vector<Walk> walks_;
  std::vector<std::size_t> entries_;
  TextKinds found_;
  std::size_t filled_ = 0;
};

} // namespace

TextKinds findTexts(const TextSearch& search) {
  // Characters of several bytes multiply the states, and are seldom needed.
  if (search.isBinary) {
    ProductSearch printable(search, printableTexts());
    if (TextKinds found = printable.run(); printable.hasAllCombinations()) {
      return found;
    }
  }
  TextKinds all = ProductSearch(search, utf8Texts()).run();
  const auto isXml = [](const std::string& text) { return xmlTexts()->accepts(text); };
  if (llvm::all_of(all.examples, [&](const auto& kind) { return llvm::all_of(kind.second, isXml); })) {
    return all;
  }
  for (auto& [outcomes, better] : ProductSearch(search, xmlTexts()).run().examples) {
    std::vector<std::string>& examples = all.examples[outcomes];
    for (const std::string& text : examples) {
      if (better.size() < search.count && !llvm::is_contained(better, text)) {
        better.push_back(text);
      }
    }
    examples = std::move(better);
  }
  return all;
}

} // namespace lowerc::ir
