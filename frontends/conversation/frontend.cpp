#include "frontends/conversation/frontend.h"

#include "frontends/conversation/analyse/stability.h"
#include "frontends/conversation/lower/lowering.h"
#include "frontends/conversation/messages/playback.h"
#include "frontends/conversation/messages/renderer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <filesystem>

namespace lowerc::conversation {

using namespace ir;

namespace {

enum class Role { Definitions, Protocol, Rules };

std::optional<Role> roleOfRoot(const std::string& rootName) {
  static const std::map<std::string, Role> roles = {{"definitions", Role::Definitions},
                                                    {"description", Role::Definitions},
                                                    {"schema", Role::Definitions},
                                                    {"Conversation", Role::Protocol},
                                                    {"rules", Role::Rules},
                                                    {"rule", Role::Rules},
                                                    {"consistencyruleset", Role::Rules}};
  return roles.contains(rootName) ? std::optional(roles.at(rootName)) : std::nullopt;
}

Role roleOfFile(const std::string& path) {
  static const std::map<std::string, Role> roles = {
      {".wsdl", Role::Definitions}, {".xsd", Role::Definitions}, {".wscl", Role::Protocol}, {".clix", Role::Rules}};
  const std::string extension = llvm::StringRef(std::filesystem::path(path).extension().string()).lower();
  if (roles.contains(extension)) {
    return roles.at(extension);
  }
  const std::unique_ptr<xml::Node> root = xml::parseDocument(path, readBytes(path));
  if (const std::optional<Role> role = roleOfRoot(root->name.local)) {
    return *role;
  }
  throw Error(code::invalidDocument, root->place, inQuotes(root->name.local) + " starts no WSDL, WSCL or CLiX file");
}

const std::string& firstDefinitions(const std::vector<std::string>& files) {
  const auto found =
      llvm::find_if(files, [](const std::string& each) { return roleOfFile(each) == Role::Definitions; });
  return found != files.end() ? *found : files.front();
}

} // namespace

struct Conversation::Loaded {
  Loaded(const std::vector<std::string>& files, const Options& options, Warnings& warnings)
      : library(firstDefinitions(files), options.searchFolders, warnings) {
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
    const std::unique_ptr<xml::Node> root = xml::parseDocument(path, readBytes(path));
    if (role == Role::Rules) {
      readRules(*root, rules, library.warnings());
    } else if (written) {
      throw Error(code::badCommandLine, wholeFile(path), "a conversation has only one WSCL file");
    } else {
      written = readProtocol(*root, library.warnings());
    }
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

Conversation::Conversation(const std::vector<std::string>& files, const Options& options, Warnings& warnings,
                           const std::optional<std::vector<std::string>>& recording)
    : loaded_(std::make_unique<Loaded>(files, options, warnings)) {
  for (const std::string& path : recording.value_or(std::vector<std::string>())) {
    loaded_->recording.emplace_back(path);
  }
  const Recorded recorded = [&](const Document& document) {
    std::vector<const xml::Node*> elements;
    for (const RecordedMessage& message : loaded_->recording) {
      if (const xml::Node* element = message.as(document)) {
        elements.push_back(element);
      }
    }
    return elements;
  };
  loaded_->automaton = lowerProtocol(loaded_->protocol, loaded_->rules, loaded_->contents, options,
                                     recording ? recorded : nullptr, warnings);
  loaded_->renderer = std::make_unique<Renderer>(*loaded_->automaton->histories);
}

Conversation::~Conversation() = default;

const Model& Conversation::model() const {
  return loaded_->automaton->model;
}

std::string Conversation::render(const Step& step, Warnings& warnings) const {
  const std::vector<RuleSource>& sources = loaded_->automaton->sources;
  if (step.rule == none || step.rule >= countOf(sources) || sources[step.rule].exchange == nullptr) {
    return "";
  }
  const Document& document = *sources[step.rule].exchange->document;
  return loaded_->renderer->render(document, bindAll(model().rules[step.rule].parameters, step.arguments), warnings);
}

Playback Conversation::play() const {
  return playRecording(loaded_->recording, *loaded_->automaton);
}

bool startsConversationFile(const std::string& rootName) {
  return roleOfRoot(rootName).has_value();
}

} // namespace lowerc::conversation
