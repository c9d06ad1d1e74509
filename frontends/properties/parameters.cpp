// Values that a run never mentions behave alike, so as many of them as there are parameters stand for all. This is
// the instantiation of LocUsT's policies, by Bartoletti, Degano, Ferrari and Zunino.
#include "frontends/properties/monitors.h"
#include "ir/build/builder.h"
#include "ir/core/diagnostics.h"
#include "ir/core/walk.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::props {

using namespace ir;

namespace {

constexpr const char* spareName = "(another resource)";

std::ptrdiff_t parametersOfSort(const Monitor& monitor, const Sort& sort) {
  return llvm::count_if(monitor.parameters, [&](const Parameter& each) { return each.sort == sort; });
}

std::ptrdiff_t sparesOfSort(const Model& model, const Sort& sort) {
  return llvm::count_if(model.objects,
                        [&](const Object& each) { return each.owner == sort.id && each.name.starts_with(spareName); });
}

Expr differsFrom(const Expr& object, const std::vector<Parameter>& parameters) {
  Expr differs;
  for (const Parameter& parameter : parameters) {
    if (parameter.sort == object.sort()) {
      differs = differs && !equal(parameter.expr(), object);
    }
  }
  return differs;
}

void hideFromQuantifiers(const Expr& object, Expr& expr) {
  const auto rangesOverIt = [&](const Expr& node) { return isQuantifier(node.op()) && node.id() == object.sort().id; };
  if (!expr.contains(rangesOverIt)) {
    return;
  }
  expr = expr.rewrite([&](const Expr& node) {
    if (!rangesOverIt(node)) {
      return node;
    }
    const Expr isHidden = equal(Expr::variable(node.name(), object.sort()), object);
    return Expr::quantifier(node.op(), node.name(), node.id(),
                            node.is(Op::Forall) ? node[0] || isHidden : node[0] && !isHidden);
  });
}

/// The model then does, and its queries say, just what they would without the object.
void hide(const Expr& object, Model& model) {
  const Sort& sort = object.sort();
  forEachExpr(model, [&](Expr& expr, const Place& /*place*/) { hideFromQuantifiers(object, expr); });
  for (Field& field : model.fields) {
    hideFromQuantifiers(object, field.definedWhen);
  }
  for (Rule& rule : model.rules) {
    rule.guard = rule.guard && differsFrom(object, rule.parameters);
    forEachEffect(rule.effects, [&](Effect& effect) {
      if (effect.kind == Effect::Kind::ForAll && effect.owner == sort.id) {
        effect.value = effect.value && !equal(Expr::variable(effect.name, sort), object);
      }
    });
  }
  for (Id holder = 0; holder < countOf(model.objects); ++holder) {
    for (const Id field : model.classes[model.objects[holder].owner].fields) {
      if (model.fields[field].sort == sort && !model.initialValue({holder, field})) {
        model.initially = model.initially && !equal(model.read({holder, field}), object);
      }
    }
  }
}

/// The least and the greatest of some whole numbers, unless one is not known.
class Hull {
public:
  void add(const Expr& number) {
    constexpr std::int64_t largest = INT32_MAX;
    if (number.is(Op::IfThenElse)) {
      add(number[1]);
      add(number[2]);
    } else if (number.sort().is(Sort::Kind::Range)) {
      add(number.sort().low, number.sort().high);
    } else if (number.sort().isNumeric()) {
      const std::int64_t value = number.isConstant() ? number.value().number().toInt64().value_or(largest) : largest;
      isKnown_ = isKnown_ && value > -largest && value < largest;
      add(value, value);
    }
  }

  bool isKnown() const { return isKnown_; }
  Sort widened(std::int64_t margin) const {
    const Sort range = range_.value_or(Sort::range(0, 0));
    return Sort::range(range.low - margin, range.high + margin);
  }
  std::int64_t width() const { return widened(0).high - widened(0).low; }

private:
  void add(std::int64_t low, std::int64_t high) {
    range_ = range_ ? Sort::range(std::min(low, range_->low), std::max(high, range_->high)) : Sort::range(low, high);
  }

