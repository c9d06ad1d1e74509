#include "frontends/bpel/lower/data/transaction.h"

#include "ir/build/expressions.h"
#include "ir/core/ranges.h"
#include "ir/core/walk.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace lowerc::bpel {

using namespace ir;

Expr Transaction::read(const Expr& field) const {
  const auto found = written_.find(field.id());
  return found == written_.end() ? field : found->second.second;
}

void Transaction::write(const Expr& field, const Expr& value) {
  // Each write may use the one before it several times, so a long assign would grow exponentially.
  constexpr std::size_t largestUnnamed = 1000;
  if (value.size() <= largestUnnamed) {
    written_[field.id()] = {field, value};
    return;
  }
  const Expr name = choose("intermediate", field.sort().isWhole() ? Sort::integer() : field.sort());
  parameters_->definitions.emplace(name.name(), value);
  written_[field.id()] = {field, name};
}

void Transaction::reset(const std::vector<Expr>& fields) {
  for (const Expr& field : fields) {
    write(field, blankOf(field));
  }
}

void Transaction::writeRegardless(const Expr& field, const Expr& value) {
  write(field, value);
  lasting_.emplace_back(field, value);
}

void Transaction::keepWrites() {
  llvm::append_range(lasting_, llvm::make_second_range(written_));
}

void Transaction::commit() {
  const auto assignments = llvm::make_second_range(written_);
  committed_ = std::make_shared<const Writes>(assignments.begin(), assignments.end());
}

void Transaction::approximate(const Approximation& why, const Place& place, bool isQuiet) {
  if (!isQuiet) {
    warnings_->add(code::approximation, place, why.reason);
  }
  draft_.approximate = why;
}

Expr Transaction::addParameter(const std::string& name, const Sort& sort, const xml::Unknown& unknown) {
  const std::string unique = parameters_->names.take(name);
  parameters_->made.try_emplace(unique, parameters_->made.size(), unknown);
  return Expr::variable(unique, sort);
}

Expr Transaction::approximate(const Sort& sort, const xml::Unknown& unknown) {
  // One warning is enough for an expression that may fail and whose value is not known either.
  const auto isWarnedOf = [&](const Failure& each) {
    return each.isApproximate && each.place.str() == unknown.place.str();
  };
  return addParameter("unknown", sort,
                      {unknown.why, unknown.place, unknown.isQuiet || llvm::any_of(failures_, isWarnedOf)});
}

Expr Transaction::unsettled(const std::string& rule, const std::string& why) {
  constexpr const char* advice =
      "assign the variable or element before it is used, so that the process does not depend on that";
  if (parameters_->uniform.insert(rule).second) {
    addParameter(rule, Sort::boolean(), {{why, advice}, {}, true});
  }
  return Expr::variable(rule, Sort::boolean());
}

void Transaction::rehearse(const std::function<void()>& work) {
  const std::size_t before = assumptions_.size();
  work();
  assumptions_.resize(before);
}

void Transaction::mayFailIf(const Expr& condition, const xml::QName& fault, const xml::Unknown& unknown) {
  if (!condition.isFalse()) {
    const Expr fails = approximate(
        Sort::boolean(), {unknown.why + ", so this is taken to fail or to succeed", unknown.place, unknown.isQuiet});
    failures_.push_back({condition && fails, fault, unknown.why.reason, unknown.place, true, committed_});
  }
}

void Transaction::failIf(const Expr& condition, const xml::QName& fault, const std::string& detail,
                         const Place& place) {
  if (!condition.isFalse()) {
    failures_.push_back({condition, fault, detail, place, false, committed_});
  }
}

Expr Transaction::isInitialised(Piece& unit) const {
  return initialised_.test(unit.id) && !unit.facts.mayBeUnset ? Expr() : read(pieces_->bit(unit));
}

void Transaction::noteWrite(Piece& piece, bool initialises) {
  if (piece.store->isVariable) {
    writes_.set(piece.unit().id);
  }
  if (initialises && piece.isUnit) {
    initialised_.set(piece.id);
  }
}

Expr Transaction::succeeds() const {
  return allOf(mapToVector(failures_, &Failure::isPassed));
}

Expr Transaction::ignoring(const std::string& fault, const std::function<void()>& attempt) {
  const Initialised before = initialised_;
  std::vector<Failure> earlier = std::exchange(failures_, {});
  attempt();
  Expr stops = Expr::boolean(false);
  for (const Failure& failure : std::exchange(failures_, std::move(earlier))) {
    if (failure.fault == xml::QName{bpelNamespace, fault}) {
      stops = stops || failure.condition;
    } else if (const Expr fails = !stops && failure.condition; !fails.isFalse()) {
      failures_.emplace_back(failure).condition = fails;
    }
  }
  initialised_ = before;
  return stops;
}

void Transaction::fill(Rule& rule) const {
  for (const auto& [id, assignment] : written_) {
    if (assignment.first != assignment.second) {
      rule.effects.push_back(Effect::assign(assignment.first, assignment.second));
    }
  }
  rule.guard = rule.guard && allOf(assumptions_);
  llvm::append_range(rule.events, draft_.events);
  rule.approximate = draft_.approximate;
  if (parameters_->made.empty()) {
    return;
  }
  std::map<std::size_t, Expr> used;
  const std::function<void(const Expr&)> noteUses = [&](const Expr& expr) {
    expr.visit([&](const Expr& node) {
      if (node.is(Op::Variable) && parameters_->made.contains(node.name()) &&
          used.try_emplace(parameters_->made.at(node.name()).first, node).second &&
          parameters_->definitions.contains(node.name())) {
        noteUses(parameters_->definitions.at(node.name()));
      }
    });
  };
  forEachRuleExpr(rule, noteUses);
  for (const auto& [order, read] : used) {
    if (parameters_->definitions.contains(read.name())) {
      rule.guard = rule.guard && equal(read, parameters_->definitions.at(read.name()));
    }
    const xml::Unknown& unknown = parameters_->made.at(read.name()).second;
    rule.parameters.push_back(
        {read.name(), read.sort(), none, unknown.why, parameters_->uniform.contains(read.name())});
    if (!unknown.why.empty() && !unknown.isQuiet) {
      warnings_->add(code::approximation, unknown.place, unknown.why.reason);
    }
  }
}

Transaction Transaction::rolledBack(const Failure* failure) const {
  Transaction undone(*pieces_, *warnings_, initialisedAtStart_);
  undone.assumptions_ = assumptions_;
  undone.parameters_ = parameters_;
  undone.draft_.approximate = draft_.approximate;
  for (const auto& [field, value] : lasting_) {
    undone.write(field, value);
  }
  if (failure != nullptr && failure->committed != nullptr) {
    for (const auto& [field, value] : *failure->committed) {
      undone.write(field, value);
    }
  }
  return undone;
}

} // namespace lowerc::bpel
