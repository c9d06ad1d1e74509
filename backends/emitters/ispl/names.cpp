#include "backends/emitters/ispl/names.h"

#include "backends/emitters/common/presence.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>

#include <array>
#include <string_view>

namespace lowerc::backends {

using namespace ir;

namespace {

constexpr std::array reserved = {"Semantics",
                                 "MultiAssignment",
                                 "SingleAssignment",
                                 "MA",
                                 "SA",
                                 "Agent",
                                 "Environment",
                                 "Obsvars",
                                 "Lobsvars",
                                 "Vars",
                                 "RedStates",
                                 "GreenStates",
                                 "Actions",
                                 "Action",
                                 "Protocol",
                                 "Other",
                                 "Evolution",
                                 "Evaluation",
                                 "InitStates",
                                 "Groups",
                                 "Fairness",
                                 "Formulae",
                                 "end",
                                 "boolean",
                                 "true",
                                 "false",
                                 "if",
                                 "and",
                                 "or",
                                 "LTL",
                                 "CTL",
                                 "LDL",
                                 "CDL",
                                 "AG",
                                 "EG",
                                 "AX",
                                 "EX",
                                 "AF",
                                 "EF",
                                 "A",
                                 "E",
                                 "U",
                                 "X",
                                 "F",
                                 "G",
                                 "K",
                                 "GK",
                                 "GCK",
                                 "DK",
                                 "O"};

/// The letter under each character from U+00C0 to U+017F.
constexpr std::string_view baseLetters = "AAAAAAACEEEEIIIIDNOOOOO_OUUUUYTsaaaaaaaceeeeiiiidnooooo_ouuuuyty"
                                         "AaAaAaCcCcCcCcDdDdEeEeEeEeEeGgGgGgGgHhHhIiIiIiIiIiIiJjKkkLlLlLlL"
                                         "lLlNnNnNnnNnOoOoOoOoRrRrRrSsSsSsSsTtTtTtUuUuUuUuUuUuWwYyYZzZzZzs";
constexpr wchar_t firstAccented = 0xC0;

std::string transliterate(wchar_t character) {
  if (character < firstAccented) {
    return {llvm::isAlnum(static_cast<char>(character)) ? static_cast<char>(character) : '_'};
  }
  if (static_cast<std::size_t>(character - firstAccented) < baseLetters.size()) {
    return {baseLetters[character - firstAccented]};
  }
  const bool combiningAccent = character >= 0x300 && character < 0x370;
  return combiningAccent ? "" : "u" + llvm::utohexstr(character);
}

std::string wordsFor(const Grounding& grounding, const Value& value) {
  if (value.isBool()) {
    return value.truth() ? "true" : "false";
  }
  const std::string label = value.isNumber() ? value.number().str() : grounding.label(value);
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
    words += llvm::any_of(transition.inputs, isThis) ? "" : " " + wordsFor(grounding, transition.step.arguments[index]);
  }
  return words;
}

} // namespace

std::string cleanIdentifier(const std::string& name) {
  constexpr std::size_t longest = 120;
  std::wstring characters;
  llvm::ConvertUTF8toWide(name, characters);
  std::string clean;
  for (const wchar_t character : characters) {
    const std::string part = transliterate(character);
    if (clean.size() < longest && (part != "_" || (!clean.empty() && clean.back() != '_'))) {
      clean += part;
    }
  }
  if (clean.ends_with('_')) {
    clean.pop_back();
  }
  if (clean.empty() || llvm::isDigit(clean.front())) {
    return clean.empty() ? "blank" : "n" + clean;
  }
  return std::find(reserved.begin(), reserved.end(), clean) != reserved.end() ? clean + "_" : clean;
}

IsplNames::IsplNames(const FlatModel& flat, const std::vector<Chooser>& choosers) {
  const Model& model = flat.model();
  UniqueNames actions("_");
  actions.reserve("idle");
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
