#include "backends/engines/flavers/net.h"

#include "ir/analysis/integers.h"
#include "ir/core/diagnostics.h"
#include "ir/core/walk.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::flavers {

using namespace ir;

std::vector<const Term*> Action::termsFor(llvm::function_ref<bool(Id)> isWanted) const {
  std::vector<const Term*> terms = mapToVector(tests, [](const Term& test) { return &test; });
  for (const Update& update : llvm::concat<const Update>(updates, notices)) {
    if (isWanted(update.variable)) {
      terms.push_back(&update.value);
    }
  }
  return terms;
}

Net::Net(const FlatModel& flat, Id modelVariables) : flat_(flat), modelVariables_(modelVariables) {
  addFacts();
  scratch_.resize(variables(), none);
  requiring_.resize(values_.size());
  reading_.resize(variables());
  for (const Transition& transition : flat.transitions) {
    addAction(transition);
  }
}

void Net::addFacts() {
  // The analysis of what may happen in parallel keeps a bit for each pair.
  constexpr std::size_t mostFacts = 40'000;
  for (Id variable = 0; variable < countOf(flat_.variables()); ++variable) {
    const Sort& sort = flat_.variables()[variable].sort;
    if (values_.size() + static_cast<std::size_t>(sort.high - sort.low) > mostFacts) {
      throw Error(code::limit, {},
                  "the flavers engine takes at most " + std::to_string(mostFacts) + " locations and values in all");
    }
    std::vector<Value> values = flat_.grounding.valuesOf(variable);
    llvm::sort(values,
               [](const Value& left, const Value& right) { return backends::codeOf(left) < backends::codeOf(right); });
    firstFacts_.push_back(countOf(values_));
    for (const Value& value : values) {
      values_.push_back(value);
      codes_.push_back(backends::codeOf(value));
      variableOf_.push_back(variable);
    }
  }
  firstFacts_.push_back(countOf(values_));
}

void Net::addAction(const Transition& transition) {
  const Id id = countOf(actions_);
  Action& action = actions_.emplace_back(actionFor(transition.isPossible()));
  for (const auto& [variable, value] : transition.assignments) {
    const Fact fixed = value.isConstant() ? factOf(variable, backends::codeOf(value.value())) : none;
    (variable < modelVariables_ ? action.updates : action.notices).push_back({variable, compile(value), fixed});
    const bool resets = value.isConstant() && value.value() == flat_.variables()[variable].initial;
    action.setsVariables = action.setsVariables || (variable < modelVariables_ && !isTask(variable) && !resets);
  }
  for (const Requirement& requirement : action.requirements) {
    for (const Fact fact : requirement.facts) {
      requiring_[fact].push_back(id);
    }
  }
  for (const Term* term : action.termsFor([&](Id variable) { return variable < modelVariables_; })) {
    for (const Id variable : term->reads) {
      reading_[variable].push_back(id);
    }
  }
}

Fact Net::factOf(Id variable, std::int64_t code) const {
  const auto first = codes_.begin() + firstFact(variable);
  const auto end = codes_.begin() + firstFact(variable + 1);
  const auto found = std::lower_bound(first, end, code);
  return found != end && *found == code ? static_cast<Fact>(found - codes_.begin()) : none;
}

std::string Net::describe(Id variable) const {
  const Cell& cell = flat_.variables()[variable].cell;
  const Model& model = flat_.model();
  const std::string& object = model.objects[cell.object].name;
  return isTask(variable) ? "task " + object : "variable " + model.sourceName(object, cell.field);
}

Valuation Net::start() const {
  Valuation values;
  for (const Variable& variable : flat_.variables()) {
    values.push_back(variable.initial ? factOf(countOf(values), backends::codeOf(*variable.initial)) : none);
  }
  return values;
}

FactSet Net::initialFacts() const {
  FactSet facts(modelFacts());
  const Valuation values = start();
  for (Id variable = 0; variable < modelVariables_; ++variable) {
    for (const Fact fact : possibleFacts(variable, {&values})) {
      facts.set(fact);
    }
  }
  return facts;
}

