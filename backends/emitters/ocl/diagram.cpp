#include "backends/emitters/ocl/diagram.h"

#include "backends/emitters/common/identifiers.h"
#include "ir/analysis/sites.h"
#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace lowerc::backends::ocl {

using namespace ir;

namespace {

constexpr const char* keywords =
    "and body context def derive else endif endpackage false if implies in init inv invalid let not null or package "
    "post pre self static then true xor Bag Boolean Collection Integer OrderedSet Real Sequence Set String Tuple "
    "OclAny OclInvalid OclVoid UnlimitedNatural "
    // The diagram's own.
    "End position sent Start via";

class DiagramMaker {
public:
  explicit DiagramMaker(const Model& model) : model_(model), diagram_{model} {}

  Diagram run() {
    findControl();
    for (Id owner = 0; owner < countOf(model_.classes); ++owner) {
      if (model_.objectsOf(owner).empty()) {
        diagram_.classOf[owner] = addClass(model_.classes[owner].name, "part");
      }
    }
    for (const auto& [owner, id] : diagram_.classOf) {
      locatedAt(model_.classes[owner].origin.place, [&, owner = owner] { addFields(owner); });
    }
    for (Id rule = 0; rule < countOf(model_.rules); ++rule) {
      if (!model_.rules[rule].marksBound()) {
        locatedAt(model_.rules[rule].origin.place, [&] { addRule(rule); });
      }
    }
    for (const auto& [owner, id] : diagram_.classOf) {
      addOtherParts(owner);
    }
    associate(Diagram::start, model_.objects[control_].location);
    for (const auto& [rule, id] : diagram_.classOfRule) {
      if (diagram_.classes[id].stereotype == "message") {
        associate(id, model_.rules[rule].moves.front().to);
      }
    }
    return std::move(diagram_);
  }

private:
  void findControl() {
    for (Id object = 0; object < countOf(model_.objects); ++object) {
      if (model_.classes[model_.objects[object].owner].locations.empty()) {
        continue;
      }
      if (control_ != none) {
        locatedAt(model_.objects[object].origin.place, [] { refuse("a second object with locations"); });
      }
      control_ = object;
    }
    if (control_ == none) {
      locatedAt(model_.rules.empty() ? Place() : model_.rules.front().origin.place,
                [] { refuse("a model in which no object has locations"); });
    }
  }

  Id addClass(const std::string& name, const std::string& stereotype) {
    return append(diagram_.classes, DiagramClass{diagram_.typeNames.take(identifier(name)), stereotype});
  }

  std::string addAttribute(Id id, const std::string& name, const std::string& type) {
    sourcesOfAttributes_.emplace(id, name);
    DiagramClass& owner = diagram_.classes[id];
    owner.attributes.push_back({owner.attributeNames.take(identifier(name)), type});
    return owner.attributes.back().name;
  }

  void addFields(Id owner) {
    const Class& declared = model_.classes[owner];
    if (!declared.locations.empty()) {
      refuse("the locations of " + inQuotes(declared.name));
    }
    if (isMessage(declared.origin.element)) {
      diagram_.classes[diagram_.classOf[owner]].stereotype = "message";
    }
    for (const Id field : declared.fields) {
      const Field& each = model_.fields[field];
      diagram_.attributeOf[field] =
          addAttribute(diagram_.classOf[owner], each.name + presenceSuffix(each), diagram_.typeOf(each.sort));
    }
  }

  bool isMessage(Id element) const { return model_.shapeOf(element) == Shape::Message; }

  /// The parts that no rule mentions have no field, but the outline knows them.
  void addOtherParts(Id owner) {
    const Id message = model_.classes[owner].origin.element;
    if (!isMessage(message)) {
      return;
    }
    const Id id = diagram_.classOf[owner];
    for (Id part = message + 1; part < countOf(model_.outline); ++part) {
      const Element& element = model_.outline[part];
      if (element.parent != message || sourcesOfAttributes_.contains({id, element.name})) {
        continue;
      }
      const auto isIt = [&](Id field) { return model_.fields[field].origin.element == part; };
      const auto type =
          llvm::find_if(element.attributes, [](const auto& entry) { return entry.first == attribute::type; });
      if (llvm::none_of(model_.classes[owner].fields, isIt)) {
        addAttribute(id, element.name, type == element.attributes.end() ? "OclAny" : identifier(type->second));
      }
    }
  }

  void addRule(Id id) {
    const Rule& rule = model_.rules[id];
    if (rule.moves.size() != 1 || rule.moves.front().object != model_.objectExpr(control_)) {
      refuse("a rule that does not move " + inQuotes(model_.objects[control_].name));
    }
    leaving_[rule.moves.front().from].push_back(id);
    bool makesObjects = false;
    for (const Effect& effect : rule.effects) {
      if (effect.kind == Effect::Kind::Assign && effect.object.isConstant()) {
        diagram_.writers[{effect.object.value().object(), effect.field}][id] = effect.value;
      } else if (effect.kind == Effect::Kind::New && diagram_.classOf.contains(effect.owner)) {
        makesObjects = true;
      } else {
        refuse("an effect other than a new message or an assignment to a named object");
      }
    }
    const Effect* message = messageOf(model_, rule);
    if (makesObjects || !rule.events.empty()) {
      const Id sent =
          message != nullptr ? diagram_.classOf[message->owner] : classOfEvent(mainEvent(model_, rule.events).name);
      diagram_.classes[sent].stereotype = "message";
      diagram_.classOfRule[id] = sent;
    } else if (!rule.guard.isTrue()) {
      diagram_.classOfRule[id] = addClass(rule.name, "step");
    } else {
      return;
    }
    diagram_.classes[diagram_.classOfRule[id]].rules.push_back(id);
    for (const Parameter& parameter : rule.parameters) {
      diagram_.argumentsOf[id][parameter.name] = attributeFor(diagram_.classOfRule[id], message, parameter);
    }
  }

