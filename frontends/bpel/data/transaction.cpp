#include "frontends/bpel/data/transaction.h"

#include "ir/walk.h"

#include <set>
#include <utility>

namespace lowerc::bpel {

using namespace ir;

Expr Transaction::read(const Expr& field) const {
  const auto found = written_.find(field.id());
  return found == written_.end() ? field : found->second.second;
}

void Transaction::write(const Expr& field, const Expr& value) {
  written_[field.id()] = {field, value};
}

void Transaction::writeRegardless(const Expr& field, const Expr& value) {
  write(field, value);
  lasting_.emplace_back(field, value);
}

void Transaction::keepWrites() {
  for (const auto& [id, assignment] : written_) {
    lasting_.push_back(assignment);
  }
}

void Transaction::approximate(const std::string& why, const Place& place) {
  warnings_->add(code::approximation, place, why);
  draft_.approximate = why;
}

Expr Transaction::choose(const std::string& name, const Sort& sort, const std::string& approximate,
                         const Place& place) {
  if (!approximate.empty()) {
    warnings_->add(code::approximation, place, approximate);
  }
  return addParameter(draft_, {name, sort, none, approximate});
}

void Transaction::failIf(const Expr& condition, const std::string& fault, const std::string& detail,
                         const Place& place) {
  if (!condition.isFalse()) {
    failures_.push_back({condition, fault, detail, place});
  }
}

Expr Transaction::isInitialised(Piece& unit) const {
  return initialised_.test(unit.id) && !unit.mayBeUnset ? Expr() : read(pieces_->bit(unit));
}

void Transaction::requireInitialised(Piece& unit, const Place& place, const Expr& when) {
  noteRead(unit);
  failIf(when && !isInitialised(unit), "uninitializedVariable", unit.name + " has no value yet", place);
  if (when.isTrue()) {
    initialised_.set(unit.id);
  }
}

void Transaction::noteWrite(Piece& piece, bool initialises) {
  if (piece.store->isVariable) {
    writes_.set(piece.unit().id);
  }
  if (initialises && piece.isUnit) {
    initialised_.set(piece.id);
  }
}

Expr Transaction::existsInParent(Piece& piece) const {
  return piece.mayExist && piece.mayLack ? read(pieces_->bit(piece)) : Expr::boolean(piece.mayExist);
}

Expr Transaction::exists(Piece& piece) const {
  if (piece.isUnit || piece.parent == nullptr) {
    return {};
  }
  // A bit is set only while the parent is there.
  return piece.mayExist && !piece.mayLack ? exists(*piece.parent) : existsInParent(piece);
}

Expr Transaction::text(Piece& piece) const {
  pieces_->learnShape(piece.needsText);
  // A piece that never gets text is never there; a number as its text widens nothing that it is copied to.
  return piece.kind == TextKind::None ? Expr::number(0) : read(pieces_->text(piece));
}

Expr Transaction::hasEmptyText(Piece& piece) const {
  if (!piece.mayBeEmpty) {
    return Expr::boolean(false);
  }
  pieces_->learn(piece.isTestedForEmptiness);
  pieces_->learn(piece.mayBeBlank);
  return isEmptyText(text(piece));
}

Expr Transaction::isNil(Piece& piece) const {
  if (piece.isSimple()) {
    return Expr::boolean(false);
  }
  Piece& nil = pieces_->child(piece, Step::nil());
  if (!nil.mayExist) {
    return Expr::boolean(false);
  }
  return existsInParent(nil) && (sameText(text(nil), Expr::boolean(true)) || sameText(text(nil), Expr::number(1)));
}

Expr Transaction::testedText(Piece& piece, const Place& place) {
  if (piece.mayBeComplex()) {
    return unknown(Sort::string(), place,
                   "the string value of " + inQuotes(piece.name) + ", which may hold elements, is taken as unknown");
  }
  pieces_->learn(piece.isTested);
  return text(piece);
}

Expr Transaction::wholeText(Store& store, const Place& place) {
  const std::vector<Piece*> parts = store.parts();
  if (parts.size() > 1) {
    return unknown(Sort::string(), place, "the text of a message with several parts is taken as unknown");
  }
  return parts.empty() ? Expr::string("") : asString(testedText(*parts.front(), place));
}

Expr Transaction::succeeds() const {
  std::vector<Expr> conditions;
  conditions.reserve(failures_.size());
  for (const Failure& failure : failures_) {
    conditions.push_back(!failure.condition);
  }
  return allOf(conditions);
}

Expr Transaction::ignoring(const std::string& fault, const std::function<void()>& attempt) {
  const Initialised before = initialised_;
  std::vector<Failure> earlier = std::exchange(failures_, {});
  attempt();
  Expr stops = Expr::boolean(false);
  for (const Failure& failure : std::exchange(failures_, std::move(earlier))) {
    if (failure.fault == fault) {
      stops = stops || failure.condition;
    } else {
      failIf(!stops && failure.condition, failure.fault, failure.detail, failure.place);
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
  rule.events.insert(rule.events.end(), draft_.events.begin(), draft_.events.end());
  rule.approximate = draft_.approximate;
  if (draft_.parameters.empty()) {
    return;
  }
  std::set<std::string> used;
  forEachRuleExpr(rule, [&](const Expr& expr) {
    expr.visit([&](const Expr& node) {
      if (node.is(Op::Variable)) {
        used.insert(node.name());
      }
    });
  });
  std::copy_if(draft_.parameters.begin(), draft_.parameters.end(), std::back_inserter(rule.parameters),
               [&](const Parameter& parameter) { return used.contains(parameter.name); });
}

Transaction Transaction::rolledBack() const {
  Transaction undone(*pieces_, *warnings_);
  undone.draft_.parameters = draft_.parameters;
  undone.draft_.approximate = draft_.approximate;
  for (const auto& [field, value] : lasting_) {
    undone.write(field, value);
  }
  return undone;
}

} // namespace lowerc::bpel
