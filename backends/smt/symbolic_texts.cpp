// Lazy theory combination, as in DPLL(T): Z3 says which strings are equal and which tests they pass, and a solution
// stands if each group can be given a string of its own.
#include "backends/smt/arithmetic.h"
#include "backends/smt/texts.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

namespace lowerc::backends::smt {

using namespace ir;

namespace {

class SymbolicTexts : public Texts {
public:
  SymbolicTexts(z3::context& context, Spellings& spellings) : context_(context), spellings_(spellings) {}

  z3::sort sort() override { return sort_; }

  z3::expr constant(const std::string& text) override {
    const auto [entry, isNew] = numbers_.try_emplace(text, countOf(constants_));
    if (isNew) {
      constants_.push_back(text);
      // Their numbers keep the constants apart.
      facts.push_back(context_.function("serial", sort_, context_.int_sort())(symbolFor(entry->second)) ==
                      entry->second);
      llvm::for_each(tests_, [&](Id test) { noteOutcome(test, entry->second); });
      if (readsNumbers_) {
        noteNumber(entry->second);
      }
    }
    return symbolFor(entry->second);
  }

  z3::expr test(const Expr& condition, const z3::expr& text, const z3::expr& matters) override {
    const Id test = spellings_.numberOf(condition);
    for (Id known = tests_.insert(test).second ? countOf(constants_) : 0; known > 0; --known) {
      noteOutcome(test, known - 1);
    }
    Subject& subject = subjectOf(text);
    subject.uses.try_emplace({test, matters.id()}, matters);
    subject.tests.insert(test);
    return passes(test, text);
  }

  z3::expr apply(const Expr& call, const z3::expr_vector& operands) override {
    if (call.is(Op::ToNumber)) {
      for (Id known = std::exchange(readsNumbers_, true) ? 0 : countOf(constants_); known > 0; --known) {
        noteNumber(known - 1);
      }
      subjectOf(operands[0]).isReadAsNumber = true;
      return numberIn(operands[0]);
    }
    const z3::expr result = uninterpreted(call, operands, sort());
    return call.is(Op::Length) ? z3::abs(result) : result;
  }

  bool accepts(const z3::model& solution) override {
    groups_.clear();
    constantsBySymbol_.clear();
    for (Id known = 0; known < countOf(constants_); ++known) {
      constantsBySymbol_[symbolOf(solution, symbolFor(known))] = known;
    }
    for (const Subject& subject : llvm::make_second_range(subjects_)) {
      addToGroup(solution, subject);
    }
    taken_ = {constants_.begin(), constants_.end()};
    for (auto& [symbol, group] : groups_) {
      const Spellings::Found& found = spellings_.find(group.demands, 1);
      std::size_t index = 0;
      while (index < found.strings.size() && taken_.contains(found.strings[index])) {
        spellings_.find(group.demands, ++index + 1);
      }
      if (index < found.strings.size()) {
        taken_.insert(group.text = found.strings[index]);
      } else if (found.isComplete) {
        learn(group.demands, found.strings);
        return false;
      }
    }
    return true;
  }

  std::string valueOf(const z3::model& solution, const z3::expr& text, const std::string& hint) override {
    const std::string symbol = symbolOf(solution, text);
    if (const Id known = constantOf(symbol); known != none) {
      return constants_[known];
    }
    Group& group = groups_[symbol];
    if (!std::exchange(group.isNamed, true)) {
      std::vector<std::string> candidates = {group.number ? group.number->str() : group.text};
      for (std::size_t serial = 1; !group.number && serial <= taken_.size() + 1; ++serial) {
        candidates.insert(candidates.end() - 1, stemOf(hint) + std::to_string(serial));
      }
      const auto suits = [&](const std::string& each) {
        return !taken_.contains(each) && spellings_.meets(group.demands, each);
      };
      if (const auto better = llvm::find_if(candidates, suits); better != candidates.end()) {
        taken_.insert(group.text = *better);
      }
    }
    return group.text;
  }

private:
  struct Subject {
    z3::expr text;
    std::set<Id> tests;
    /// By the test and the id of the condition under which it matters.
    std::map<std::pair<Id, unsigned>, z3::expr> uses;
    bool isReadAsNumber = false;
  };
  /// The strings that are equal in a solution, and are no constant.
  struct Group {
    Spellings::Demands demands;
    std::optional<Number> number;
    std::string text;
    bool isNamed = false;
  };

