#include "frontends/spec/read/scanner.h"
#include "frontends/spec/read/syntax.h"
#include "ir/core/model.h"

#include <llvm/ADT/StringMap.h>

namespace lowerc::spec {

using namespace ir;

namespace {

class NetReader {
public:
  explicit NetReader(const SourceFile& file) : file_(file), scanner_(file), token_(scanner_.next()) {}

  Net run() {
    if (token_.kind == Token::Kind::End) {
      throw Error(code::emptyFile, file_.placeAt(0), "the file holds no net; it starts with 'vars'");
    }
    expect("vars");
    while (isAtName()) {
      declareCounter();
    }
    expect("rules", "a name or ");
    while (isAtName() || token_.text == "true") {
      net_.rules.push_back(rule());
    }
    expect("init", "a rule or ");
    if (token_.text != "target") {
      net_.start = conjunctionOrTrue();
    }
    net_.targetOffset = token_.offset;
    expect("target", "',' or ");
    do {
      net_.targets.push_back(conjunctionOrTrue());
    } while (isAtName() || token_.text == "true");
    if (accept("invariants")) {
      hints();
    }
    if (token_.kind != Token::Kind::End) {
      failExpecting("a constraint or the end");
    }
    return std::move(net_);
  }

private:
  bool isAtName() const { return token_.kind == Token::Kind::Name; }
  Token advance() { return std::exchange(token_, scanner_.next()); }

  [[noreturn]] void fail(const char* code, std::size_t offset, const std::string& message) const {
    throw Error(code, file_.placeAt(offset), message);
  }

  [[noreturn]] void failExpecting(const std::string& wanted) const {
    const std::string found = token_.kind == Token::Kind::End ? "end of text" : inQuotes(std::string(token_.text));
    fail(code::syntax, token_.offset, "unexpected " + found + "; expected " + wanted);
  }

  bool accept(std::string_view text) {
    if (token_.text != text) {
      return false;
    }
    advance();
    return true;
  }

  void expect(std::string_view text, const char* alternatives = "") {
    if (!accept(text)) {
      failExpecting(alternatives + inQuotes(std::string(text)));
    }
  }

  void declareCounter() {
    const Token name = advance();
    if (!counters_.try_emplace(name.text, countOf(net_.counters)).second) {
      fail(code::duplicateName, name.offset, "the variable " + inQuotes(std::string(name.text)) + " is declared twice");
    }
    net_.counters.push_back({std::string(name.text), name.offset});
    lastList_.push_back(0);
  }

  Id counter() {
    if (!isAtName()) {
      failExpecting("a variable");
    }
    const auto found = counters_.find(token_.text);
    if (found == counters_.end()) {
      fail(code::unknownName, token_.offset,
           unknownNameMessage("variable", std::string(token_.text), namesOf(net_.counters)));
    }
    advance();
    return found->second;
  }

  /// A counter that the current list of constraints or updates has not had yet.
  Id freshCounter(const char* complaint) {
    const std::size_t offset = token_.offset;
    const Id id = counter();
    if (std::exchange(lastList_[id], list_) == list_) {
      fail(code::invalidModel, offset, inQuotes(net_.counters[id].name) + complaint);
    }
    return id;
  }

  std::int64_t number() {
    constexpr std::int64_t tooLarge = 1'000'000'000'000'000'000;
    if (token_.kind != Token::Kind::Number) {
      failExpecting("a number");
    }
    std::int64_t value = 0;
    if (llvm::StringRef(token_.text).getAsInteger(10, value) || value >= tooLarge) {
      fail(code::limit, token_.offset, "a number may have at most 18 digits");
    }
    advance();
    return value;
  }

  Constraint constraint() {
    Constraint made{.offset = token_.offset};
    made.counter = freshCounter(" is constrained twice in one conjunction; write a range as 'x in [a, b]'");
    if (accept(">=")) {
      made.low = number();
    } else if (accept("=")) {
      made.high = made.low = number();
    } else {
      expect("in", "'>=', '=' or ");
      expect("[");
      made.low = number();
      expect(",");
      made.high = number();
      expect("]");
      if (made.high < made.low) {
        fail(code::invalidModel, made.offset,
             "the range of " + inQuotes(net_.counters[made.counter].name) + " is empty");
      }
    }
    return made;
  }

  Conjunction conjunction() {
    ++list_;
    Conjunction all;
    do {
      all.push_back(constraint());
    } while (accept(","));
    return all;
  }

  Conjunction conjunctionOrTrue() { return accept("true") ? Conjunction() : conjunction(); }

  Update update() {
    Update made{freshCounter(" is assigned twice in one rule, which has no meaning")};
    if (!accept("'")) {
      failExpecting("a prime, as in x' = x + 1");
    }
    expect("=");
    do {
      if (token_.kind == Token::Kind::Number) {
        made.constant = number();
        return made;
      }
      if (!isAtName()) {
        failExpecting("a variable or a number");
      }
      made.sources.push_back(counter());
    } while (accept("+"));
    made.constant = accept("-") ? -number() : 0;
    return made;
  }

  NetRule rule() {
    NetRule made{.offset = token_.offset};
    made.guard = conjunctionOrTrue();
    expect("->", "',' or ");
    ++list_;
    if (token_.text != ";") {
      do {
        made.updates.push_back(update());
      } while (accept(","));
    }
    expect(";", "',' or ");
    return made;
  }

  void hints() {
    while (isAtName()) {
      for (const Constraint& weight : net_.hints.emplace_back(conjunction())) {
        if (!weight.isExact()) {
          fail(code::syntax, weight.offset, "an invariant gives each variable a weight, as in 'x = 2'");
        }
      }
    }
  }

  const SourceFile& file_;
  Scanner scanner_;
  Token token_;
  Net net_;
  llvm::StringMap<Id> counters_;
  /// Lists are numbered from 1, and each counter remembers the last that it was in.
  std::size_t list_ = 0;
  std::vector<std::size_t> lastList_;
};

} // namespace

Net readNet(const Source& source) {
  return NetReader(*source).run();
}

} // namespace lowerc::spec
