#include "backends/emitters/ispl/names.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace lowerc::backends {

using namespace ir;

namespace {

std::string wordsFor(const Grounding& grounding, const Value& value) {
  const std::string label = grounding.label(value);
  if (label.size() > 1 && label.front() == '-' && llvm::isDigit(label[1])) {
    return "minus" + label.substr(1);
  }
  return label.empty() ? "blank" : label;
}

std::string wordsFor(const Model& model, const Variable& variable) {
  const auto [object, field] = variable.cell;
  if (object == none) {
    return variable.name;
  }
  const std::string& owner = model.objects[object].name;
  return field == none ? owner + " at" : model.sourceName(owner, field) + presenceSuffix(model.fields[field]);
}

std::string wordsFor(const Grounding& grounding, const Transition& transition) {
  std::string words = grounding.model().rules[transition.step.rule].name;
  for (Id index = 0; index < countOf(transition.step.arguments); ++index) {
    const auto isThis = [&](const Transition::Input& input) { return input.parameter == index; };
    if (llvm::none_of(transition.inputs, isThis)) {
      words += " " + wordsFor(grounding, transition.step.arguments[index]);
    }
  }
  return words;
}

} // namespace

IsplNames::IsplNames(const FlatModel& flat, const std::vector<Chooser>& choosers) {
  const Model& model = flat.model();
  UniqueNames actions = identifiersOtherThan("idle");
  for (const Agent& each : model.agents) {
    agents_.push_back(agents_.empty() ? each.name : declare(each.name));
    turns_.push_back(actions.take("turn_" + agents_.back()));
  }
  for (const Group& each : model.groups) {
    groups_.push_back(declare(each.name));
    const auto isOfMember = [&](const Chooser& chooser) {
      return llvm::is_contained(each.agents, flat.transitions[chooser.transition].agent);
    };
    coalitions_.push_back(llvm::any_of(choosers, isOfMember) ? declare(each.name + " with choosers") : groups_.back());
  }
  for (const Variable& each : flat.variables()) {
    variables_.push_back(declare(wordsFor(model, each)));
  }
  anchor_ = declare("alive");
  for (const Chooser& each : choosers) {
    nameChooser(flat, each);
  }
  // Objects come before members, since all references share one null and so need names that no type has used.
  for (const Sort::Kind kind : {Sort::Kind::Ref, Sort::Kind::Enum}) {
    for (Id id = 0; id < countOf(variables_); ++id) {
      if (flat.variables()[id].sort.is(kind)) {
        nameValues(flat.grounding, id);
      }
    }
  }
  for (const Transition& each : flat.transitions) {
    actions_.push_back(actions.take(cleanIdentifier(wordsFor(flat.grounding, each))));
  }
}

void IsplNames::nameChooser(const FlatModel& flat, const Chooser& chooser) {
  const Rule& rule = flat.model().rules[flat.transitions[chooser.transition].step.rule];
  const Parameter& first = rule.parameters[chooser.inputs.front().parameter];
  OfChooser& names = choosers_.emplace_back();
  names.agent = declare(rule.name + " " + first.name + presenceSuffix(first));
  UniqueNames actions("_");
  for (const Chooser::Action& action : chooser.actions) {
    std::string words = "picks";
    for (const Value& value : action.values) {
      words += " " + wordsFor(flat.grounding, value);
    }
    names.actions.push_back(actions.take(cleanIdentifier(words)));
    for (const auto& [input, value] : llvm::zip(chooser.inputs, action.values)) {
      choices_[input.variable.id()][value].push_back(names.agent + ".Action = " + names.actions.back());
    }
  }
}

void IsplNames::nameValues(const Grounding& grounding, Id variable) {
  UniqueNames local("_");
  for (const Value& value : grounding.valuesOf(variable)) {
    if (values_.contains(value)) {
      continue;
    }
    const std::string wanted = cleanIdentifier(wordsFor(grounding, value));
    std::string name = value.isRef() ? declared_.take(wanted) : local.take(wanted);
    while (!value.isRef() && declared_.isTaken(name)) {
      name = local.take(wanted);
    }
    values_[value] = name;
  }
}

std::string IsplNames::value(const Value& value) const {
  if (value.isBool()) {
    return value.truth() ? "true" : "false";
  }
  return value.isNumber() ? value.number().str() : values_.at(value);
}

} // namespace lowerc::backends
