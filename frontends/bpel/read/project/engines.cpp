#include "frontends/bpel/read/project/engines.h"

#include <llvm/ADT/STLExtras.h>

#include <filesystem>

namespace lowerc::bpel {

namespace {

bool isShownByFiles(const Engine& engine, const std::filesystem::path& process) {
  return llvm::any_of(engine.files, [&](const std::string& file) {
    const bool isExtension = file.starts_with('.') && !file.starts_with("..");
    std::error_code problem;
    return std::filesystem::exists(process.parent_path() / ((isExtension ? process.stem().string() : "") + file),
                                   problem);
  });
}

bool isShownByNamespaces(const Engine& engine, const xml::Node& process) {
  const auto showsIt = [&](const std::string& space) {
    return llvm::any_of(engine.namespaces, [&](const std::string& start) { return space.starts_with(start); });
  };
  const auto declaresIt = [&](const xml::Node& node) {
    return llvm::any_of(llvm::make_second_range(node.prefixes), showsIt);
  };
  return showsIt(process["targetNamespace"]) || xml::anyElement(process, declaresIt);
}

bool isTurnedOn(const xml::Node& process, const std::string& spaces, const std::string& name) {
  return llvm::any_of(process.attributes, [&](const xml::Attribute& each) {
    return each.name.space.starts_with(spaces) && each.name.local == name && xml::trimmed(each.value) == "yes";
  });
}

} // namespace

const std::vector<Engine>& allEngines() {
  using Creates = Engine::Creates;
  static const std::vector<Engine> engines = {
      {.name = "standard", .title = "the BPEL standard"},
      {.name = "oracle",
       .title = "Oracle SOA Suite",
       .namespaces = {oracleNamespace},
       .runtimeFaults = {{oracleNamespace, "remoteFault"}, {oracleNamespace, "bindingFault"}},
       .runtimeFaultMessage = {oracleNamespace, "RuntimeFaultMessage"},
       .creates = Creates::EmptyTree,
       .mayReadUnset = true,
       .mayGetSeveralNodes = true,
       .catchesByNameAlone = true,
       .releasesCallers = true,
       .needsImports = false},
      {.name = "openesb",
       .title = "OpenESB",
       .namespaces = {sunNamespaces, "http://enterprise.netbeans.org/bpel/"},
       .files = {"../nbproject"},
       .runtimeFaults = {{std::string(sunNamespaces) + "ErrorHandling", "systemFault"}},
       .creates = Creates::Steps,
       .ignoresUnsetSource = true,
       .routesCallbacks = false},
      {.name = "ibm",
       .title = "IBM Business Process Manager",
       .namespaces = {ibmNamespace},
       .runtimeFaults = {{ibmNamespace, "runtimeFailure"}, {ibmNamespace, "timeout"}},
       .creates = Creates::Steps,
       .pathsMayOmitRoot = true,
       .catchesByNameAlone = true,
       .routesCallbacks = false},
      {.name = "ode",
       .title = "Apache ODE",
       .namespaces = {"http://www.apache.org/ode/type/extension", "http://ode.apache.org/"},
       .files = {"deploy.xml"},
       .runtimeFaults = {{odeRecoveryNamespace, "activityFailure"}},
       .creates = Creates::Roots,
       .undoesFailedAssign = false,
       .evaluatesAllLinks = true,
       .pathsMayOmitRoot = true,
       .hasMessageElement = true,
       .ignoresTextBesideVariable = true,
       .ignoresTypesOfParts = true,
       .needsFaultOnFailure = true},
      {.name = "activebpel",
       .title = "ActiveBPEL",
       .namespaces = {activeBpelNamespaces},
       .files = {".pdd"},
       .runtimeFaults = {{"http://www.active-endpoints.com/2004/06/bpel/extensions/", "systemError"}}}};
  return engines;
}

const Engine& engineNamed(const std::string& name) {
  return *llvm::find_if(allEngines(), [&](const Engine& each) { return each.name == name; });
}

const Engine& recogniseEngine(const xml::Node& process, bool isInComposite) {
  if (isInComposite) {
    return engineNamed("oracle");
  }
  // A process that has moved to another engine keeps the namespaces that its first editor declared.
  for (const Engine& engine : allEngines()) {
    if (isShownByFiles(engine, process.place.file->name())) {
      return engine;
    }
  }
  for (const Engine& engine : allEngines()) {
    if (isShownByNamespaces(engine, process)) {
      return engine;
    }
  }
  return allEngines().front();
}

Engine rulesFor(Engine engine, const xml::Node& process) {
  if (isTurnedOn(process, activeBpelNamespaces, "createTargetXPath")) {
    engine.creates = Engine::Creates::Steps;
  }
  engine.deletesTargetOfMissingData = isTurnedOn(process, activeBpelNamespaces, "disableSelectionFailure");
  engine.ignoresMissingData = isTurnedOn(process, sunNamespaces, "ignoreMissingFromData");
  return engine;
}

} // namespace lowerc::bpel
