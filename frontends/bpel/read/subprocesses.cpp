// Oracle's inline and standalone subprocesses. A call becomes a scope with a copy of the subprocess in it.
#include "frontends/bpel/read/dialects.h"
#include "frontends/bpel/read/element_readers.h"
#include "frontends/bpel/read/tree_edits.h"
#include "frontends/bpel/read/vocabulary.h"
#include "ir/core/limits.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

namespace fs = std::filesystem;
using xml::Node;

namespace {

xml::QName targetOf(const Node& call) {
  const std::string written = call["target"];
  return written.find(':') != std::string::npos ? call.nameIn(written) : xml::QName{"", written};
}

bool isStandalone(const Node& node) {
  return isOracle(node, "subProcess");
}

bool isSubprocess(const Node& node) {
  return isStandalone(node) || isOracle(node, "inlineSubProcess");
}

/// A target without a prefix is in any namespace.
bool isTargetOf(const Node& call, const Node& subprocess) {
  const xml::QName target = targetOf(call);
  if (!isSubprocess(subprocess) || subprocess["name"] != target.local) {
    return false;
  }
  if (isYes(call["inline"])) {
    return !isStandalone(subprocess);
  }
  return target.space.empty() || target.space == subprocess["targetNamespace"];
}

/// The nearest around the call; null if there is none.
const Node* subprocessCalledBy(const Node& call) {
  for (const Node* outer = call.parent; outer != nullptr; outer = outer->parent) {
    for (const Owned& child : outer->children) {
      if (isTargetOf(call, *child)) {
        return child.get();
      }
    }
  }
  return nullptr;
}

void giveNamespaceToInlineSubprocesses(Node& process) {
  for (const Owned& child : process.children) {
    if (isSubprocess(*child) && child->find("targetNamespace") == nullptr) {
      child->attributes.push_back({{"", "targetNamespace"}, process["targetNamespace"], child->place});
    }
  }
}

/// Those that the composite names, and then those beside the process.
std::vector<std::string> subprocessFilesAround(const ProcessFile& file) {
  std::vector<std::string> files;
  if (file.composite != nullptr) {
    for (const Component& each : file.composite->subprocesses()) {
      if (!each.file.empty()) {
        files.push_back(each.file);
      }
    }
  }
  const fs::path folder = fs::path(file.path).parent_path();
  std::set<std::string> beside;
  std::error_code problem;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder, problem)) {
    if (entry.path().extension() == ".sbpel") {
      beside.insert(folder / entry.path().filename());
    }
  }
  llvm::append_range(files, beside);
  return files;
}

/// Null if no file has it. A file of the subprocess's name is tried first, so that another's errors stay out of the
/// way.
Owned readStandalone(const Node& call, const ProcessFile& file) {
  const std::string name = targetOf(call).local;
  std::vector<std::string> paths = subprocessFilesAround(file);
  std::ranges::stable_partition(paths, [&](const std::string& path) { return fs::path(path).stem() == name; });
  for (const std::string& path : paths) {
    if (Owned root = xml::parseFile(path); isTargetOf(call, *root)) {
      return root;
    }
  }
  return nullptr;
}

void inheritPrefixes(Node& node, const Node& from) {
  for (const Node* outer = &from; outer != nullptr; outer = outer->parent) {
    llvm::append_range(node.prefixes, outer->prefixes);
  }
}

bool isByReference(const Node& parameter) {
  return !isYes(parameter["copyByValue"]) && parameter.find("variable") != nullptr;
}

bool selectsPart(const Node& spec) {
  return spec.find("part") != nullptr || childIn(spec, bpelNamespace, "query") != nullptr;
}

/// What a write to such an argument does to the caller's variable is not documented.
bool refersToPart(const Node* parameter) {
  return isByReference(*parameter) && selectsPart(*parameter);
}

class Inliner {
public:
  void visit(Node& node, int depth) {
    const auto call = llvm::find_if(node.children, [](const Owned& child) { return isOracle(*child, "call"); });
    const Node* subprocess =
        is(node, "extensionActivity") && call != node.children.end() ? subprocessCalledBy(**call) : nullptr;
    const bool expands = subprocess != nullptr && llvm::count(running_, subprocess->place.str()) < mostRunning;
    if (expands) {
      if (++calls_ > mostCalls || depth > ir::limits::nesting) {
        throw ir::Error(ir::code::limit, node.place,
                        "subprocesses are nested too deeply, or are called more than " + std::to_string(mostCalls) +
                            " times");
      }
      running_.push_back(subprocess->place.str());
      expand(node, *call, *subprocess);
    }
    for (const Owned& child : node.children) {
      if (!isSubprocess(*child) && !is(*child, "literal")) {
        visit(*child, depth + 1);
      }
    }
    // The names stay, for the calls to be resolved by.
    for (const Owned& child : node.children) {
      if (isSubprocess(*child)) {
        child->children.clear();
      }
    }
    if (expands) {
      running_.pop_back();
    }
  }

private:
  static constexpr int mostCalls = 1000;
  static constexpr int mostRunning = 2;