Term Net::compile(const Expr& expr) const {
  if (expr.isConstant()) {
    return {Op::Constant, backends::codeOf(expr.value())};
  }
  if (expr.is(Op::Variable)) {
    return {Op::Variable, expr.id(), {}, {expr.id()}};
  }
  Term term{expr.op()};
  for (const Expr& operand : expr.operands()) {
    llvm::append_range(term.reads, term.operands.emplace_back(compile(operand)).reads);
  }
  llvm::sort(term.reads);
  term.reads.erase(std::unique(term.reads.begin(), term.reads.end()), term.reads.end());
  return term;
}

Requirement Net::requirementFor(const Term& test) const {
  Requirement requirement{test.reads.front()};
  if (test.op == Op::Equal && test.operands[0].op == Op::Variable && test.operands[1].op == Op::Constant) {
    if (const Fact fact = factOf(requirement.variable, test.operands[1].leaf); fact != none) {
      requirement.facts = {fact};
    }
    return requirement;
  }
  for (Fact fact = firstFact(requirement.variable); fact < firstFact(requirement.variable + 1); ++fact) {
    scratch_[requirement.variable] = fact;
    if (evaluate(test, scratch_) != 0) {
      requirement.facts.push_back(fact);
    }
  }
  return requirement;
}

Action Net::actionFor(const Expr& guard) const {
  Action action;
  for (const Expr& conjunct : guard.conjuncts()) {
    Term test = compile(conjunct);
    if (test.reads.size() != 1 || test.reads.front() >= modelVariables_) {
      action.tests.push_back(std::move(test));
      continue;
    }
    Requirement requirement = requirementFor(test);
    const auto earlier = llvm::find_if(action.requirements,
                                       [&](const Requirement& each) { return each.variable == requirement.variable; });
    if (earlier == action.requirements.end()) {
      action.requirements.push_back(std::move(requirement));
    } else {
      std::erase_if(earlier->facts, [&](Fact fact) { return !llvm::is_contained(requirement.facts, fact); });
    }
  }
  return action;
}

std::vector<Fact> Net::possibleFacts(Id variable, const View& view) const {
  if (view.values != nullptr && (*view.values)[variable] != none) {
    return {(*view.values)[variable]};
  }
  std::vector<Fact> facts;
  const Fact end = firstFact(variable + 1);
  const bool isListed = view.facts != nullptr && end <= static_cast<Fact>(view.facts->size());
  for (Fact fact = firstFact(variable); fact < end; ++fact) {
    if (!isListed || view.facts->test(fact)) {
      facts.push_back(fact);
    }
  }
  return facts;
}

bool Net::mayBe(const Term& condition, bool truth, const View& view) const {
  const auto [low, high] = range(condition, view);
  return truth ? high != 0 : low == 0;
}

bool Net::mayFire(const Action& action, const View& view) const {
  const auto mayBeMet = [&](const Requirement& requirement) {
    if (const Fact known = view.values != nullptr ? (*view.values)[requirement.variable] : none; known != none) {
      return llvm::is_contained(requirement.facts, known);
    }
    return llvm::any_of(requirement.facts, [&](Fact fact) { return view.facts == nullptr || view.facts->test(fact); });
  };
  return llvm::all_of(action.requirements, mayBeMet) &&
         llvm::all_of(action.tests, [&](const Term& test) { return mayBe(test, true, view); });
}

bool Net::forEachValuation(const std::vector<Id>& variables, const View& view,
                           const std::function<void(const Valuation&)>& see) const {
  constexpr std::size_t mostValuations = 4096;
  std::vector<std::vector<Fact>> domains;
  std::size_t count = 1;
  for (const Id variable : variables) {
    count *= domains.emplace_back(possibleFacts(variable, view)).size();
    if (count > mostValuations && domains.size() > 1) {
      return false;
    }
  }
  forEachCombination(domains, [&](const std::vector<Fact>& facts) {
    for (const Fact fact : facts) {
      scratch_[variableOf(fact)] = fact;
    }
    see(scratch_);
    return true;
  });
  return true;
}

std::vector<Fact> Net::outcomes(const Update& update, const View& view) const {
  std::vector<Fact> facts;
  const auto add = [&](std::int64_t code) {
    if (const Fact fact = factOf(update.variable, code); fact != none) {
      addOnce(facts, fact);
    }
  };
  const auto [low, high] = range(update.value, view);
  if (low == high) {
    add(low);
  } else if (!forEachValuation(update.value.reads, view,
                               [&](const Valuation& values) { add(evaluate(update.value, values)); })) {
    for (Fact fact = firstFact(update.variable); fact < firstFact(update.variable + 1); ++fact) {
      if (codes_[fact] >= low && codes_[fact] <= high) {
        facts.push_back(fact);
      }
    }
  }
  return facts;
}

