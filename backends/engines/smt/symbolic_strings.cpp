// Lazy theory combination, as in DPLL(T): Z3 says which strings are equal and which tests they pass, and a solution
// stands if each group can be given a string of its own.
#include "backends/engines/smt/arithmetic.h"
#include "backends/engines/smt/string_axioms.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

namespace lowerc::backends::smt {

using namespace ir;

namespace {

class SymbolicStrings : public StringEncoding {
public:
  SymbolicStrings(z3::context& context, const Model& model, StringSolver& strings, Wholeness& wholeness)
      : context_(context), strings_(strings), wholeness_(wholeness), axioms_(context, model, *this, wholeness) {}

  z3::sort sort() override { return sort_; }

  z3::expr constant(const std::string& text) override {
    const auto [entry, isNew] = numbers_.try_emplace(text, countOf(constants_));
    if (isNew) {
      constants_.push_back(text);
      // Their numbers keep the constants apart.
      facts.push_back(context_.function("serial", sort_, context_.int_sort())(symbolFor(entry->second)) ==
                      entry->second);
      for (const Id test : tests_) {
        noteOutcome(test, entry->second);
      }
      axioms_.noteConstant(text, symbolFor(entry->second));
    }
    return symbolFor(entry->second);
  }

  const Expr* subjectOf(const Expr& condition) const override { return testedString(condition); }

  z3::expr test(const Expr& condition, const z3::expr& text, const z3::expr& matters) override {
    const Id test = strings_.numberOf(condition);
    if (const std::optional<Value> known = axioms_.valueOf(text)) {
      return context_.bool_val(strings_.passes(test, known->string()));
    }
    if (tests_.insert(test).second) {
      for (Id known = countOf(constants_) - 1; known >= 0; --known) {
        noteOutcome(test, known);
      }
    }
    Subject& subject = subjects_.try_emplace(text.id(), Subject{text}).first->second;
    subject.tests.insert(test);
    if (subject.uses.try_emplace({test, matters.id()}, matters).second) {
      const Expr& tested = *testedString(condition);
      axioms_.noteTest(condition.rewrite([&](const Expr& node) { return node == tested ? subjectOfTests() : node; }),
                       text, passes(test, text), matters);
    }
    return passes(test, text);
  }

  z3::expr apply(const Expr& call, const z3::expr_vector& operands, const z3::expr& matters) override {
    if (isEquality(call.op())) {
      const z3::expr areEqual = axioms_.equation(operands[0], operands[1], matters);
      return call.is(Op::Equal) ? areEqual : !areEqual;
    }
    std::vector<z3::expr> arguments;
    for (const z3::expr& operand : operands) {
      arguments.push_back(operand);
    }
    return axioms_.apply(call.op(), arguments, matters);
  }

  bool accepts(const z3::model& solution) override {
    const std::size_t known = facts.size();
    formGroups(solution);
    taken_ = {constants_.begin(), constants_.end()};
    for (Group& group : llvm::make_second_range(groups_)) {
      spell(group, solution);
    }
    return facts.size() == known && !axioms_.learnResults(solution);
  }

  std::string valueOf(const z3::model& solution, const z3::expr& text, const std::string& hint) override {
    const std::string symbol = symbolOf(solution, text);
    if (const Id known = constantOf(symbol); known != none) {
      return constants_[known];
    }
    Group& group = groups_[symbol];
    if (!std::exchange(group.isNamed, true)) {
      for (std::size_t serial = 1; serial <= taken_.size() + 1; ++serial) {
        if (take(group, stemOf(hint) + std::to_string(serial))) {
          break;
        }
      }
    }
    return group.text;
  }

  std::vector<z3::expr> numbers() override {
    return mapToVector(axioms_.readings(), [&](const auto& each) { return axioms_.measureOf(each.op, each.text); });
  }

private:
  struct Subject {
    z3::expr text;
    std::set<Id> tests;
    /// By the test and the id of the condition under which it matters.
    std::map<std::pair<Id, unsigned>, z3::expr> uses;
  };
  /// The strings that are equal in a solution, and are no constant.
  struct Group {
    StringSolver::Constraints demands;
    /// By `Length` or `ToNumber`, a member of which that is used.
    std::map<Op, z3::expr> measured;
    std::string text;
    bool isNamed = false;
  };

