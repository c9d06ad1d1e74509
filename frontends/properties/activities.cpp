#include "frontends/properties/activities.h"

#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::props {

using namespace ir;

namespace {

/// The field that the attributes `class` and `field` of the element name, or `none`.
Id fieldNamedBy(const Model& model, const Element& element) {
  const std::string name = element.attribute("field");
  const Id owner = name.empty() ? none : findNamed(model.classes, element.attribute("class"));
  if (owner == none || model.classes[owner].locations.empty()) {
    return none;
  }
  const std::vector<Id>& fields = model.classes[owner].fields;
  const auto found = llvm::find_if(fields, [&](Id field) { return model.fields[field].name == name; });
  return found != fields.end() ? *found : none;
}

} // namespace

Activities::Activities(const Model& model)
    : model_(model), sites_(model), lifetimes_(model), isActivity_(model.outline.size()) {
  const auto add = [&](Id element) {
    for (; element != none && !isActivity_[element]; element = model.outline[element].parent) {
      isActivity_[element] = true;
    }
  };
  for (const Class& owner : model.classes) {
    for (const Location& location : owner.locations) {
      add(location.element);
    }
  }
  for (const Id site : sites_.all()) {
    add(site);
  }
  for (Id id = 0; id < countOf(model.outline); ++id) {
    const Id field = fieldNamedBy(model, model.outline[id]);
    if (field == none) {
      continue;
    }
    if (const auto value = constantOf(model, model.outline[id].attribute("value"), model.fields[field].sort)) {
      sharedStarts_.push_back({id, field, *value});
      add(id);
    }
  }
}

std::vector<Id> Activities::called(const std::string& subject) const {
  std::vector<Id> matches;
  for (Id id = 0; id < countOf(model_.outline); ++id) {
    const Element& element = model_.outline[id];
    const bool mayEndPath = subject.ends_with(element.name) || element.name.ends_with(subject);
    if (isActivity_[id] && mayEndPath && ("/" + model_.pathOf(id)).ends_with("/" + subject)) {
      matches.push_back(id);
    } else if (isActivity_[id] && element.label == subject) {
      return {id};
    }
  }
  return matches;
}

std::string Activities::ambiguity(const std::string& subject, const std::vector<Id>& matches) const {
  const std::vector<std::string> places = mapToVector(matches, [&](Id id) {
    return model_.pathOf(id) + " (line " + std::to_string(model_.outline[id].place.line) + ")";
  });
  const bool areCopies = llvm::all_of(
      matches, [&](Id id) { return model_.outline[id].place.str() == model_.outline[matches.front()].place.str(); });
  return inQuotes(subject) + " could be " + join(places, " or ") +
         (areCopies ? "; it is used in several places, so name each by its path"
                    : "; give more of its path, or a name of its own");
}

std::vector<std::string> Activities::paths() const {
  std::vector<std::string> known;
  for (Id id = 0; id < countOf(model_.outline); ++id) {
    const Element& element = model_.outline[id];
    if (isActivity_[id] && element.parent != none) {
      known.push_back(model_.outline[element.parent].name + "/" + element.name);
      known.push_back(model_.pathOf(id));
    }
  }
  return known;
}

std::map<std::string, Id> Activities::locationsOf(Id object) const {
  const Id owner = model_.objects[object].owner;
  const auto start = llvm::find_if(sharedStarts_, [&](const SharedStart& each) {
    return model_.fields[each.field].owner == owner && model_.initialValue({object, each.field}) == each.value.value();
  });
  const std::vector<Location>& locations = model_.classes[owner].locations;
  std::map<std::string, Id> named;
  for (Id id = 0; id < countOf(locations); ++id) {
    if (start == sharedStarts_.end()) {
      named.emplace(locations[id].name, id);
    } else if (id == 0 || model_.isWithin(locations[id].element, model_.outline[start->element].parent)) {
      named.emplace(model_.outline[id == 0 ? start->element : locations[id].element].name, id);
    }
  }
  return named;
}

