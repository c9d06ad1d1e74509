// The older forms are taken in every dialect, since real files mix them.
#include "frontends/bpel/read/dialects.h"

#include "frontends/bpel/read/extensions.h"
#include "frontends/bpel/read/tree_edits.h"
#include "frontends/bpel/read/vocabulary.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

using xml::Node;
using Version = Dialect::Version;

namespace {

void renameAttribute(Node& node, const std::string& from, const std::string& to) {
  if (xml::Attribute* found = attributeOf(node, from)) {
    found->name.local = to;
  }
}

Node& childMadeIfMissing(Node& node, const std::string& name, const ir::Place& place) {
  const Owned* found = ir::findOrNull(node.children, [&](const Owned& child) { return is(*child, name); });
  return found != nullptr ? **found : adopt(node, makeElement(name, place));
}

void moveIntoChild(Node& node, const std::string& attribute, const std::string& holder = "") {
  if (const std::optional<xml::Attribute> taken = takeAttribute(node, attribute)) {
    Node& parent = holder.empty() ? node : childMadeIfMissing(node, holder, taken->place);
    adopt(parent, makeElement(attribute, taken->place)).text = taken->text();
  }
}

/// Replaces the first child of this name by what it holds.
void unwrapFirst(Node& node, const std::string& name) {
  const auto found = llvm::find_if(node.children, [&](const Owned& child) { return is(*child, name); });
  if (found == node.children.end()) {
    return;
  }
  const Owned inner = std::move(*found);
  node.children.erase(found);
  node.prefixes.insert(node.prefixes.begin(), inner->prefixes.begin(), inner->prefixes.end());
  for (Owned& child : inner->children) {
    adopt(node, std::move(child));
  }
}

class Normaliser {
public:
  Normaliser(Dialect dialect, ir::Warnings& warnings) : dialect_(std::move(dialect)), warnings_(warnings) {}

  void visit(Node& node) {
    node.name.space = bpelNamespace;
    const std::string& name = node.name.local;
    if (name == "from") {
      fromSpec(node);
    }
    if (name == "literal" || name == "documentation") {
      return;
    }
    visitChildren(node, name != "from");
    rename(node);
    editorsHabits(node);
    attributes(node);
    linkEnds(node);
    foreignActivities(node);
    for (Owned& child : node.children) {
      skipCondition(child);
    }
  }

private:
  bool isOwn(const Node& node) const { return node.name.space == dialect_.space || node.name.space == bpelNamespace; }

  /// A vendor's structured activity may hold standard ones.
  void visitChildren(Node& node, bool entersForeign) {
    for (const Owned& child : node.children) {
      if (isOwn(*child)) {
        visit(*child);
      } else if (entersForeign) {
        visitChildren(*child, true);
      }
    }
  }

  /// Before 2.0 a literal stood directly in the from-spec, and an expression in an attribute.
  void fromSpec(Node& from) const {
    const auto isContent = [&](const Owned& child) {
      const std::string& name = child->name.local;
      return !isOwn(*child) || (name != "literal" && name != "query" && name != "documentation");
    };
    const bool mayBeBare = !dialect_.isStandard() || (from.children.size() == 1 && from.text.isBlank());
    const bool hasElement = from.attributes.empty() && mayBeBare && llvm::any_of(from.children, isContent);
    if (hasElement && dialect_.isStandard()) {
      warnings_.add("SA00032", from.place, "this element needs a <literal> around it, and is read as if it had one");
    }
    if (hasElement || (dialect_.isBpel4ws() && from.attributes.empty() && from.children.empty())) {
      Owned literal = makeElement("literal", from.place);
      literal->text = std::exchange(from.text, {});
      for (Owned& child : std::exchange(from.children, {})) {
        adopt(*literal, std::move(child));
      }
      adopt(from, std::move(literal));
    }
    if (const std::optional<xml::Attribute> expression = takeAttribute(from, "expression")) {
      from.text = expression->text();
    }
  }

  static void rename(Node& node) {
    static const std::map<std::string, std::string> names = {{"terminate", "exit"},       {"switch", "if"},
                                                             {"case", "elseif"},          {"otherwise", "else"},
                                                             {"containers", "variables"}, {"container", "variable"}};
    std::string& name = node.name.local;
    if (name == "switch" || name == "if") {
      unwrapFirst(node, name == "if" ? "then" : "elseif");
    }
    name = ir::lookupOr(names, name, name);
    if (name == "compensate" && node.find("scope") != nullptr) {
      name = "compensateScope";
      renameAttribute(node, "scope", "target");
    } else if (name == "opaqueFrom") {
      name = "from";
      node.attributes.push_back({{"", "opaque"}, "yes", node.place});
    } else if (name == "onMessage" && node.parent->name.local == "eventHandlers") {
      name = "onEvent";
    }
    const bool needsScope = name == "onEvent" || (name == "onAlarm" && node.parent->name.local == "eventHandlers");
    for (Owned& child : node.children) {
      if (needsScope && isActivity(*child) && !is(*child, "scope")) {
        wrap(child, "scope");
      }
    }
  }

  /// Mistakes that graphical editors write and engines take.
  void editorsHabits(Node& node) const {
    const auto isBareCatch = [](const Owned& child) { return is(*child, "catch") && child->attributes.empty(); };
    const auto bare = llvm::find_if(node.children, isBareCatch);
    if (bare != node.children.end() && node.first("catchAll") == nullptr) {
      warnings_.add(ir::code::invalidDocument, (*bare)->place, "a <catch> that names no fault is read as <catchAll>");
      (*bare)->name.local = "catchAll";
    }
    std::erase_if(node.children, [&](const Owned& child) {
      const bool isIdle = is(node, "empty") && is(*child, "empty") && child->children.empty();
      if (isIdle) {
        warnings_.add(ir::code::invalidDocument, child->place, "<empty> cannot stand in <empty>, and is ignored");
      }
      return isIdle;
    });
  }

