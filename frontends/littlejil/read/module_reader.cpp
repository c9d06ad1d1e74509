#include "frontends/littlejil/read/reader.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace lowerc::jil {

using namespace ir;
using xml::Node;

namespace {

struct Vocabulary {
  std::vector<std::string> attributes;
  std::vector<std::string> children;
};

const std::map<std::string, Vocabulary>& vocabulary() {
  static const std::map<std::string, Vocabulary> elements = {
      {"littlejil", {{}, {"module", "metadata"}}},
      {"module", {{}, {"import", "export", "step-declaration", "step-reference"}}},
      {"import", {{"step-name"}}},
      {"export", {{"step-name"}}},
      {"step-declaration",
       {{"name", "kind", "property", "properties", "transitionTo"},
        {"interface-decl", "connector", "aborter", "step-declaration", "step-reference"}}},
      {"step-reference", {{"target", "elaboration"}}},
      {"connector",
       {{},
        {"substep-connector", "requisite-connector", "simple-requisite-connector", "handler-connector",
         "reaction-connector", "binding", "step-declaration", "step-reference"}}},
      {"substep-connector", {{}, {"cardinality"}}},
      {"requisite-connector", {{"pre-or-post"}}},
      {"simple-requisite-connector", {{"pre-or-post"}, {"predicate-expression", "external-object"}}},
      {"handler-connector", {{"continuation-action", "parameter-name"}, {"external-object"}}},
      {"reaction-connector", {{"parameter-name"}, {"external-object"}}},
      {"cardinality", {{"lower-bound", "upper-bound"}, {"control-parameter", "predicate-expression"}}},
      {"control-parameter", {{"parameter-name"}}},
      {"predicate-expression", {{"expression"}}},
      {"binding", {{"name-in-child"}, {"scope-binding", "channel-binding", "constant-binding"}}},
      {"scope-binding", {{"name-in-parent", "kind"}}},
      {"channel-binding", {{"channel-name", "kind"}}},
      {"constant-binding", {{}, {"external-object"}}},
      {"interface-decl", {{"name", "kind"}, {"external-object"}}},
      {"aborter", {{}, {"external-object"}}},
      {"external-object", {{"encoding"}, {"aggregate"}}},
      {"aggregate", {{"type"}, {"field"}}},
      {"null-aggregate", {{"type"}}},
      {"field", {{"name", "kind"}, {"aggregate", "null-aggregate"}}}};
  return elements;
}

void checkVocabulary(const Node& node, Warnings& warnings) {
  if (node.name.local == "metadata") {
    return;
  }
  const Vocabulary& allowed = vocabulary().at(node.name.local);
  for (const xml::Attribute& attribute : node.attributes) {
    const std::string& name = attribute.name.local;
    if (attribute.name.space.empty() && name != "id" && !llvm::is_contained(allowed.attributes, name)) {
      warnings.add(code::ignoredExtension, attribute.place,
                   "<" + node.name.local + "> has no attribute " + inQuotes(name) + " in Little-JIL; it is ignored");
    }
  }
  if (!node.text.isBlank() && node.name.local != "external-object" && node.name.local != "field") {
    warnings.add(code::ignoredExtension, node.place, "the text in <" + node.name.local + "> is ignored");
  }
  for (const std::unique_ptr<Node>& child : node.children) {
    if (child->name.space != node.name.space || !llvm::is_contained(allowed.children, child->name.local)) {
      throw Error(code::invalidDocument, child->place,
                  "in <" + node.name.local + ">, " +
                      unknownNameMessage("element", child->name.str(), allowed.children));
    }
    checkVocabulary(*child, warnings);
  }
}

template <class Meaning>
Meaning oneOf(const Node& node, const std::string& attribute, const std::map<std::string, Meaning>& words) {
  const std::string word = node.required(attribute);
  const auto found = words.find(llvm::StringRef(word).lower());
  if (found == words.end()) {
    throw Error(code::invalidDocument, node.require(attribute).place,
                unknownNameMessage(attribute, word, keysOf(words)));
  }
  return found->second;
}

/// Null if it has no such child. A second one would be lost, so it is an error.
const Node* soleChild(const Node& node, const std::function<bool(const std::string&)>& isWanted) {
  const Node* found = nullptr;
  for (const std::unique_ptr<Node>& child : node.children) {
    if (isWanted(child->name.local) && std::exchange(found, child.get()) != nullptr) {
      throw Error(code::invalidDocument, child->place,
                  "<" + node.name.local + "> has no room for this further <" + child->name.local + ">");
    }
  }
  return found;
}

const Node* soleChild(const Node& node, const std::string& ending) {
  return soleChild(node, [&](const std::string& name) { return name.ends_with(ending); });
}

bool namesStep(const std::string& element) {
  return element.starts_with("step-");
}

std::optional<Value> scalarOf(const Node& field) {
  const std::string text = xml::trimmed(field.text.value);
  if (field["kind"] == "boolean") {
    return Value(llvm::StringRef(text).equals_insensitive("true"));
  }
  if (field["kind"] == "integer") {
    const std::optional<Number> number = Number::parse(text);
    if (!number || !number->isInteger()) {
      throw Error(code::invalidDocument, field.place, inQuotes(text) + " is not an integer");
    }
    return *number;
  }
  return field["kind"] == "string" ? std::optional<Value>(field.text.value) : std::nullopt;
}

void addFields(const Node& aggregate, const std::string& prefix, Descriptor& object) {
  for (const Node* field : aggregate.all("field")) {
    const std::string name = prefix + field->required("name");
    const Node* inner = soleChild(*field, "aggregate");
    object.fields[name] = inner != nullptr ? inner->name.local + (*inner)["type"] : xml::trimmed(field->text.value);
    if (inner != nullptr) {
      addFields(*inner, name + ".", object);
    }
  }
}

Descriptor descriptorIn(const Node& holder) {
  Descriptor object;
  const Node* external = soleChild(holder, "external-object");
  if (const Node* aggregate = external != nullptr ? soleChild(*external, "aggregate") : nullptr) {
    object.type = aggregate->required("type");
    addFields(*aggregate, "", object);
    if (aggregate->children.size() == 1 && llvm::StringRef((*aggregate->first("field"))["name"]).lower() == "value") {
      object.scalar = scalarOf(*aggregate->first("field"));
    }
  } else if (external != nullptr && (*external)["encoding"] == "base64") {
    object.type = "(serialised)";
  } else if (external != nullptr && !external->text.isBlank()) {
    object.scalar = xml::trimmed(external->text.value);
  }
  return object;
}

/// An exception or message, whose type may also be given as text.
Descriptor typeIn(const Node& holder) {
  Descriptor object = descriptorIn(holder);
  if (object.type == "(serialised)") {
    throw Error(code::unsupported, holder.place,
                "the type is a serialised Java object, which cannot be matched; save it as an object descriptor");
  }
  if (object.type.empty()) {
    object.type = object.scalar ? object.scalar->string() : holder["name"];
  }
  object.scalar.reset();
  return object;
}

Declaration declarationOf(const Node& node) {
  using enum Declaration::Kind;
  static const std::map<std::string, Declaration::Kind> kinds = {{"in-parameter", In},
                                                                 {"out-parameter", Out},
                                                                 {"in-out-parameter", InOut},
                                                                 {"local-parameter", Local},
                                                                 {"exception", Exception},
                                                                 {"message", Message},
                                                                 {"channel", Channel},
                                                                 {"resource", Resource},
                                                                 {"resource-collection", Resource},
                                                                 {"resource-collection-iterator", Resource},
                                                                 {"resource-use", ResourceUse},
                                                                 {"resource-collection-use", ResourceUse}};
  const Declaration::Kind kind = oneOf(node, "kind", kinds);
  return {kind, node["name"], kind == Exception || kind == Message ? typeIn(node) : descriptorIn(node), node.place};
}

Binding bindingOf(const Node& node) {
  using enum Binding::Kind;
  static const std::map<std::string, Binding::Kind> ofScope = {
      {"copy-in", CopyIn}, {"copy-out", CopyOut}, {"copy-in-and-out", CopyBoth}, {"constrain", Constrain}};
  static const std::map<std::string, Binding::Kind> ofChannel = {
      {"read", Read}, {"read-nowait", Read}, {"take", Take}, {"take-nowait", Take}, {"write", Write}};
  Binding binding{.kind = Constant, .inChild = node.required("name-in-child"), .place = node.place};
  const Node* how = soleChild(node, "-binding");
  if (how == nullptr) {
    throw Error(code::invalidDocument, node.place, "a <binding> needs a scope, channel or constant binding in it");
  }
  if (how->name.local == "scope-binding") {
    binding.kind = oneOf(*how, "kind", ofScope);
    binding.other = how->required("name-in-parent");
  } else if (how->name.local == "channel-binding") {
    binding.kind = oneOf(*how, "kind", ofChannel);
    binding.other = how->required("channel-name");
    binding.waits = binding.receives() && (*how)["kind"].find('-') == std::string::npos;
  } else {
    binding.constant = descriptorIn(*how);
  }
  return binding;
}

int boundOf(const Node& cardinality, const std::string& attribute) {
  const std::string text = cardinality.required(attribute);
  int bound = Connector::unbounded;
  const bool isOpen = attribute == "upper-bound" && (text == "*" || text == "unbounded");
  if (!isOpen && (llvm::StringRef(text).getAsInteger(10, bound) || bound < 0)) {
    throw Error(code::invalidDocument, cardinality.require(attribute).place,
                inQuotes(text) + " is no number from 0 to 2147483647, which stands for unbounded");
  }
  return bound;
}

void readPredicate(const Node& holder, Connector& connector) {
  if (const Node* predicate = soleChild(holder, "predicate-expression")) {
    if (const std::string text = predicate->required("expression"); !text.empty()) {
      connector.predicate = readCondition(text);
    }
  }
}

void readCardinality(const Node& node, Connector& connector) {
  connector.lower = boundOf(node, "lower-bound");
  connector.upper = boundOf(node, "upper-bound");
  if (connector.lower > connector.upper || connector.lower == Connector::unbounded) {
    throw Error(code::invalidDocument, node.place, "the lower bound must be finite, and at most the upper bound");
  }
  readPredicate(node, connector);
  if (const Node* control = soleChild(node, "control-parameter")) {
    connector.control = control->required("parameter-name");
  }
}

void readRole(const Node& node, Connector& connector) {
  using enum Continuation;
  static const std::map<std::string, Continuation> continuations = {
      {"continue", Continue}, {"complete", Complete}, {"restart", Restart}, {"rethrow", Rethrow}};
  static const std::map<std::string, Connector::Role> requisites = {{"pre", Connector::Role::Prerequisite},
                                                                    {"post", Connector::Role::Postrequisite}};
  connector.subject = typeIn(node);
  connector.parameter = node["parameter-name"];
  if (node.name.local == "handler-connector") {
    connector.role = Connector::Role::Handler;
    connector.continuation = oneOf(node, "continuation-action", continuations);
  } else if (node.name.local == "reaction-connector") {
    connector.role = Connector::Role::Reaction;
  } else if (node.name.local.ends_with("requisite-connector")) {
    connector.role = oneOf(node, "pre-or-post", requisites);
    readPredicate(node, connector);
  } else if (const Node* cardinality = soleChild(node, "cardinality")) {
    readCardinality(*cardinality, connector);
  }
}

class ModuleReader {
public:
  ModuleReader(Program& program, Warnings& warnings) : program_(program), warnings_(warnings) {}