  Id classOfEvent(const std::string& name) {
    return getOrCreate(eventClasses_, name, [&] { return addClass(name, "message"); });
  }

  std::string attributeFor(Id id, const Effect* message, const Parameter& parameter) {
    if (message != nullptr) {
      for (const Effect& assignment : message->body) {
        if (assignment.value.is(Op::Variable) && assignment.value.name() == parameter.name) {
          return diagram_.attributeOf[assignment.field];
        }
      }
    }
    const std::string type = diagram_.typeOf(parameter.sort);
    return getOrCreate(parameterAttributes_, {id, parameter.name, type},
                       [&] { return addAttribute(id, parameter.name + presenceSuffix(parameter), type); });
  }

  /// With each message that can come next at `location`, after any steps that send nothing.
  void associate(Id from, Id location) {
    std::set<Id> reached = {location};
    for (std::vector<Id> pending = {location}; !pending.empty();) {
      const Id at = pending.back();
      pending.pop_back();
      if (model_.classes[model_.objects[control_].owner].locations[at].final) {
        diagram_.associations[{from, Diagram::end}];
      }
      for (const Id rule : llvm::concat<const Id>(leaving_[at], leaving_[none])) {
        const auto next = diagram_.classOfRule.find(rule);
        if (next != diagram_.classOfRule.end()) {
          diagram_.associations[{from, next->second}].insert(rule);
        }
        const bool sends = next != diagram_.classOfRule.end() && diagram_.classes[next->second].stereotype == "message";
        if (const Id to = model_.rules[rule].moves.front().to; !sends && reached.insert(to).second) {
          pending.push_back(to);
        }
      }
    }
  }

  const Model& model_;
  Diagram diagram_;
  Id control_ = none;
  /// Rules, by their first location or `none`.
  std::map<Id, std::vector<Id>> leaving_;
  std::map<std::string, Id> eventClasses_;
  /// By class, the names that have become attributes, before they were cleaned.
  std::set<std::pair<Id, std::string>> sourcesOfAttributes_;
  std::map<std::tuple<Id, std::string, std::string>, std::string> parameterAttributes_;
};

} // namespace

std::string identifier(const std::string& name) {
  const std::string clean = cleanIdentifier(name);
  return llvm::is_contained(llvm::split(keywords, ' '), clean) ? clean + "_" : clean;
}

void refuse(const std::string& feature) {
  throw Error(code::unsupported, {}, "a Constraint Diagram cannot show " + feature);
}

const Effect* messageOf(const Model& model, const Rule& rule) {
  const Effect* first = nullptr;
  for (const Effect& effect : rule.effects) {
    if (effect.kind != Effect::Kind::New) {
      continue;
    }
    if (model.shapeOf(model.classes[effect.owner].origin.element) == Shape::Message) {
      return &effect;
    }
    if (first == nullptr) {
      first = &effect;
    }
  }
  return first;
}

std::string Diagram::typeOf(const Sort& sort) {
  switch (sort.kind) {
  case Sort::Kind::Bool:
    return "Boolean";
  case Sort::Kind::Decimal:
    return "Real";
  case Sort::Kind::String:
    return "String";
  case Sort::Kind::Enum:
    return getOrCreate(enumerations, sort.id,
                       [&] { return typeNames.take(identifier(model.enumerations[sort.id].name)); });
  case Sort::Kind::Ref:
    if (!classOf.contains(sort.id)) {
      refuse("a reference to a static object of " + inQuotes(model.classes[sort.id].name));
    }
    return classes[classOf[sort.id]].name;
  default:
    return "Integer";
  }
}

std::string Diagram::definitionName(const Cell& cell) {
  std::string& name = definitionNames[cell];
  const auto isTaken = [&](const DiagramClass& each) { return each.attributeNames.isTaken(name); };
  while (name.empty() || llvm::any_of(classes, isTaken)) {
    name = typeNames.take(identifier(model.fields[cell.field].name + presenceSuffix(model.fields[cell.field])));
  }
  return name;
}

std::string Diagram::member(const EnumMember& member) const {
  UniqueNames names("_");
  std::string name;
  for (int index = 0; index <= member.index; ++index) {
    name = names.take(identifier(model.enumerations[member.enumeration].members[index]));
  }
  return name;
}

Diagram diagramOf(const Model& model) {
  return DiagramMaker(model).run();
}

} // namespace lowerc::backends::ocl
