// What the parts of one round of lowering share.
#pragma once

#include "frontends/bpel/analyse/routes.h"
#include "frontends/bpel/lower/control/outline.h"
#include "frontends/bpel/lower/data/transaction.h"
#include "frontends/bpel/lower/data/variables.h"
#include "frontends/bpel/read/options.h"
#include "ir/build/expressions.h"
#include "ir/core/ranges.h"

#include <algorithm>

namespace lowerc::bpel {

struct Round {
  const Options& options;
  Pieces& pieces;
  ir::Builder& builder;
  ir::Warnings& warnings;
  /// Whether the model has more than one instance, of one process or of several.
  bool isComposed = false;
  Outline outline{builder};
  ir::UniqueNames timers{"#"};
  std::map<std::string, ir::Sort> enumerations;
  /// How many lines lead to processes that are given.
  int callers = 0;

  ir::Model& model() const { return builder.model(); }
  Transaction begin(const Initialised& initialised = {}) const { return {pieces, warnings, initialised}; }
  /// A transaction that begins with this write.
  Transaction writing(const ir::Expr& field, const ir::Expr& value) const {
    Transaction transaction = begin();
    transaction.write(field, value);
    return transaction;
  }
  void addRule(ir::Rule rule, const Transaction& transaction) const {
    transaction.fill(rule);
    builder.addRule(std::move(rule));
  }
  ir::Expr at(ir::Id thread, ir::Id location) const { return ir::Expr::at(model().objectExpr(thread), location); }

  ir::Sort enumeration(const std::string& name, const std::vector<std::string>& members) {
    return ir::getOrCreate(enumerations, name, [&] { return builder.addEnumeration(name, members); });
  }
  /// From 0 to what `Pieces::measureAtLeast` is told under this name.
  ir::Sort countSort(const std::string& what) const { return ir::Sort::range(0, std::max(1, pieces.measure(what))); }
  ir::Sort callerSort() const { return countSort("callers"); }
};

/// One instance of a process. Its object is the main thread, and holds all variables.
struct Instance {
  Round& round;
  const Process& process;
  const Routes& routes;
  xml::Schemas& schemas;
  ir::Origin origin;
  ir::Id object = ir::none;
  ir::Id agent = ir::none;
  /// Sets its names apart from those of other instances.
  std::string prefix;
  Variables variables;
  /// The field that says that a start activity has taken its message, where that matters.
  std::optional<ir::Expr> creation;
  /// Where callers get the fault that ends the instance: each such fault with its data, and the field that says which
  /// it was, from 1.
  std::vector<std::pair<xml::QName, Store*>> lastFaults;
  std::optional<ir::Expr> lastFault;
  /// Set once the instance has been lowered.
  ir::Expr hasEnded;

  const std::string& name() const { return round.model().objects[object].name; }
  ir::Expr isCreated() const { return creation.value_or(ir::Expr()); }
  /// A field that traces do not show.
  ir::Expr addField(const std::string& field, const ir::Sort& sort, const ir::Place& place) const {
    return round.builder.addField(object, field, sort, {place});
  }
};

inline ir::Event event(const std::string& name, const std::vector<std::string>& labels) {
  return {name, ir::mapToVector(labels, ir::Expr::string)};
}

inline ir::Expr isBlank(const ir::Expr& field) {
  return ir::equal(field, ir::blankOf(field));
}
inline ir::Expr memberOf(const ir::Expr& field, int index) {
  return ir::Expr::constant(ir::EnumMember{field.sort().id, index});
}
inline ir::Expr plus(const ir::Expr& number, int amount) {
  const ir::Op op = amount < 0 ? ir::Op::Subtract : ir::Op::Add;
  return amount == 0 ? number : ir::Expr::apply(op, {number, ir::Expr::number(std::abs(amount))});
}

} // namespace lowerc::bpel