  /// The last word of a name.
  static std::string stemOf(llvm::StringRef name) {
    name = name.rtrim("?]0123456789[");
    const llvm::StringRef word = name.substr(name.find_last_of("./@ ") + 1);
    return !word.empty() && llvm::all_of(word, llvm::isAlnum) ? word.str() : "text";
  }

  Subject& subjectOf(const z3::expr& text) { return subjects_.try_emplace(text.id(), Subject{text}).first->second; }
  z3::expr passes(Id test, const z3::expr& text) {
    return context_.function(("test" + std::to_string(test)).c_str(), sort(), context_.bool_sort())(text);
  }
  z3::expr numberIn(const z3::expr& text) { return context_.function("number", sort(), context_.real_sort())(text); }
  void noteOutcome(Id test, Id known) {
    facts.push_back(passes(test, symbolFor(known)) == context_.bool_val(spellings_.passes(test, constants_[known])));
  }
  void noteNumber(Id known) {
    const Number number = applyFunction(Op::ToNumber, {constants_[known]}).number();
    facts.push_back(numberIn(symbolFor(known)) == asReal(numeral(context_, number)));
  }

  z3::expr symbolFor(Id constant) { return context_.constant(("text" + std::to_string(constant)).c_str(), sort_); }
  static std::string symbolOf(const z3::model& solution, const z3::expr& text) {
    return solution.eval(text, true).decl().name().str();
  }
  Id constantOf(const std::string& symbol) const {
    const auto found = constantsBySymbol_.find(symbol);
    return found != constantsBySymbol_.end() ? found->second : none;
  }

  void addToGroup(const z3::model& solution, const Subject& subject) {
    Spellings::Demands demands;
    for (const auto& [use, matters] : subject.uses) {
      if (!demands.contains(use.first) && solution.eval(matters, true).is_true()) {
        demands[use.first] = solution.eval(passes(use.first, subject.text), true).is_true();
      }
    }
    const std::string symbol = demands.empty() && !subject.isReadAsNumber ? "" : symbolOf(solution, subject.text);
    if (!symbol.empty() && constantOf(symbol) == none) {
      groups_[symbol].demands.merge(demands);
      if (subject.isReadAsNumber) {
        groups_[symbol].number = numberOf(solution.eval(numberIn(subject.text), true));
      }
    }
  }

  /// Whatever meets the demands is one of these strings.
  void learn(Spellings::Demands demands, const std::vector<std::string>& all) {
    for (const auto& [test, outcome] : all.empty() ? Spellings::Demands(demands) : Spellings::Demands()) {
      demands.erase(test);
      if (const Spellings::Found& found = spellings_.find(demands, 1); !found.isComplete || !found.strings.empty()) {
        demands[test] = outcome;
      }
    }
    for (const Subject& subject : llvm::make_second_range(subjects_)) {
      if (llvm::none_of(llvm::make_first_range(demands), [&](Id test) { return subject.tests.contains(test); })) {
        continue;
      }
      z3::expr_vector ways(context_);
      llvm::for_each(all, [&](const std::string& text) { ways.push_back(subject.text == constant(text)); });
      for (const auto& [test, outcome] : demands) {
        ways.push_back(passes(test, subject.text) != context_.bool_val(outcome));
      }
      facts.push_back(z3::mk_or(ways));
    }
  }

  z3::context& context_;
  Spellings& spellings_;
  z3::sort sort_ = context_.uninterpreted_sort("Text");
  std::vector<std::string> constants_;
  std::map<std::string, Id> numbers_;
  std::set<Id> tests_;
  bool readsNumbers_ = false;
  std::map<unsigned, Subject> subjects_;
  /// These three are of the last solution.
  std::map<std::string, Id> constantsBySymbol_;
  std::map<std::string, Group> groups_;
  std::set<std::string> taken_;
};

} // namespace

z3::expr uninterpreted(const Expr& call, const z3::expr_vector& operands, const z3::sort& texts) {
  z3::context& context = operands.ctx();
  z3::sort_vector domain(context);
  for (const z3::expr& operand : operands) {
    domain.push_back(operand.get_sort());
  }
  const Sort& sort = call.sort();
  const z3::sort range = sort.is(Sort::Kind::String) ? texts
                         : sort.is(Sort::Kind::Bool) ? context.bool_sort()
                         : sort.isWhole()            ? context.int_sort()
                                                     : context.real_sort();
  return context.function(std::string(spelling(call.op())).c_str(), domain, range)(operands);
}

std::unique_ptr<Texts> symbolicTexts(z3::context& context, Spellings& spellings) {
  return std::make_unique<SymbolicTexts>(context, spellings);
}

} // namespace lowerc::backends::smt
