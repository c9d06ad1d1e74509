// What the engines do differently, from the standard and from each other. docs/dialects.md gives the sources.
#pragma once

#include "frontends/common/xml/document.h"

namespace lowerc::bpel {

inline constexpr const char* oracleNamespace = "http://schemas.oracle.com/bpel/extension";
inline constexpr const char* odeRecoveryNamespace = "http://ode.apache.org/activityRecovery";
inline constexpr const char* odeVariablesNamespace = "http://ode.apache.org/externalVariables";
inline constexpr const char* ibmNamespace = "http://www.ibm.com/xmlns/prod/websphere/business-process/6.0.0/";
inline constexpr const char* sunNamespaces = "http://www.sun.com/wsbpel/2.0/process/executable/SUNExtension/";
inline constexpr const char* activeBpelNamespaces = "http://www.activebpel.org/2006/09/bpel/extension/";

/// The defaults are the standard's rules.
struct Engine {
  /// What a copy makes of a target that is not there.
  enum class Creates {
    Nothing,
    /// The bare root element of each part, if the variable has no value.
    Roots,
    /// A tree of empty elements from the schema, if the part has no value.
    EmptyTree,
    /// Each step of the path that is missing, with the items before a position.
    Steps,
  };

  /// As `--dialect` takes it.
  std::string name;
  std::string title;
  /// A process shows the engine by a namespace that begins with one of these.
  std::vector<std::string> namespaces;
  /// Its folder does by one of these files, or by a file with the process's name and one of these extensions.
  std::vector<std::string> files;
  /// What a call can raise without any declaration, and the message that those faults carry, if it is known.
  std::vector<xml::QName> runtimeFaults;
  xml::QName runtimeFaultMessage;

  Creates creates = Creates::Nothing;
  /// Whether reading a variable that has no value may give the empty tree. Sending one without content does.
  bool mayReadUnset = false;
  /// Whether `ignoreMissingFromData` also skips a copy from a variable that has no value.
  bool ignoresUnsetSource = false;
  /// Whether `getVariableData` may give several nodes to a function that takes a set.
  bool mayGetSeveralNodes = false;
  bool undoesFailedAssign = true;
  /// Whether a transition condition that faults makes its link false, and lets the later ones be evaluated.
  bool evaluatesAllLinks = false;
  /// Whether an absolute path may start below the element of its part.
  bool pathsMayOmitRoot = false;
  /// Whether a message is an element `message` with a child for each part, to XPath and to aliases.
  bool hasMessageElement = false;
  bool ignoresTextBesideVariable = false;
  /// Whether an element that is copied to a part of a simple type keeps its children.
  bool ignoresTypesOfParts = false;
  /// Whether a name alone catches a fault with data, even in BPEL4WS 1.1.
  bool catchesByNameAlone = false;
  /// Whether a failed call waits for an operator unless its `failureHandling` has `faultOnFailure`.
  bool needsFaultOnFailure = false;
  /// Whether a caller gets a fault, and does not wait for ever, once its callee has ended without a reply.
  bool releasesCallers = false;
  /// Whether a callback finds its instance without a correlation set.
  bool routesCallbacks = true;
  /// Whether a process must import what it uses, each name once.
  bool needsImports = true;

  // A process turns these on for itself.
  bool ignoresMissingData = false;
  bool deletesTargetOfMissingData = false;
};

const std::vector<Engine>& allEngines();
/// The engine must exist.
const Engine& engineNamed(const std::string& name);

/// By the files around the process, then by its namespaces. The standard, if nothing shows an engine.
const Engine& recogniseEngine(const xml::Node& process, bool isInComposite);
/// The engine's rules, with those that attributes of the process turn on.
Engine rulesFor(Engine engine, const xml::Node& process);

} // namespace lowerc::bpel
