#include "frontends/bpel/source/oracle_forms.h"

#include "frontends/bpel/source/syntax.h"
#include "frontends/bpel/source/tree_edits.h"
#include "ir/limits.h"

#include <algorithm>

namespace lowerc::bpel {

using xml::Node;

namespace {

bool isVendors(const Node& node, const std::string& name) {
  return node.name.space != bpelNamespace && node.name.local == name;
}

/// The variables, partner links and the like that an element declares.
std::set<std::string> declaredBy(const Node& node) {
  std::set<std::string> names = {node["counterName"], node["faultVariable"],
                                 is(node, "onEvent") ? node["variable"] : ""};
  for (const Owned& list : node.children) {
    for (const Owned& item : list->children) {
      if (list->name.local == item->name.local + "s") {
        names.insert((*item)["name"]);
      }
    }
  }
  names.erase("");
  return names;
}

class Inliner {
public:
  void visit(Node& node, int depth) {
    const auto isCall = [](const Owned& child) { return isVendors(*child, "call"); };
    const auto call = std::find_if(node.children.begin(), node.children.end(), isCall);
    const Node* definition = is(node, "extensionActivity") && call != node.children.end() ? target(**call) : nullptr;
    if (definition != nullptr) {
      if (++calls_ > mostCalls || depth > ir::limits::nesting) {
        throw ir::Error(ir::code::limit, node.place,
                        "subprocesses are recursive, or are called more than " + std::to_string(mostCalls) + " times");
      }
      expand(node, *call, *definition);
    }
    for (const Owned& child : node.children) {
      if (!isVendors(*child, "inlineSubProcess") && !is(*child, "literal")) {
        visit(*child, depth + 1);
      }
    }
    std::erase_if(node.children, [&](const Owned& child) { return called_.erase(child.get()) > 0; });
  }

private:
  static constexpr int mostCalls = 1000;

  static const Node* target(const Node& call) {
    const std::string name = call["target"].substr(call["target"].find(':') + 1);
    for (const Node* outer = call.parent; outer != nullptr; outer = outer->parent) {
      for (const Owned& child : outer->children) {
        if (isVendors(*child, "inlineSubProcess") && (*child)["name"] == name) {
          return child.get();
        }
      }
    }
    return nullptr;
  }

  /// Whether a name means something else at the call than where the subprocess is defined.
  static bool isShadowed(const Node& call, const Node& definition) {
    std::set<std::string> nearer;
    const Node* outer = call.parent;
    for (; outer != definition.parent; outer = outer->parent) {
      nearer.merge(declaredBy(*outer));
    }
    for (; outer != nullptr; outer = outer->parent) {
      for (const std::string& name : declaredBy(*outer)) {
        if (nearer.contains(name)) {
          return true;
        }
      }
    }
    return false;
  }

  /// Whether the parameter can be the initial value of its variable, where the subprocess's own are in scope.
  static bool isPlainValue(const Node& parameter, const std::set<std::string>& own) {
    const auto isUsed = [&](const std::string& name) {
      return name != parameter["name"] &&
             (parameter["variable"] == name || parameter.text.value.find("$" + name) != std::string::npos);
    };
    return parameter["copyByValue"] == "yes" && parameter.children.empty() && own.contains(parameter["name"]) &&
           std::none_of(own.begin(), own.end(), isUsed);
  }

  static bool isPlainCall(const Node& call, const Node& definition) {
    const std::set<std::string> own = declaredBy(definition);
    const std::vector<const Node*> parameters = call.all("param");
    const auto isPlain = [&](const Node* parameter) { return isPlainValue(*parameter, own); };
    return call.attributes.size() == (call.find("inline") != nullptr ? 2 : 1) &&
           std::all_of(parameters.begin(), parameters.end(), isPlain) && !isShadowed(call, definition);
  }

  static void initialise(Node& variable, const Node& parameter, bool isPlain) {
    Owned from = isPlain ? copyOf(parameter) : makeElement("from", parameter.place);
    from->name = {bpelNamespace, "from"};
    from->prefixes.insert(from->prefixes.end(), parameter.parent->prefixes.begin(), parameter.parent->prefixes.end());
    takeAttribute(*from, "name");
    takeAttribute(*from, "copyByValue");
    if (!isPlain) {
      from->attributes.push_back({{"", "opaque"}, "yes", parameter.place});
    }
    std::erase_if(variable.children, [](const Owned& child) { return is(*child, "from"); });
    adopt(variable, std::move(from));
  }

  static void pass(const Node& call, Node& scope, bool isPlain) {
    for (const Owned& list : scope.children) {
      for (const Owned& variable : list->children) {
        for (const Node* parameter : call.all("param")) {
          if (is(*variable, "variable") && (*variable)["name"] == (*parameter)["name"]) {
            initialise(*variable, *parameter, isPlain);
          }
        }
      }
    }
  }

  /// Any other call stays a vendor's activity, which may run the scope and write the variables that it names.
  void expand(Node& activity, Owned& call, const Node& definition) {
    called_.insert(&definition);
    const bool isPlain = isPlainCall(*call, definition);
    Node& scope = isPlain ? activity : adopt(*call, makeElement("scope", call->place));
    scope.name.local = "scope";
    scope.prefixes.insert(scope.prefixes.begin(), definition.prefixes.begin(), definition.prefixes.end());
    const Node& written = *call;
    const Owned gone = isPlain ? std::exchange(call, nullptr) : nullptr;
    std::erase(activity.children, nullptr);
    for (const Owned& child : definition.children) {
      adopt(scope, copyOf(*child));
    }
    pass(written, scope, isPlain);
  }

  std::set<const Node*> called_;
  int calls_ = 0;
};

/// Returns whether there is any.
bool rewriteEvents(Node& node) {
  const bool lacksLink = node.name.space == bpelNamespace && node.find("partnerLink") == nullptr;
  const std::optional<xml::Attribute> event = lacksLink ? takeAttribute(node, "eventName", true) : std::nullopt;
  if (event) {
    node.attributes.push_back({{"", "partnerLink"}, eventLink, event->place});
    node.attributes.push_back({{"", "operation"}, node.nameIn(event->value).local, event->place});
  }
  bool found = event.has_value();
  for (const Owned& child : node.children) {
    found = (!is(*child, "literal") && rewriteEvents(*child)) || found;
  }
  return found;
}

} // namespace

void inlineSubprocesses(Node& process) {
  Inliner().visit(process, 0);
}

void declareBusinessEvents(Node& process) {
  if (rewriteEvents(process)) {
    Node& list = adopt(process, makeElement("partnerLinks", process.place));
    adopt(list, makeElement("partnerLink", process.place)).attributes = {
        {{"", "name"}, eventLink, process.place},
        {{"", "myRole"}, "subscriber", process.place},
        {{"", "partnerRole"}, "network", process.place}};
  }
}

} // namespace lowerc::bpel
