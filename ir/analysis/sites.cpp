#include "ir/analysis/sites.h"

#include <unordered_map>

namespace lowerc::ir {

Sites::Sites(const Model& model) : model_(model) {
  for (Id id = 0; id < countOf(model.enumerations); ++id) {
    if (model.enumerations[id].namesSites) {
      enumeration_ = id;
    }
  }
  if (enumeration_ == none) {
    return;
  }
  std::unordered_map<std::string_view, Id> labelled;
  for (Id element = 0; element < countOf(model.outline); ++element) {
    labelled.emplace(model.outline[element].label, element);
  }
  for (const std::string& member : model.enumerations[enumeration_].members) {
    elements_.push_back(lookupOr(labelled, member, none));
  }
}

Id Sites::of(const Value& value) const {
  return value.isMember() && value.member().enumeration == enumeration_ ? elements_[value.member().index] : none;
}

Id Sites::of(const Event& event) const {
  for (const Expr& argument : event.arguments) {
    if (argument.isConstant() && of(argument.value()) != none) {
      return of(argument.value());
    }
  }
  return none;
}

bool Sites::isShown(const Value& argument) const {
  return !argument.isMember() ||
         (of(argument) == none && argument.member().index != model_.enumerations[argument.member().enumeration].absent);
}

} // namespace lowerc::ir