std::optional<Expr> Activities::atLocation(const std::string& subject) const {
  for (Id object = 0; object < countOf(model_.objects); ++object) {
    if (const std::string prefix = model_.objects[object].name + "."; subject.starts_with(prefix)) {
      const std::map<std::string, Id> locations = locationsOf(object);
      if (const auto found = locations.find(subject.substr(prefix.size())); found != locations.end()) {
        return Expr::at(model_.objectExpr(object), found->second);
      }
    }
  }
  return std::nullopt;
}

std::vector<Expr> Activities::waysWithin(const std::vector<Id>& activities, Id owner) const {
  const auto isMeant = [&](Id element) {
    return llvm::any_of(activities, [&](Id activity) { return model_.isWithin(element, activity); });
  };
  const auto isOwn = [&](const SharedStart& start) { return model_.fields[start.field].owner == owner; };
  const auto waysOf = [&](const Expr& object) {
    std::vector<Expr> ways;
    for (const SharedStart& start : sharedStarts_) {
      if (isOwn(start) && isMeant(start.element)) {
        const Expr field = Expr::field(object, start.field, model_.fields[start.field].sort);
        ways.push_back(Expr::at(object, 0) && equal(field, start.value));
      }
    }
    const std::vector<Location>& locations = model_.classes[owner].locations;
    for (Id id = llvm::any_of(sharedStarts_, isOwn) ? 1 : 0; id < countOf(locations); ++id) {
      if (isMeant(locations[id].element)) {
        ways.push_back(Expr::at(object, id));
      }
    }
    return ways;
  };
  const Expr some = Expr::variable("each", Sort::ref(owner));
  const std::vector<Expr> general = waysOf(some);
  std::vector<Expr> ways;
  if (general.empty()) {
    return ways;
  }
  // A frame that is wholly within the activity has a caller that waits within it.
  if (lifetimes_.isMadeByNew(owner) || (lifetimes_.isCalled(owner) && !isMeant(model_.classes[owner].origin.element))) {
    for (const Expr& way : general) {
      ways.push_back(Expr::quantifier(Op::Exists, some.name(), owner, way));
    }
    return ways;
  }
  for (const Id object : model_.objectsOf(owner)) {
    llvm::append_range(ways, waysOf(model_.objectExpr(object)));
  }
  return ways;
}

void Activities::refuseUnknown(const std::string& subject) const {
  std::vector<std::string> known;
  for (Id id = 0; id < countOf(model_.outline); ++id) {
    if (isActivity_[id]) {
      known.push_back(model_.outline[id].name);
    }
  }
  for (Id object = 0; object < countOf(model_.objects); ++object) {
    const std::string prefix = model_.objects[object].name + ".";
    for (const auto& [name, id] : locationsOf(object)) {
      if (model_.classes[model_.objects[object].owner].locations[id].element == none || subject.starts_with(prefix)) {
        known.push_back(prefix + name);
      }
    }
  }
  if (subject.find('/') != std::string::npos) {
    llvm::append_range(known, paths());
  }
  const char* kind = sites_.areNamed() ? "step" : llvm::is_contained(isActivity_, true) ? "activity" : "location";
  throw Error(code::unknownName, {}, unknownNameMessage(kind, subject, known));
}

Expr Activities::at(const std::string& subject) const {
  if (const std::optional<Expr> location = atLocation(subject)) {
    return *location;
  }
  const std::vector<Id> activities = called(subject);
  if (activities.empty()) {
    refuseUnknown(subject);
  }
  if (activities.size() > 1 && !sites_.areNamed()) {
    throw Error(code::duplicateName, {}, ambiguity(subject, activities));
  }
  std::vector<Expr> ways;
  for (Id owner = 0; owner < countOf(model_.classes); ++owner) {
    llvm::append_range(ways, waysWithin(activities, owner));
  }
  return anyOf(ways);
}

} // namespace lowerc::props
