#include "frontends/common/trees/choice_names.h"
#include "frontends/conversation/analyse/stability.h"
#include "frontends/conversation/lower/lowering.h"
#include "frontends/conversation/messages/messages.h"
#include "frontends/registry.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/StringRef.h>

#include <filesystem>

namespace lowerc::conversation {

using namespace ir;

namespace {

enum class Role { Definitions, Protocol, Rules };

const std::map<std::string, Role>& rolesOfRoots() {
  static const std::map<std::string, Role> roles = {{"definitions", Role::Definitions},
                                                    {"description", Role::Definitions},
                                                    {"schema", Role::Definitions},
                                                    {"Conversation", Role::Protocol},
                                                    {"rules", Role::Rules},
                                                    {"rule", Role::Rules},
                                                    {"consistencyruleset", Role::Rules}};
  return roles;
}

Role roleOfFile(const std::string& path) {
  static const std::map<std::string, Role> roles = {
      {".wsdl", Role::Definitions}, {".xsd", Role::Definitions}, {".wscl", Role::Protocol}, {".clix", Role::Rules}};
  const std::string extension = llvm::StringRef(std::filesystem::path(path).extension().string()).lower();
  if (roles.contains(extension)) {
    return roles.at(extension);
  }
  const std::unique_ptr<xml::Node> root = xml::parseFile(path);
  if (rolesOfRoots().contains(root->name.local)) {
    return rolesOfRoots().at(root->name.local);
  }
  throw Error(code::invalidDocument, root->place, inQuotes(root->name.local) + " starts no WSDL, WSCL or CLiX file");
}

const std::string& firstDefinitions(const std::vector<std::string>& files) {
  const auto* found = findOrNull(files, [](const std::string& each) { return roleOfFile(each) == Role::Definitions; });
  return found != nullptr ? *found : files.front();
}

/// The files are WSDL, XSD, WSCL and CLiX files in any order.
struct Conversation {
  Conversation(const std::vector<std::string>& files, const std::vector<std::string>& searchFolders, Warnings& warnings)
      : library(firstDefinitions(files), searchFolders, warnings) {
    library.admitWsdl2();
    std::optional<Protocol> written;
    for (const std::string& path : files) {
      read(path, written);
    }
    service = readService(library, schemas);
    if (written) {
      protocol = std::move(*written);
      matchDocuments(service, protocol, warnings);
    } else if (service.place) {
      protocol = freeProtocol(service);
      if (service.operations.empty()) {
        warnings.add(code::emptyFile, service.place, "no operation is declared here, or in what is imported");
      }
    } else {
      throw Error(code::badCommandLine, wholeFile(files.front()), "a conversation needs a .wsdl or .wscl file");
    }
  }

  void read(const std::string& path, std::optional<Protocol>& written) {
    const Role role = roleOfFile(path);
    if (role == Role::Definitions) {
      const xml::Node& root = library.addFile(path);
      if (root.name != xml::QName{xml::wsdlNamespace, "definitions"} && !xml::startsWsdl2(root) &&
          root.name.local != "schema") {
        throw Error(code::invalidDocument, root.place, inQuotes(root.name.str()) + " starts neither WSDL nor a schema");
      }
      return;
    }
    const std::unique_ptr<xml::Node> root = xml::parseFile(path);
    if (role == Role::Rules) {
      readRules(*root, rules, library.warnings());
    } else if (written) {
      throw Error(code::badCommandLine, wholeFile(path), "a conversation has only one WSCL file");
    } else {
      written = readProtocol(*root, library.warnings());
    }
  }

  /// The parts that the model leaves out are filled in. Where that fails, or is not valid, there is a warning.
  std::string messageOf(const Step& step, Warnings& warnings) const {
    const std::vector<RuleSource>& sources = automaton->sources;
    if (step.rule == none || step.rule >= countOf(sources) || sources[step.rule].exchange == nullptr) {
      return "";
    }
    return renderer->render(*sources[step.rule].exchange->document,
                            bindAll(automaton->model.rules[step.rule].parameters, step.arguments), warnings);
  }

  xml::Library library;
  xml::Schemas schemas{library};
  xml::Contents contents{schemas};
  Service service;
  Protocol protocol;
  RuleSet rules;
  std::vector<RecordedMessage> recording;
  std::unique_ptr<Automaton> automaton;
  std::unique_ptr<Renderer> renderer;
};

frontends::Lowered lowerConversation(const frontends::Request& request, Warnings& warnings) {
  const auto read = std::make_shared<Conversation>(request.files, request.values("-I"), warnings);
  for (const std::string& path : request.recording.value_or(std::vector<std::string>())) {
    read->recording.emplace_back(path);
  }
  const Recorded recorded = [&](const Document& document) {
    std::vector<const xml::Node*> elements;
    for (const RecordedMessage& message : read->recording) {
      if (const xml::Node* element = message.as(document)) {
        elements.push_back(element);
      }
    }
    return elements;
  };
  read->automaton = lowerProtocol(read->protocol, read->rules, read->contents, request,
                                  request.recording ? recorded : nullptr, warnings);
  xml::declarePresenceAndLengths(read->automaton->model);
  read->renderer = std::make_unique<Renderer>(*read->automaton->histories);
  const auto render = [read](const Model& /*model*/, const std::vector<Step>& steps, Warnings& ofMessages) {
    return mapToVector(steps, [&](const Step& step) { return read->messageOf(step, ofMessages); });
  };
  return {read->automaton->model, render, [read] { return playRecording(read->recording, *read->automaton); }};
}

} // namespace

frontends::Frontend frontend() {
  return {.names = {"conversation", "wsdl"},
          .description = "this is a conversation",
          .extensions = {".wsdl", ".wscl"},
          .partExtensions = {".xsd"},
          .ruleExtensions = {".clix"},
          .rootElements = keysOf(rolesOfRoots()),
          // A folder does not say which files belong together.
          .isFoundInFolders = false,
          .composes = true,
          .filesInHelp = "the .wsdl, .wscl and .clix files of a conversation",
          .takesDefinitions = true,
          .takesRecordings = true,
          .bounds = {"history", "repeats"},
          .options = {"--messages", "-I"},
          .lower = lowerConversation};
}

} // namespace lowerc::conversation