  void run(const Node& module) {
    for (const std::unique_ptr<Node>& child : module.children) {
      if (namesStep(child->name.local)) {
        program_.topLevel.push_back(&step(*child));
      } else if (child->name.local == "export") {
        program_.exports.push_back({child->required("step-name"), child->place});
      } else {
        program_.imports.push_back({child->required("step-name"), child->place});
      }
    }
    ++program_.modules;
  }

private:
  const Step& step(const Node& node) {
    using enum Step::Kind;
    static const std::map<std::string, Step::Kind> kinds = {
        {"leaf", Leaf}, {"sequential", Sequential}, {"parallel", Parallel}, {"choice", Choice}, {"try", Try}};
    const bool isReference = node.name.local == "step-reference";
    Step& made = program_.steps.emplace_back(Step{.kind = isReference ? Reference : oneOf(node, "kind", kinds),
                                                  .name = node.required(isReference ? "target" : "name"),
                                                  .place = node.place,
                                                  .module = program_.modules,
                                                  .labels = xml::trimmed(node["property"] + " " + node["properties"])});
    made.jump = node["transitionTo"].empty() ? Place() : node.require("transitionTo").place;
    for (const std::unique_ptr<Node>& child : node.children) {
      if (child->name.local == "interface-decl") {
        made.declarations.push_back(declarationOf(*child));
      } else if (child->name.local == "aborter") {
        made.aborter = child->place;
      } else if (child->name.local == "connector") {
        addConnector(*child, made);
      } else {
        made.connectors.push_back({.place = child->place, .step = &step(*child)});
      }
    }
    if (made.kind == Leaf && made.has(Connector::Role::Substep)) {
      warnings_.add(code::invalidDocument, node.place,
                    "the leaf " + inQuotes(made.name) + " has substeps, so it is taken to be sequential");
      made.kind = Sequential;
    }
    return made;
  }