  static void attributes(Node& node) {
    renameAttribute(node, "variableAccessSerializable", "isolated");
    for (const char* name : {"condition", "transitionCondition", "for", "until", "query"}) {
      moveIntoChild(node, name);
    }
    moveIntoChild(node, "joinCondition", "targets");
  }

  static void linkEnds(Node& node) {
    if (!isActivity(node)) {
      return;
    }
    std::vector<Owned> ends;
    for (Owned& child : node.children) {
      if (is(*child, "source") || is(*child, "target")) {
        ends.push_back(std::move(child));
      }
    }
    std::erase(node.children, nullptr);
    for (Owned& end : ends) {
      Node& list = childMadeIfMissing(node, end->name.local + "s", end->place);
      adopt(list, std::move(end));
    }
  }

  /// Before 2.0, vendors put their activities and assign operations directly among the standard ones.
  static void foreignActivities(Node& node) {
    const std::string& name = node.name.local;
    const auto standard = [](const Owned& child) { return isActivity(*child); };
    bool hasRoom = holdsActivity(name) && llvm::none_of(node.children, standard);
    for (Owned& child : node.children) {
      if (child->name.space == bpelNamespace || isAnnotation(*child) || isUnderstood(child->name)) {
        continue;
      }
      if (name == "sequence" || name == "flow" || std::exchange(hasRoom, false)) {
        wrap(child, "extensionActivity");
      } else if (name == "assign") {
        wrap(child, "extensionAssignOperation");
      }
    }
    if (name == "extensionActivity" && !node.children.empty()) {
      liftStandardParts(*node.children.back(), node);
    }
  }

  /// An extension activity keeps its name and links in the vendor's element.
  static void liftStandardParts(Node& foreign, Node& node) {
    for (const char* name : {"name", "suppressJoinFailure"}) {
      if (std::optional<xml::Attribute> taken = takeAttribute(foreign, name); taken && node.find(name) == nullptr) {
        node.attributes.push_back(*taken);
      }
    }
    moveChildren(foreign, node, [](const Node& child) {
      return is(child, "sources") || is(child, "targets") || is(child, "source") || is(child, "target");
    });
    linkEnds(node);
  }

  /// As a `condition`; null if there is none. An extension activity has it in the vendor's element.
  static Owned takeSkipCondition(Node& activity) {
    if (const std::optional<xml::Attribute> taken = takeAttribute(activity, "skipCondition", true)) {
      Owned condition = makeElement("condition", taken->place);
      condition->text = taken->text();
      return condition;
    }
    for (Owned& child : activity.children) {
      if (isOracle(*child, "skipCondition")) {
        Owned condition = std::move(child);
        std::erase(activity.children, nullptr);
        condition->name = {bpelNamespace, "condition"};
        return condition;
      }
      if (Owned inner = is(activity, "extensionActivity") && child->name.space == oracleNamespace
                            ? takeSkipCondition(*child)
                            : nullptr) {
        return inner;
      }
    }
    return nullptr;
  }

  /// Oracle's `skipCondition` makes an activity the `else` of an `if`, which takes over its links.
  static void skipCondition(Owned& child) {
    if (is(*child, "extensionActivity") && child->children.size() == 1) {
      liftStandardParts(*child->children.front(), *child);
    }
    Owned condition = isActivity(*child) ? takeSkipCondition(*child) : nullptr;
    if (condition == nullptr) {
      return;
    }
    Node& skipped = *child;
    wrap(child, "else");
    Node& choice = wrap(child, "if");
    const ir::Place place = adopt(choice, std::move(condition)).place;
    Node& skip = adopt(choice, makeElement("empty", place));
    skip.attributes.push_back({{"", "name"}, "skip", place});
    skip.isImplied = true;
    choice.prefixes = skipped.prefixes;
    moveChildren(skipped, choice, [](const Node& part) { return is(part, "sources") || is(part, "targets"); });
  }

  Dialect dialect_;
  ir::Warnings& warnings_;
};

} // namespace

Dialect normalise(Node& document, ir::Warnings& warnings) {
  static const std::map<std::string, Dialect> dialects = {
      {bpelNamespace, {}},
      {"http://docs.oasis-open.org/wsbpel/2.0/process/abstract", {Version::Standard, true}},
      {"http://schemas.xmlsoap.org/ws/2004/03/business-process/", {Version::Draft2004}},
      {"http://schemas.xmlsoap.org/ws/2003/03/business-process/", {Version::Bpel4ws}},
      {"", {}}};
  const auto found = dialects.find(document.name.space);
  if (found == dialects.end() || document.name.local != "process") {
    throw ir::Error(ir::code::invalidDocument, document.place,
                    "the root is " + ir::inQuotes(document.name.str()) + ", not a <process> in a namespace of BPEL");
  }
  if (document.name.space.empty()) {
    warnings.add(ir::code::invalidDocument, document.place, "the process has no namespace; it is read as WS-BPEL 2.0");
  }
  Dialect dialect = found->second;
  dialect.space = document.name.space;
  dialect.isAbstract = dialect.isAbstract || document["abstractProcess"] == "yes";
  rewriteVendorElements(document);
  Normaliser(dialect, warnings).visit(document);
  inlineSubprocesses(document);
  declareBusinessEvents(document);
  return dialect;
}

} // namespace lowerc::bpel
