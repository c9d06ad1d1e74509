#include "ir/analysis/features.h"

#include "ir/core/diagnostics.h"
#include "ir/core/walk.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::ir {

const char* describe(Feature feature) {
  switch (feature) {
  case Feature::UnboundedData:
    return "unbounded numbers or strings";
  case Feature::DynamicObjects:
    return "objects that are made or deleted during a run";
  case Feature::Calls:
    return "calls";
  case Feature::Quantifiers:
    return "quantifiers";
  case Feature::Choices:
    return "a choice that no agent makes";
  case Feature::SharedChoices:
    return "a value that another agent chooses";
  case Feature::ArbitraryStart:
    return "arbitrary starting values";
  case Feature::Bounds:
    return "a bound";
  case Feature::Approximation:
    return "an approximation";
  case Feature::Monitors:
    return "a monitor";
  case Feature::MonitorParameters:
    return "monitor parameters";
  case Feature::Assumptions:
    return "an assumption";
  case Feature::AssumptionParameters:
    return "an assumption with parameters";
  case Feature::Halting:
    break;
  }
  return "runs that halt";
}

FeatureSet structureOf(const Model& model) {
  FeatureSet features = model.haltsWhenStuck ? FeatureSet{Feature::Halting} : FeatureSet();
  for (const Rule& rule : model.rules) {
    forEachEffect(rule.effects, [&](const Effect& effect) {
      if (effect.kind == Effect::Kind::New || effect.kind == Effect::Kind::Delete) {
        features.insert(Feature::DynamicObjects);
      } else if (effect.kind == Effect::Kind::Call || effect.kind == Effect::Kind::Return) {
        features.insert(Feature::Calls);
      }
    });
  }
  return features;
}

namespace {

bool isCounter(const Field& field) {
  return field.sort.is(Sort::Kind::Integer);
}

} // namespace

bool hasOnlyCounters(const Model& model) {
  const auto suitsField = [](const Field& field) { return isCounter(field) || !field.sort.isUnbounded(); };
  const auto suitsRule = [](const Rule& rule) {
    return llvm::none_of(rule.parameters, [](const Parameter& parameter) { return parameter.sort.isUnbounded(); });
  };
  return llvm::any_of(model.fields, isCounter) && llvm::all_of(model.fields, suitsField) &&
         llvm::all_of(model.rules, suitsRule) && structureOf(model).isWithin({Feature::Halting});
}

bool isSingleThreaded(const Model& model) {
  const auto moves = [&](const Object& object) { return !model.classes[object.owner].locations.empty(); };
  return llvm::count_if(model.objects, moves) <= 1;
}

bool isCounterSystem(const Model& model) {
  const auto isPlain = [](const Rule& rule) {
    const auto assigns = [](const Effect& effect) { return effect.kind == Effect::Kind::Assign; };
    return rule.parameters.empty() && rule.moves.empty() && llvm::all_of(rule.effects, assigns);
  };
  return !model.fields.empty() && llvm::all_of(model.fields, isCounter) && llvm::all_of(model.rules, isPlain);
}

bool needsUnboundedData(const Expr& node) {
  if (node.sort().is(Sort::Kind::Integer)) {
    const bool hugeConstant = node.isConstant() && node.value().number().abs() > INT32_MAX;
    return hugeConstant || node.is(Op::Field) || node.is(Op::Variable) || isNamedFunction(node.op());
  }
  return node.sort().isUnbounded();
}

std::string Features::Use::explain() const {
  return entity + (place ? " (" + place.str() + ")" : "") + " uses " + describe(feature) +
         (feature == Feature::UnboundedData ? ", which the pass abstract-data removes" : "");
}

Features::Features(const Model& model) {
  const auto enter = [&](const char* kind, const auto& entity) {
    kind_ = kind;
    name_ = &entity.name;
    place_ = entity.origin.place;
  };
  const auto scan = [&](const Expr& expr) { scanExpr(expr); };
  for (const Field& field : model.fields) {
    enter("field", field);
    note(Feature::UnboundedData, field.sort.isUnbounded());
    note(Feature::ArbitraryStart, field.arbitrary);
  }
  for (const Rule& rule : model.rules) {
    enter("rule", rule);
    scanRule(rule);
  }
  for (const Predicate& predicate : model.predicates) {
    enter("predicate", predicate);
    scanExpr(predicate.body);
  }
  for (const Monitor& monitor : model.monitors) {
    enter("monitor", monitor);
    scanMonitor(monitor);
  }
  for (const Query& query : model.queries) {
    enter("query", query);
    forEachQueryExpr(query, scan);
  }
  kind_ = "model";
  name_ = &model.name;
  place_ = {};
  note(Feature::Halting, model.haltsWhenStuck);
  scanExpr(model.initially);
  for (const Formula& condition : model.fairness) {
    forEachAtom(condition, scan);
  }
}

FeatureSet Features::all() const {
  FeatureSet features;
  for (const Feature feature : llvm::make_first_range(uses_)) {
    features.insert(feature);
  }
  return features;
}

const Features::Use* Features::firstOf(std::initializer_list<Feature> features) const {
  for (const Feature feature : features) {
    if (const Use* found = use(feature)) {
      return found;
    }
  }
  return nullptr;
}

void Features::note(Feature feature, bool used) {
  if (used && !uses_.contains(feature)) {
    uses_.emplace(feature, Use{feature, std::string(kind_) + " " + inQuotes(*name_), place_});
  }
}

void Features::scanRule(const Rule& rule) {
  note(Feature::Approximation, rule.isApproximate());
  note(Feature::Bounds, rule.marksBound());
  for (const Parameter& parameter : rule.parameters) {
    note(Feature::UnboundedData, parameter.sort.isUnbounded());
    note(Feature::SharedChoices, parameter.chooser != none);
  }
  forEachEffect(rule.effects, [&](const Effect& effect) {
    note(Feature::DynamicObjects, effect.kind == Effect::Kind::New || effect.kind == Effect::Kind::Delete);
    note(Feature::Calls, effect.kind == Effect::Kind::Call || effect.kind == Effect::Kind::Return);
    note(Feature::Quantifiers, effect.kind == Effect::Kind::ForAll);
    note(Feature::Choices, effect.kind == Effect::Kind::Choose);
    scanExpr(effect.object);
    scanExpr(effect.value);
  });
  for (const Move& move : rule.moves) {
    scanExpr(move.object);
  }
  scanExpr(rule.guard);
  for (const Event& event : rule.events) {
    scanExpr(event.condition);
    for (const Expr& argument : event.arguments) {
      // A constant argument is only a label.
      if (!argument.isConstant()) {
        scanExpr(argument);
      }
    }
  }
}

void Features::scanMonitor(const Monitor& monitor) {
  note(Feature::Monitors);
  note(Feature::Assumptions, monitor.kind == Monitor::Kind::Assume);
  for (const Parameter& parameter : monitor.parameters) {
    note(Feature::MonitorParameters);
    note(Feature::AssumptionParameters, monitor.kind == Monitor::Kind::Assume);
    note(Feature::UnboundedData, parameter.sort.isUnbounded());
  }
  scanExpr(monitor.condition);
  for (const Monitor::Edge& edge : monitor.edges) {
    scanExpr(edge.guard);
  }
}

void Features::scanExpr(const Expr& expr) {
  expr.visit([&](const Expr& node) {
    note(Feature::UnboundedData, needsUnboundedData(node));
    note(Feature::Quantifiers, isQuantifier(node.op()));
  });
}

} // namespace lowerc::ir