  void addConnector(const Node& node, Step& owner) {
    const Node* role = soleChild(node, "-connector");
    if (role == nullptr) {
      throw Error(code::invalidDocument, node.place,
                  "a <connector> needs a substep, requisite, handler or reaction connector in it");
    }
    Connector connector{.place = node.place};
    readRole(*role, connector);
    connector.bindings = mapToVector(node.all("binding"), [](const Node* binding) { return bindingOf(*binding); });
    if (const Node* child = soleChild(node, namesStep)) {
      connector.step = &step(*child);
    }
    if (connector.step == nullptr && connector.role != Connector::Role::Handler &&
        role->name.local != "simple-requisite-connector") {
      warnings_.add(code::invalidDocument, node.place, "this connector leads to no step, so it does nothing");
      return;
    }
    owner.connectors.push_back(std::move(connector));
  }

  Program& program_;
  Warnings& warnings_;
};

} // namespace

void readModule(const Node& document, Program& program, Warnings& warnings) {
  if (document.name.local != "littlejil") {
    throw Error(code::invalidDocument, document.place,
                "a Little-JIL module starts with <littlejil>, not <" + document.name.local + ">" +
                    (document.name.local == "program" ? "; this looks like the export format of 2002" : ""));
  }
  checkVocabulary(document, warnings);
  const Node* module = soleChild(document, "module");
  if (module == nullptr) {
    throw Error(code::invalidDocument, document.place, "<littlejil> needs a <module>");
  }
  ModuleReader(program, warnings).run(*module);
}

} // namespace lowerc::jil
