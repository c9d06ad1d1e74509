#include "backends/emitters/alloy/data.h"

#include "backends/emitters/alloy/normaliser.h"
#include "backends/emitters/alloy/string_kinds.h"
#include "ir/core/expr_printer.h"
#include "ir/core/ranges.h"
#include "ir/regex/conditions.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::alloy {

using namespace ir;

namespace {

Sort::Kind familyKind(const Sort& sort) {
  return sort.isWhole() ? Sort::Kind::Integer : sort.kind;
}

bool isArithmetic(Op op) {
  return op >= Op::Negate && op <= Op::Modulo;
}

/// `expr` with a numbered variable for each value that it reads, and those values.
Expr shapeOf(const Expr& expr, std::vector<Expr>& subjects) {
  if (expr.isConstant() || (isFunction(expr.op()) && !expr.is(Op::IfThenElse))) {
    return expr.mapOperands([&](const Expr& operand) { return shapeOf(operand, subjects); });
  }
  addOnce(subjects, expr);
  const auto number = llvm::find(subjects, expr) - subjects.begin() + 1;
  return Expr::variable("x" + std::to_string(number), Sort{familyKind(expr.sort()), expr.sort().id});
}

} // namespace

Data::Data(const Machine& machine) : machine_(machine), spans_(machine) {
  try {
    scanMachine();
  } catch (const Error& error) {
    throw Error(error.diagnostic().code, place_, error.diagnostic().message);
  }
  mergeNodes();
  for (Id id = 0; id < countOf(families_); ++id) {
    countValues(id);
  }
}

Id Data::familyOf(const Expr& expr) const {
  return expr.is(Op::Field) ? familyOfField(expr.id()) : static_cast<Id>(classes_[exprNodes_.at(expr)]);
}

Id Data::familyOfField(Id field) const {
  const auto node = fieldNodes_.find(field);
  return node == fieldNodes_.end() ? none : static_cast<Id>(classes_[node->second]);
}

Id Data::addNode(const Sort& sort, const std::string& name) {
  classes_.grow(nodes_.size() + 1);
  return append(nodes_, Family{familyKind(sort), name, place_});
}

Id Data::fieldNode(Id field) {
  if (!fieldNodes_.contains(field)) {
    const Field& declared = machine_.model.fields[field];
    fieldNodes_[field] = addNode(declared.sort, declared.name);
    nodes_.back().constants.insert(declared.initial);
  }
  return fieldNodes_[field];
}

Id Data::nodeFor(const Expr& expr, const Sort& sort) {
  if (expr.is(Op::Field)) {
    return fieldNode(expr.id());
  }
  return getOrCreate(exprNodes_, expr, [&] { return addNode(sort, expr.is(Op::Variable) ? expr.name() : ""); });
}

void Data::scanMachine() {
  const Model& model = machine_.model;
  for (const Action& action : llvm::concat<const Action>(machine_.actions, machine_.bounds)) {
    scanAction(action);
  }
  for (Id id = 0; id < countOf(model.fields); ++id) {
    place_ = model.fields[id].origin.place;
    if (isData(model.fields[id].sort) && llvm::is_contained(machine_.histories, model.fields[id].owner)) {
      fieldNode(id);
    }
  }
  for (const Cell& cell : machine_.cells) {
    place_ = model.fields[cell.field].origin.place;
    if (const std::optional<Value> initial = model.initialValue(cell)) {
      store(cell.field, Expr::constant(*initial, model.fields[cell.field].sort));
    } else if (isData(model.fields[cell.field].sort)) {
      Family& node = nodes_[fieldNode(cell.field)];
      node.choices = spans_.of(model.read(cell));
      ++node.chosen;
    }
  }
  scan(machine_.initially);
  for (const Watcher& watcher : machine_.watchers) {
    scanWatcher(watcher);
  }
  for (const Command& command : machine_.commands) {
    place_ = command.place;
    scan(command.condition);
  }
}

void Data::scanAction(const Action& action) {
  place_ = action.rule->origin.place;
  declare(action.parameters);
  for (const Action::Condition& condition : action.conditions) {
    scan(condition.expr);
  }
  for (const auto& [cell, value] : action.updates) {
    store(cell.field, value);
  }
  for (const Action::Creation& made : action.made) {
    for (const auto& [field, value] : made.values) {
      store(field, value);
    }
  }
}

void Data::scanWatcher(const Watcher& watcher) {
  place_ = watcher.monitor->origin.place;
  declare(watcher.parameters);
  scan(watcher.domain);
  scan(watcher.condition);
  for (const auto& [position, edges] : watcher.onEvents) {
    for (const Watcher::Edge& edge : edges) {
      scan(edge.before);
      scan(edge.after);
    }
  }
  for (const Watcher::Edge& edge : watcher.onStates) {
    scan(edge.after);
  }
}

void Data::declare(const std::vector<Expr>& parameters) {
  for (const Expr& parameter : parameters) {
    if (isData(parameter.sort())) {
      const Id node = nodeFor(parameter, parameter.sort());
      nodes_[node].choices = spans_.of(parameter);
    }
  }
}

void Data::store(Id field, const Expr& value) {
  if (isData(value.sort())) {
    link(fieldNode(field), value);
  } else {
    scan(value);
  }
}

