#include "frontends/conversation/messages/messages.h"
#include "ir/core/ranges.h"
#include "ir/core/spelling.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace lowerc::conversation {

using namespace ir;

namespace {

class Evidence {
public:
  Evidence(const State& state, Bindings arguments, const History* sent, Histories& histories)
      : model_(histories.model()), state_(state), bindings_(std::move(arguments)) {
    for (const History& history : histories.all()) {
      forEachSlot(history.message, [&](const Part& part) {
        if (part.value == nullptr) {
          return;
        }
        const xml::Domain domain = fieldDomains_[part.value->field] = xml::domainOf(part.textType());
        if (part.value->last) {
          fieldDomains_[part.value->last->id()] = domain;
        }
        if (&history == sent) {
          domains_[part.value->name] = domain;
        }
      });
    }
  }

  std::vector<std::string> facts;

  /// Collects only what the value of the expression rests on.
  void explain(const Expr& expr) {
    if (expr.is(Op::Variable) && !expr.sort().is(Sort::Kind::Ref)) {
      add(expr.name(), valueOf(expr), domains_[expr.name()]);
    } else if (expr.is(Op::Field)) {
      const Id object = valueOf(expr[0]).object();
      const int number = object - countOf(model_.objects) + 1;
      const std::string& name = model_.fields[expr.id()].name;
      add(number > 0 ? "message " + std::to_string(number) + "'s " + name : name, valueOf(expr),
          fieldDomains_[expr.id()]);
    } else if (isQuantifier(expr.op())) {
      explainQuantifier(expr);
    } else if (expr.is(Op::IfThenElse)) {
      explain(expr[0]);
      explain(expr[valueOf(expr[0]).truth() ? 1 : 2]);
    } else if ((expr.is(Op::And) || expr.is(Op::Or)) && valueOf(expr).truth() == expr.is(Op::Or)) {
      explain(
          *llvm::find_if(expr.operands(), [&](const Expr& each) { return valueOf(each).truth() == expr.is(Op::Or); }));
    } else {
      for (const Expr& each : expr.operands()) {
        explain(each);
      }
    }
  }

private:
  Value valueOf(const Expr& expr) const { return evaluate(model_, state_, expr, bindings_); }

  void add(const std::string& fact) { addOnce(facts, fact); }

  void add(const std::string& name, const Value& value, xml::Domain domain) {
    if (name.ends_with('?')) {
      add(name.substr(0, name.size() - 1) + (value.truth() ? " is there" : " is not there"));
    } else if (value.isMember()) {
      add(name + " = " + spellString(model_.enumerations[value.member().enumeration].members[value.member().index]));
    } else {
      add(name + " = " + (value.isString() ? spellString(value.string()) : xml::spellValue(domain, value)));
    }
  }

  /// The parts that do not depend on the variable.
  void explainOutside(const Expr& expr, const std::string& variable) {
    if (!expr.contains([&](const Expr& node) { return node.is(Op::Variable) && node.name() == variable; })) {
      explain(expr);
    } else if (!isQuantifier(expr.op())) {
      for (const Expr& each : expr.operands()) {
        explainOutside(each, variable);
      }
    }
  }

  void explainQuantifier(const Expr& expr) {
    const std::string& type = model_.classes[expr.id()].name;
    const std::string which = expr[0].isTrue() ? "" : " that fits";
    if (expr.is(Op::Count)) {
      explainOutside(expr[0], expr.name());
      add("count(earlier " + type + which + ") = " + valueOf(expr).number().str());
      return;
    }
    for (const auto& [id, object] : state_.objects) {
      bindings_.emplace_back(expr.name(), ObjectRef{id});
      const bool decides = object.owner == expr.id() && valueOf(expr[0]).truth() == expr.is(Op::Exists);
      if (decides) {
        add("message " + std::to_string(id - countOf(model_.objects) + 1) + " is of the type " + type);
        explain(expr[0]);
      }
      bindings_.pop_back();
      if (decides) {
        return;
      }
    }
    explainOutside(expr[0], expr.name());
    add("there is no earlier " + type + which);
  }

  const Model& model_;
  const State& state_;
  Bindings bindings_;
  /// Of the parameters by name, and of the fields.
  std::map<std::string, xml::Domain> domains_;
  std::map<Id, xml::Domain> fieldDomains_;
};

} // namespace

std::vector<std::string> evidenceAgainst(const Expr& guard, const State& state, const Bindings& arguments,
                                         const History* sent, Histories& histories) {
  constexpr std::size_t mostFacts = 12;
  Evidence evidence(state, arguments, sent, histories);
  evidence.explain(guard);
  const std::vector<std::string> all = evidence.facts;
  // That a part is there goes without saying where something is said about it.
  std::erase_if(evidence.facts, [&](llvm::StringRef fact) {
    return fact.consume_back(" is there") && llvm::any_of(all, [&](llvm::StringRef other) {
             return other.consume_front(fact) && (other.startswith("/") || other.startswith(" ="));
           });
  });
  if (evidence.facts.size() > mostFacts) {
    evidence.facts.resize(mostFacts);
    evidence.facts.emplace_back("...");
  }
  return evidence.facts;
}

} // namespace lowerc::conversation