Valuation Net::fire(const Action& action, const Valuation& state) const {
  Valuation next = state;
  for (const Update& update : llvm::concat<const Update>(action.updates, action.notices)) {
    next[update.variable] = factOf(update.variable, evaluate(update.value, state));
  }
  return next;
}

Net::Range Net::range(const Term& term, const View& view) const {
  switch (term.op) {
  case Op::Constant:
    return {term.leaf, term.leaf};
  case Op::Variable:
    return rangeOfVariable(static_cast<Id>(term.leaf), view);
  case Op::Not: {
    const auto [low, high] = range(term.operands[0], view);
    return {1 - high, 1 - low};
  }
  case Op::And:
  case Op::Or:
    return connect(term, view);
  case Op::IfThenElse: {
    const auto [low, high] = range(term.operands[0], view);
    const Range first = range(term.operands[high != 0 ? 1 : 2], view);
    return low == high ? first : first.hull(range(term.operands[2], view));
  }
  default:
    return isComparison(term.op) ? compare(term, view) : calculate(term, view);
  }
}

Net::Range Net::rangeOfVariable(Id variable, const View& view) const {
  if (const Fact known = view.values != nullptr ? (*view.values)[variable] : none; known != none) {
    return {codes_[known], codes_[known]};
  }
  const Fact first = firstFact(variable);
  const Fact end = firstFact(variable + 1);
  const bool isListed = view.facts != nullptr && end <= static_cast<Fact>(view.facts->size());
  const Fact low = isListed ? view.facts->find_first_in(first, end) : none;
  return low == none ? Range{codes_[first], codes_[end - 1]}
                     : Range{codes_[low], codes_[view.facts->find_last_in(first, end)]};
}

Net::Range Net::connect(const Term& term, const View& view) const {
  const std::int64_t deciding = term.op == Op::Or ? 1 : 0;
  bool isOpen = false;
  for (const Term& operand : term.operands) {
    const auto [low, high] = range(operand, view);
    if (low == high && low == deciding) {
      return {low, low};
    }
    isOpen = isOpen || low != high;
  }
  return isOpen ? Range{0, 1} : Range{1 - deciding, 1 - deciding};
}

Net::Range Net::compare(const Term& term, const View& view) const {
  const auto truths = [](bool must, bool may) { return Range{must ? 1 : 0, may ? 1 : 0}; };
  const Term& subject = term.operands[0];
  const auto [leftLow, leftHigh] = range(subject, view);
  const auto [rightLow, rightHigh] = range(term.operands[1], view);
  if (!isEquality(term.op)) {
    const bool atLeast = applyToIntegers(term.op, leftLow, rightHigh) != 0;
    const bool atMost = applyToIntegers(term.op, leftHigh, rightLow) != 0;
    return truths(atLeast && atMost, atLeast || atMost);
  }
  bool mayBeEqual = leftLow <= rightHigh && rightLow <= leftHigh;
  if (mayBeEqual && leftLow != leftHigh && rightLow == rightHigh && subject.op == Op::Variable &&
      view.facts != nullptr) {
    // Locations are in no useful order, so a range says little about them.
    const Fact fact = factOf(static_cast<Id>(subject.leaf), rightLow);
    mayBeEqual = fact != none && (fact >= static_cast<Fact>(view.facts->size()) || view.facts->test(fact));
  }
  const bool mayDiffer = !mayBeEqual || leftLow != leftHigh || rightLow != rightHigh;
  return term.op == Op::Equal ? truths(!mayDiffer, mayBeEqual) : truths(!mayBeEqual, mayDiffer);
}

/// Grounding has made sure that nothing here needs more than 64 bits.
Net::Range Net::calculate(const Term& term, const View& view) const {
  const Range left = range(term.operands.front(), view);
  const Range right = range(term.operands.back(), view);
  if (term.op == Op::Modulo && left.low == left.high && right.low == right.high) {
    const std::int64_t remainder = applyToIntegers(term.op, left.low, right.low);
    return {remainder, remainder};
  }
  return applyToIntervals(term.op, left, right);
}

} // namespace lowerc::backends::flavers
