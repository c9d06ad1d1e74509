#include "frontends/bpel/names_in_scope.h"

#include "ir/model.h"

namespace lowerc::bpel {

using ir::Error;
using ir::inQuotes;
using xml::Node;
using xml::XPath;

namespace {

template <class Entity>
Entity& innermost(const std::vector<Entity*>& list, const std::string& name, const ir::Place& place, const char* code,
                  const char* kind) {
  for (auto entity = list.rbegin(); entity != list.rend(); ++entity) {
    if ((*entity)->name == name) {
      return **entity;
    }
  }
  std::vector<std::string> known;
  known.reserve(list.size());
  for (const Entity* entity : list) {
    known.push_back(entity->name);
  }
  throw Error(code, place, ir::unknownNameMessage(kind, name, known));
}

Reference referenceTo(const Variable& variable, const std::string& part, const ir::Place& place) {
  if (part.empty()) {
    return {&variable};
  }
  if (variable.message == nullptr) {
    throw Error("SA00034", place, "the variable " + inQuotes(variable.name) + " is no message, so it has no parts");
  }
  const std::vector<xml::Part>& parts = variable.message->parts;
  const ir::Id found = ir::findNamed(parts, part);
  if (found == ir::none) {
    throw Error(ir::code::unknownName, place,
                "in " + inQuotes(variable.name) + ": " + ir::unknownNameMessage("part", part, ir::namesOf(parts)));
  }
  return {&variable, &parts[found]};
}

XPath parse(const Node& holder) {
  const std::string attribute = holder.name.local == "query" ? "queryLanguage" : "expressionLanguage";
  const Node* declarer = &holder;
  while (declarer->find(attribute) == nullptr && declarer->parent != nullptr) {
    declarer = declarer->parent;
  }
  const std::string language = (*declarer)[attribute];
  if (!language.empty() && language != "urn:oasis:names:tc:wsbpel:2.0:sublang:xpath1.0" &&
      language != "http://www.w3.org/TR/1999/REC-xpath-19991116") {
    throw Error(ir::code::unsupported, declarer->find(attribute)->place,
                "the language " + inQuotes(language) + " is not supported yet; XPath 1.0 is");
  }
  return xml::parseXPath(holder);
}

} // namespace

const Variable& NamesInScope::variable(const std::string& name, const ir::Place& place) const {
  return innermost(variables, name, place, ir::code::unknownVariable, "variable");
}

const Variable* NamesInScope::variable(const Node& user, const std::string& attribute) const {
  const xml::Attribute* given = user.find(attribute);
  return given != nullptr ? &variable(user[attribute], given->place) : nullptr;
}

Link& NamesInScope::link(const Node& user) const {
  return innermost(links, user["linkName"], user.require("linkName").place, "SA00065", "link");
}

Expression NamesInScope::expression(const Node& holder) const {
  Expression read{parse(holder)};
  xml::forEachPart(read.tree, [&](const XPath& part) {
    if (part.kind == XPath::Kind::Call && part.function.space == bpelNamespace) {
      throw Error(ir::code::unsupported, part.place, "the function " + inQuotes(part.text) + " is not supported yet");
    }
    if (part.kind != XPath::Kind::Variable) {
      return;
    }
    const std::size_t dot = part.text.find('.');
    const Variable& named = variable(part.text.substr(0, dot), part.place);
    read.variables[part.text] =
        referenceTo(named, dot == std::string::npos ? "" : part.text.substr(dot + 1), part.place);
    const bool isWholeCopy = &part == &read.tree && (holder.name.local == "from" || holder.name.local == "to");
    if (read.variables[part.text].isMessage() && !isWholeCopy) {
      throw Error(ir::code::invalidDocument, part.place,
                  "XPath sees a message only by its parts; write $" + named.name + "." +
                      (named.message->parts.empty() ? "part" : named.message->parts.front().name));
    }
  });
  return read;
}

Operand NamesInScope::operand(const Node& spec) const {
  Operand read{spec.place, spec.first("literal")};
  const Variable* named = variable(spec, "variable");
  const Node* query = spec.first("query");
  const int forms = (read.literal != nullptr ? 1 : 0) + (named != nullptr ? 1 : 0) + (spec.text.isBlank() ? 0 : 1);
  if (forms != 1 || (named == nullptr && (query != nullptr || spec.find("part") != nullptr))) {
    throw Error("SA00032", spec.place,
                "<" + spec.name.local + "> needs exactly one of a variable, an expression and a literal");
  }
  if (read.literal != nullptr && read.literal->children.size() > (read.literal->text.isBlank() ? 1 : 0)) {
    throw Error("SA00038", read.literal->place, "a literal holds either text or one element");
  }
  if (named != nullptr) {
    read.reference =
        referenceTo(*named, spec["part"], spec.find("part") != nullptr ? spec.find("part")->place : spec.place);
  }
  if (query != nullptr && read.reference.isMessage()) {
    throw Error(ir::code::invalidDocument, query->place, "a query into a message needs the attribute 'part'");
  }
  if (query != nullptr || !spec.text.isBlank()) {
    read.expression = expression(query != nullptr ? *query : spec);
  }
  if (query == nullptr && read.expression && read.expression->tree.kind == XPath::Kind::Variable) {
    const Reference whole = read.expression->variables.begin()->second;
    return whole.isMessage() ? Operand{.place = spec.place, .reference = whole} : read;
  }
  return read;
}

Expression joinCondition(const Node& holder, const std::vector<const Link*>& incoming) {
  Expression read{parse(holder)};
  xml::forEachPart(read.tree, [&](const XPath& part) {
    if (part.kind == XPath::Kind::Variable) {
      read.links[part.text] = &innermost(incoming, part.text, part.place, "SA00073", "incoming link");
    }
  });
  return read;
}

} // namespace lowerc::bpel