  /// Each `param` holds its value as a from-spec.
  static Owned argumentsOf(const Node& call) {
    Owned arguments = copyOf(call);
    arguments->name.local = "arguments";
    inheritPrefixes(*arguments, call);
    std::erase_if(arguments->children, [](const Owned& child) { return !isOracle(*child, "param"); });
    for (Owned& parameter : arguments->children) {
      Node& from = *parameter;
      Node& holder = wrap(parameter, "param");
      holder.name.space = oracleNamespace;
      holder.attributes = from.attributes;
      from.name = {bpelNamespace, "from"};
      takeAttribute(from, "name");
      takeAttribute(from, "copyByValue");
    }
    return arguments;
  }

  /// A call with an argument that is not understood stays a vendor's activity, which has the scope in it.
  static void expand(Node& activity, Owned& call, const Node& subprocess) {
    Owned arguments = argumentsOf(*call);
    const bool isUnderstood = llvm::none_of(call->all("param"), refersToPart);
    Node& scope = isUnderstood ? activity : adopt(*call, makeElement("scope", call->place));
    if (isUnderstood) {
      call = nullptr;
      std::erase(activity.children, nullptr);
    }
    scope.name.local = "scope";
    for (const char* name : {"suppressJoinFailure", "exitOnStandardFault"}) {
      if (const xml::Attribute* setting = subprocess.find(name); setting != nullptr && scope.find(name) == nullptr) {
        scope.attributes.push_back(*setting);
      }
    }
    adopt(scope, std::move(arguments));
    for (const Owned& child : subprocess.children) {
      inheritPrefixes(adopt(scope, copyOf(*child)), subprocess);
    }
  }

  /// The places of the subprocesses around the activity that is visited.
  std::vector<std::string> running_;
  int calls_ = 0;
};

std::vector<const Node*> parametersOf(const Node& scope) {
  std::vector<const Node*> parameters = scope.listed("variables", "variable");
  llvm::append_range(parameters, scope.listed("partnerLinks", "partnerLink"));
  return parameters;
}

void checkArguments(const Node& arguments, const Node& scope, Findings& findings) {
  std::vector<std::string> known;
  for (const Node* parameter : parametersOf(scope)) {
    known.push_back((*parameter)["name"]);
    const xml::Attribute* required = parameter->attributeCalled({oracleNamespace, "argumentRequired"});
    const auto isItsArgument = [&](const Node* each) { return (*each)["name"] == known.back(); };
    if (required != nullptr && isYes(required->value) && llvm::none_of(arguments.all("param"), isItsArgument)) {
      findings.flaw(ir::code::invalidDocument, arguments.place,
                    "this call gives no " + ir::inQuotes(known.back()) + ", which the subprocess requires");
    }
  }
  for (const Node* argument : arguments.all("param")) {
    if (!llvm::is_contained(known, (*argument)["name"])) {
      findings.fatal(ir::code::unknownName, argument->place,
                     ir::unknownNameMessage("parameter", (*argument)["name"], known));
    }
  }
}

} // namespace

void addStandaloneSubprocesses(Node& process, const ProcessFile& file) {
  std::set<xml::QName> sought;
  for (std::vector<Node*> unvisited = {&process}; !unvisited.empty();) {
    giveNamespaceToInlineSubprocesses(*unvisited.back());
    std::vector<const Node*> calls;
    xml::forEachElement(*unvisited.back(), [&](const Node& each) {
      if (isOracle(each, "call")) {
        calls.push_back(&each);
      }
    });
    unvisited.pop_back();
    for (const Node* call : calls) {
      const bool isNew = subprocessCalledBy(*call) == nullptr && sought.insert(targetOf(*call)).second;
      Owned subprocess = isNew ? readStandalone(*call, file) : nullptr;
      if (subprocess == nullptr) {
        continue;
      }
      for (Owned& child : subprocess->children) {
        if (is(*child, "import")) {
          inheritPrefixes(adopt(process, std::move(child)), *subprocess);
        }
      }
      std::erase_if(subprocess->children,
                    [](const Owned& child) { return child == nullptr || is(*child, "extensions"); });
      unvisited.push_back(&adopt(process, std::move(subprocess)));
    }
  }
}

void inlineSubprocesses(Node& process) {
  Inliner().visit(process, 0);
}

void passArguments(Reading& reading, const Node& scope) {
  NamesInScope& names = reading.names;
  names.innermost().element = &scope;
  const Node* arguments = childIn(scope, oracleNamespace, "arguments");
  if (arguments == nullptr) {
    return;
  }
  checkArguments(*arguments, scope, reading.findings);
  NamesInScope::Arguments passed;
  for (const Node* argument : arguments->all("param")) {
    const std::string name = (*argument)["name"];
    const Node& from = *argument->children.front();
    if (argument->find("partnerLink") != nullptr) {
      passed.partnerLinks[name] = &names.partnerLink(*argument);
    } else if (isByReference(*argument) && !selectsPart(from)) {
      // One that is not declared has been reported, and leaves the parameter a variable of its own.
      if (const Variable* variable = names.variable(*argument, "variable");
          variable != nullptr && !variable->name.empty()) {
        passed.variables[name] = variable;
      }
    } else {
      passed.values[name] = readOperand(reading, from);
    }
  }
  const Node& subprocess = *subprocessCalledBy(*arguments);
  names.enterSubprocess(std::move(passed), isStandalone(subprocess) ? nullptr : subprocess.parent);
}

} // namespace lowerc::bpel