  bool isKnown_ = true;
  std::optional<Sort> range_;
};

bool isIntegerParameter(const Expr& expr) {
  return expr.is(Op::Variable) && expr.sort().is(Sort::Kind::Integer);
}

Hull hullOfMatches(const Events& events, const Monitor& monitor) {
  Hull hull;
  for (const Monitor::Edge& edge : monitor.edges) {
    for (std::size_t position = 0; position < edge.arguments.size(); ++position) {
      if (!isIntegerParameter(edge.arguments[position].value_or(Expr()))) {
        continue;
      }
      for (const EventShape& shape : events.shapes()) {
        if (edge.mayMatch(shape.event)) {
          hull.add(shape.event.arguments[position]);
        }
      }
    }
  }
  return hull;
}

/// Whether each way to take the edge has matched the parameter with an argument, which it then equals.
bool isMatchedBy(const Monitor& monitor, const Monitor::Edge& edge, const Expr& parameter) {
  const auto matchesIt = [&](const Monitor::Edge& each) { return llvm::is_contained(each.arguments, parameter); };
  std::set<Id> unmatched = {0};
  for (bool hasGrown = true; std::exchange(hasGrown, false);) {
    for (const Monitor::Edge& each : monitor.edges) {
      if (unmatched.contains(each.from) && !matchesIt(each) && unmatched.insert(each.to).second) {
        hasGrown = true;
      }
    }
  }
  return matchesIt(edge) || !unmatched.contains(edge.from);
}

/// Adds what the guard compares parameters with. False if it computes with one that may be beyond all arguments.
bool addCompared(const Monitor& monitor, const Monitor::Edge& edge, Hull& hull) {
  const auto isComputed = [](const Expr& side) { return isFunction(side.op()); };
  const auto isUnmatched = [&](const Expr& operand) {
    return isIntegerParameter(operand) && !isMatchedBy(monitor, edge, operand);
  };
  bool isBounded = true;
  edge.guard.visit([&](const Expr& node) {
    if (llvm::none_of(node.operands(), isIntegerParameter)) {
      return;
    }
    if (!isComparison(node.op()) || llvm::any_of(node.operands(), isComputed)) {
      isBounded = isBounded && llvm::none_of(node.operands(), isUnmatched);
      return;
    }
    for (const Expr& side : llvm::make_filter_range(node.operands(), std::not_fn(isIntegerParameter))) {
      hull.add(side);
    }
  });
  return isBounded;
}

/// Where parameters are only matched and compared, those beyond all that they meet differ only in their order.
void narrowIntegers(const Events& events, Monitor& monitor) {
  constexpr std::int64_t mostAddedByGuards = 1000;
  const std::ptrdiff_t count = parametersOfSort(monitor, Sort::integer());
  const Hull matched = hullOfMatches(events, monitor);
  Hull hull = matched;
  for (const Monitor::Edge& edge : monitor.edges) {
    if (!addCompared(monitor, edge, hull)) {
      return;
    }
  }
  if (count == 0 || !hull.isKnown() || hull.width() - matched.width() > mostAddedByGuards) {
    return;
  }
  for (Parameter& parameter : monitor.parameters) {
    if (parameter.sort.is(Sort::Kind::Integer)) {
      parameter.sort = hull.widened(count);
      forEachMonitorExpr(monitor, [&](Expr& expr) {
        expr = expr.rewrite([&](const Expr& node) {
          return isIntegerParameter(node) && node.name() == parameter.name ? parameter.expr() : node;
        });
      });
    }
  }
}

} // namespace

bool isResource(const Model& model, const Sort& sort) {
  return sort.is(Sort::Kind::Ref) && sort.id != none && model.classes[sort.id].fields.empty() &&
         model.classes[sort.id].locations.empty();
}

Expr addUnusedResource(const std::string& name, const Sort& sort, const Origin& origin, Model& model) {
  const std::ptrdiff_t spares = sparesOfSort(model, sort);
  Expr object = model.objectExpr(Builder(model).addObject(name, sort.id, origin));
  hide(object, model);
  if (!Lifetimes(model).isMade(sort.id)) {
    for (Monitor& monitor : model.monitors) {
      // One more instance changes nothing for a monitor that has enough such resources already.
      if (parametersOfSort(monitor, sort) > spares) {
        restrictParameters(differsFrom(object, monitor.parameters), monitor);
      }
    }
  }
  return object;
}

void restrictParameters(const Expr& condition, Monitor& monitor) {
  for (Monitor::Edge& edge : monitor.edges) {
    edge.guard = condition && edge.guard;
  }
  // The other instances stay in the start, which will do unless a run may not end there.
  if (monitor.kind != Monitor::Kind::Accept || monitor.isMarked(0) || condition.isTrue()) {
    return;
  }
  if (condition.contains([](const Expr& node) { return node.is(Op::Field); })) {
    throw Error(code::unsupported, monitor.origin.place,
                "this property asks for something from the start, so its 'where' cannot read data, which may change");
  }
  UniqueNames names;
  for (const std::string& state : monitor.states) {
    names.reserve(state);
  }
  const Id exempt = append(monitor.states, names.take("exempt"));
  monitor.marked.push_back(exempt);
  monitor.edges.push_back({0, exempt, "", {}, !condition});
}

void addMonitor(const Events& events, Monitor monitor, Model& model) {
  narrowIntegers(events, monitor);
  for (const Parameter& parameter : monitor.parameters) {
    const Sort& sort = parameter.sort;
    // Where rules make such objects, those that are never made are instances already.
    if (isResource(model, sort) && sparesOfSort(model, sort) < parametersOfSort(monitor, sort) &&
        !events.lifetimes().isMade(sort.id)) {
      addUnusedResource(spareName, sort, monitor.origin, model);
    }
  }
  if (monitor.kind != Monitor::Kind::Assume) {
    model.queries.push_back({monitor.name, MonitorClaim{countOf(model.monitors)}, monitor.origin});
  }
  model.monitors.push_back(std::move(monitor));
}

} // namespace lowerc::props