  /// The last word of a name.
  static std::string stemOf(llvm::StringRef name) {
    name = name.rtrim("?]0123456789[");
    const llvm::StringRef word = name.substr(name.find_last_of("./@ ") + 1);
    return !word.empty() && llvm::all_of(word, llvm::isAlnum) ? word.str() : "text";
  }

  z3::expr passes(Id test, const z3::expr& text) {
    return context_.function(("test" + std::to_string(test)).c_str(), sort(), context_.bool_sort())(text);
  }
  void noteOutcome(Id test, Id known) {
    facts.push_back(passes(test, symbolFor(known)) == context_.bool_val(strings_.passes(test, constants_[known])));
  }

  z3::expr symbolFor(Id constant) { return context_.constant(("text" + std::to_string(constant)).c_str(), sort_); }
  static std::string symbolOf(const z3::model& solution, const z3::expr& text) {
    return solution.eval(text, true).decl().name().str();
  }
  Id constantOf(const std::string& symbol) const { return lookupOr(constantsBySymbol_, symbol, none); }

  void formGroups(const z3::model& solution) {
    groups_.clear();
    constantsBySymbol_.clear();
    for (Id known = 0; known < countOf(constants_); ++known) {
      constantsBySymbol_[symbolOf(solution, symbolFor(known))] = known;
    }
    for (const Subject& subject : llvm::make_second_range(subjects_)) {
      StringSolver::Constraints demands;
      for (const auto& [use, matters] : subject.uses) {
        if (!demands.contains(use.first) && solution.eval(matters, true).is_true()) {
          demands[use.first] = solution.eval(passes(use.first, subject.text), true).is_true();
        }
      }
      if (!demands.empty()) {
        groups_[symbolOf(solution, subject.text)].demands.merge(demands);
      }
    }
    for (const StringAxioms::Reading& reading : axioms_.readings()) {
      if (solution.eval(reading.matters, true).is_true()) {
        groups_[symbolOf(solution, reading.text)].measured.emplace(reading.op, reading.text);
      }
    }
    std::erase_if(groups_, [&](const auto& entry) { return constantOf(entry.first) != none; });
  }

  bool take(Group& group, const std::string& text) {
    const bool suits = !taken_.contains(text) && strings_.meets(group.demands, text);
    if (suits) {
      taken_.insert(group.text = text);
    }
    return suits;
  }

  /// Gives the group the shortest string that is left. Returns the strings that meet the demands if none is.
  std::optional<std::vector<std::string>> takeShortest(Group& group, const StringSolver::Constraints& demands) {
    const StringSolver::Found& found = strings_.find(demands, 1);
    std::size_t index = 0;
    while (index < found.strings.size() && taken_.contains(found.strings[index])) {
      strings_.find(demands, ++index + 1);
    }
    if (index < found.strings.size()) {
      taken_.insert(group.text = found.strings[index]);
      group.demands = demands;
      return std::nullopt;
    }
    return found.isComplete ? std::optional(found.strings) : std::nullopt;
  }

  void spell(Group& group, const z3::model& solution) {
    const StringSolver::Constraints demands = group.demands;
    if (const auto number = group.measured.find(Op::ToNumber); number != group.measured.end()) {
      const auto isNumeral = demands.find(strings_.numberOf(Expr::apply(Op::IsNumber, {subjectOfTests()})));
      group.isNamed = isNumeral != demands.end() && isNumeral->second;
      const std::optional<Number> value =
          numberOf(solution.eval(axioms_.measureOf(Op::ToNumber, number->second), true));
      if (!group.isNamed) {
        group.measured.erase(number);
      } else if (value && value->isDecimal() && group.measured.size() == 1 && take(group, value->str())) {
        return;
      }
    }
    if (const auto all = takeShortest(group, demands)) {
      learn(demands, *all);
      return;
    }
    for (const auto& [measure, text] : llvm::reverse(group.measured)) {
      const std::optional<Number> value = numberOf(solution.eval(axioms_.measureOf(measure, text), true));
      const std::optional<Expr> test = value ? hasMeasure(measure, *value) : std::nullopt;
      StringSolver::Constraints narrower = group.demands;
      if (test) {
        narrower.emplace(strings_.numberOf(*test), true);
        taken_.erase(group.text);
      }
      if (!test || takeShortest(group, narrower)) {
        learnOfMeasure(measure, text, demands, solution);
      }
    }
  }

  z3::expr meets(const StringSolver::Constraints& demands, const z3::expr& text) {
    return z3::mk_and(termsFor(context_, demands, [&](const auto& demand) {
      return passes(demand.first, text) == context_.bool_val(demand.second);
    }));
  }