void Data::scan(const Expr& expr) {
  const auto isDataTerm = [](const Expr& operand) { return isData(operand.sort()); };
  if (const std::optional<Expr> subject = subjectOfTests(expr)) {
    const Id node = nodeFor(*subject, subject->sort());
    link(node, *subject);
    nodes_[node].tests.push_back(testOn(expr, placeholder(Sort::string())));
  } else if (expr.is(Op::And) || expr.is(Op::Or)) {
    for (const Expr& group : groupTests(expr)) {
      scan(group);
    }
  } else if (llvm::any_of(expr.operands(), isDataTerm)) {
    scanDataTest(expr);
  } else if (expr.isConstant() && expr.value().isRef() && expr.value().object() != none) {
    refuse("a reference to the static object " + inQuotes(machine_.model.objects[expr.value().object()].name));
  } else if (!(expr.is(Op::Field) || expr.is(Op::At)) || !expr[0].isConstant()) {
    for (const Expr& operand : expr.operands()) {
      scan(operand);
    }
  }
}

void Data::scanDataTest(const Expr& test) {
  const Sort& sort = test[0].sort();
  if (!isComparison(test.op()) || !isExact(test[0], familyKind(sort)) || !isExact(test[1], familyKind(sort))) {
    addGuess(test);
    return;
  }
  const Id node = nodeFor(test, sort);
  nodes_[node].isOrdered = !isEquality(test.op()) && !test[1].isConstant();
  link(node, test[0]);
  link(node, test[1]);
}

void Data::addGuess(const Expr& test) {
  // Kodkod numbers the tuples of a relation with 32 bits.
  constexpr std::size_t mostSubjects = 3;
  GuessUse use{0, {}, test.is(Op::NotEqual) || test.is(Op::Greater) || test.is(Op::GreaterEqual)};
  const Expr shape = shapeOf(use.isNegated ? !test : test, use.subjects);
  if (use.subjects.size() > mostSubjects ||
      !llvm::all_of(use.subjects, [](const Expr& subject) { return isData(subject.sort()); })) {
    refuse("the test " + ExprPrinter(machine_.model, ExprPrinter::Names::Source)(test));
  }
  use.guess = llvm::find_if(guesses_, [&](const Guess& known) { return known.shape == shape; }) - guesses_.begin();
  if (use.guess == countOf(guesses_)) {
    guesses_.push_back({shape, {}, place_});
    for (const Expr& subject : use.subjects) {
      guesses_.back().families.push_back(addNode(subject.sort(), ""));
    }
  }
  for (std::size_t index = 0; index < use.subjects.size(); ++index) {
    link(guesses_[use.guess].families[index], use.subjects[index]);
  }
  guessUses_.emplace(test, std::move(use));
}

bool Data::isExact(const Expr& term, Sort::Kind kind) const {
  if (term.is(Op::IfThenElse)) {
    return isExact(term[1], kind) && isExact(term[2], kind);
  }
  if (familyKind(term.sort()) != kind) {
    return term.isConstant() && kind == Sort::Kind::Decimal;
  }
  if (isArithmetic(term.op())) {
    return isSmall(spans_.of(term)) &&
           llvm::all_of(term.operands(), [&](const Expr& operand) { return isExact(operand, kind); });
  }
  return !isFunction(term.op());
}

void Data::link(Id node, const Expr& term) {
  if (!isExact(term, nodes_[node].kind)) {
    refuse("the computed value " + ExprPrinter(machine_.model, ExprPrinter::Names::Source)(term) +
           ": it computes only with whole numbers that stay within 255 of zero");
  }
  if (term.isConstant()) {
    nodes_[node].constants.insert(term.value());
  } else if (term.is(Op::IfThenElse)) {
    scan(term[0]);
    link(node, term[1]);
    link(node, term[2]);
  } else if (isArithmetic(term.op())) {
    for (const Expr& operand : term.operands()) {
      const Id inner = nodeFor(operand, operand.sort());
      nodes_[inner].core = nodes_[inner].core.hull(spans_.of(operand));
      link(inner, operand);
    }
  } else if (!term.is(Op::Variable) && !term[0].isConstant()) {
    scan(term[0]);
  }
  if (isArithmetic(term.op()) || term.is(Op::Count)) {
    nodes_[node].core = nodes_[node].core.hull(spans_.of(term));
  } else if (term.is(Op::Variable) || term.is(Op::Field)) {
    classes_.join(node, nodeFor(term, term.sort()));
  }
}

void Data::mergeNodes() {
  classes_.compress();
  families_.resize(classes_.getNumClasses());
  for (Id id = 0; id < countOf(nodes_); ++id) {
    const Family& node = nodes_[id];
    Family& family = families_[classes_[id]];
    family.kind = node.kind;
    if (family.name.empty()) {
      family.name = node.name;
      family.place = node.place;
    }
    family.constants.insert(node.constants.begin(), node.constants.end());
    for (const Expr& test : node.tests) {
      addOnce(family.tests, test);
    }
    family.core = family.core.hull(node.core);
    family.choices = family.choices.hull(node.choices);
    family.isOrdered = family.isOrdered || node.isOrdered;
    family.chosen += node.chosen;
  }
  for (Guess& guess : guesses_) {
    for (Id& node : guess.families) {
      node = static_cast<Id>(classes_[node]);
    }
  }
}

void Data::countValues(Id id) {
  const auto among = [&](const std::vector<Expr>& parameters) {
    return static_cast<int>(llvm::count_if(
        parameters, [&](const Expr& parameter) { return isData(parameter.sort()) && familyOf(parameter) == id; }));
  };
  Family& family = families_[id];
  int watched = 0;
  for (const Watcher& watcher : machine_.watchers) {
    int& most = watcher.isAssumption() ? family.spare : watched;
    most = std::max(most, among(watcher.parameters));
  }
  family.chosen += watched + machine_.mostAlongRun([&](const Action& action) { return among(action.parameters); });
  if (machine_.asksForStuck()) {
    for (const Action& action : llvm::concat<const Action>(machine_.actions, machine_.bounds)) {
      family.spare = std::max(family.spare, among(action.parameters));
    }
  }
}

} // namespace lowerc::backends::alloy