  /// No string was left with the length or number that the solution gives it.
  void learnOfMeasure(Op measure, const z3::expr& text, const StringSolver::Constraints& demands,
                      const z3::model& solution) {
    constexpr int mostValuesExcluded = 100;
    const z3::expr term = axioms_.measureOf(measure, text);
    const Limits limits = limitsOf(measure, strings_, demands);
    const auto compare = [&](Op op, const z3::expr& value, const std::optional<Number>& limit) {
      return limit ? applyOperator(op, value, numeral(context_, *limit)) : context_.bool_val(true);
    };
    const z3::expr isWithin =
        compare(Op::GreaterEqual, term, limits.least) && compare(Op::LessEqual, term, limits.most) &&
        compare(Op::GreaterEqual, absolute(term), limits.leastSize) &&
        (limits.scale ? wholeness_.of(compare(Op::Multiply, term, limits.scale).simplify()) : context_.bool_val(true));
    if (limitsLearned_.emplace(text.id(), measure, demands).second) {
      facts.push_back(z3::implies(meets(demands, text), isWithin));
      return;
    }
    const std::optional<Number> value = numberOf(solution.eval(term, true));
    const std::optional<Expr> test = value ? hasMeasure(measure, *value) : std::nullopt;
    if (!test || !isTestComplete(measure, strings_, demands) || ++valuesExcluded_ > mostValuesExcluded) {
      return;
    }
    StringSolver::Constraints narrower = demands;
    narrower.emplace(strings_.numberOf(*test), true);
    if (const StringSolver::Found& found = strings_.find(narrower, 1); found.isComplete) {
      facts.push_back(
          z3::implies(meets(demands, text) && compare(Op::Equal, term, value), isOneOf(text, found.strings)));
    }
  }

  z3::expr isOneOf(const z3::expr& text, const std::vector<std::string>& all) {
    return z3::mk_or(termsFor(context_, all, [&](const std::string& each) { return text == constant(each); }));
  }

  /// Whatever meets the demands is one of these strings.
  void learn(StringSolver::Constraints demands, const std::vector<std::string>& all) {
    if (all.empty()) {
      for (const auto& [test, outcome] : StringSolver::Constraints(demands)) {
        demands.erase(test);
        if (const StringSolver::Found& found = strings_.find(demands, 1); !found.isComplete || !found.strings.empty()) {
          demands[test] = outcome;
        }
      }
    }
    for (const Subject& subject : llvm::make_second_range(subjects_)) {
      if (llvm::any_of(llvm::make_first_range(demands), [&](Id test) { return subject.tests.contains(test); })) {
        const z3::expr isListed = isOneOf(subject.text, all);
        facts.push_back(z3::implies(meets(demands, subject.text), isListed));
      }
    }
  }

  z3::context& context_;
  StringSolver& strings_;
  Wholeness& wholeness_;
  z3::sort sort_ = context_.uninterpreted_sort("Text");
  StringAxioms axioms_;
  std::vector<std::string> constants_;
  std::map<std::string, Id> numbers_;
  std::set<Id> tests_;
  std::map<unsigned, Subject> subjects_;
  std::set<std::tuple<unsigned, Op, StringSolver::Constraints>> limitsLearned_;
  int valuesExcluded_ = 0;
  /// These three are of the last solution.
  std::map<std::string, Id> constantsBySymbol_;
  std::map<std::string, Group> groups_;
  std::set<std::string> taken_;
};

} // namespace

z3::expr uninterpreted(Op op, const Sort& result, const z3::expr_vector& operands, const z3::sort& texts) {
  z3::context& context = operands.ctx();
  z3::sort_vector domain(context);
  for (const z3::expr& operand : operands) {
    domain.push_back(operand.get_sort());
  }
  const z3::sort range = result.is(Sort::Kind::String) ? texts
                         : result.is(Sort::Kind::Bool) ? context.bool_sort()
                         : result.isWhole()            ? context.int_sort()
                                                       : context.real_sort();
  return context.function(std::string(spelling(op)).c_str(), domain, range)(operands);
}

std::unique_ptr<StringEncoding> symbolicStrings(z3::context& context, const Model& model, StringSolver& strings,
                                                Wholeness& wholeness) {
  return std::make_unique<SymbolicStrings>(context, model, strings, wholeness);
}

} // namespace lowerc::backends::smt
