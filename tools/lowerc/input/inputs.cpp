#include "tools/lowerc/input/inputs.h"

#include "frontends/bpel/frontend.h"
#include "frontends/ispl/frontend.h"
#include "frontends/littlejil/frontend.h"
#include "frontends/properties/policy.h"
#include "frontends/properties/props.h"
#include "frontends/session/frontend.h"
#include "frontends/spec/frontend.h"
#include "frontends/usage/frontend.h"
#include "ir/analysis/verifier.h"
#include "ir/text/reader.h"
#include "passes/common/select.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace lowerc::driver {

using namespace ir;

namespace {

struct Inputs {
  Language language = Language::Bpel;
  std::vector<std::string> models;
  std::vector<std::string> definitions;
  std::vector<props::PropertyFile> properties;
  /// The property files and policies, in the order given. A policy has its text, and the others have none.
  std::vector<Source> specifications;
};

Inputs sortFiles(const Options& options, Warnings& warnings) {
  Inputs inputs;
  for (const std::string& path : options.files) {
    if (std::error_code problem; options.command == Command::Check && std::filesystem::is_directory(path, problem)) {
      throw Error(code::unreadableFile, wholeFile(path), "this is a folder; 'check --each' checks every model in it");
    }
    if (extensionOf(path) == ".policy") {
      inputs.specifications.push_back(decodeSource(path, readBytes(path)));
    } else if (extensionOf(path) == ".props") {
      inputs.specifications.emplace_back();
      if (inputs.properties.emplace_back(decodeSource(path, readBytes(path))).isEmpty()) {
        warnings.add(code::emptyFile, wholeFile(path), "the file declares nothing");
      }
    } else if (extensionOf(path) == ".scenario") {
      throw Error(code::badCommandLine, wholeFile(path), "a scenario belongs to 'lowerc run'");
    } else if (holdsDefinitions(path)) {
      inputs.definitions.push_back(path);
    } else {
      const Language language = languageOf(path, options);
      if (!inputs.models.empty() && (!hasManyFiles(language) || language != inputs.language)) {
        throw Error(code::unsupported, wholeFile(path),
                    "only processes of one language can be composed, and " + inQuotes(inputs.models.front()) +
                        " is a model already");
      }
      inputs.language = language;
      inputs.models.push_back(path);
    }
  }
  if (inputs.models.empty() && inputs.definitions.empty()) {
    throw Error(code::badCommandLine, {},
                "no model is given; name a .bpel, .ispl, .ljx, .jul, .sess, .spec, .usage, .wsdl, .wscl or .lir file");
  }
  if (inputs.models.empty() || inputs.language == Language::Conversation) {
    inputs.language = Language::Conversation;
    inputs.models.insert(inputs.models.begin(), inputs.definitions.begin(), inputs.definitions.end());
    inputs.definitions.clear();
  }
  return inputs;
}

std::vector<std::string> dataNamedBy(const Inputs& inputs) {
  std::vector<std::string> predicates;
  std::vector<std::string> names;
  for (const props::PropertyFile& file : inputs.properties) {
    llvm::append_range(predicates, file.predicateNames());
  }
  for (const props::PropertyFile& file : inputs.properties) {
    llvm::append_range(names, file.valueNames(predicates));
  }
  return names;
}

conversation::Options optionsOfConversation(const Inputs& inputs, const Options& given) {
  conversation::Options options = given.conversation;
  options.searchFolders = given.bpel.searchFolders;
  options.namedData = dataNamedBy(inputs);
  auto properties = inputs.properties.begin();
  for (const Source& policy : inputs.specifications) {
    for (const auto& [event, count] :
         policy != nullptr ? props::eventUsesOfPolicies(policy) : (properties++)->eventUses()) {
      options.eventArities[event] = std::max(options.eventArities[event], count);
    }
  }
  return options;
}

Model lowerBpel(const Inputs& inputs, const Options& given, Warnings& warnings, bpel::MessageWriter& messages) {
  bpel::Options options = given.bpel;
  options.asksKnowledge = given.hasUniformStrategies;
  options.definitionFiles.insert(options.definitionFiles.end(), inputs.definitions.begin(), inputs.definitions.end());
  llvm::append_range(options.namedData, dataNamedBy(inputs));
  for (const props::PropertyFile& file : inputs.properties) {
    options.asksKnowledge = options.asksKnowledge || file.asksKnowledge();
  }
  return bpel::lowerProcesses(inputs.models, options, warnings, given.messages.empty() ? nullptr : &messages);
}

/// An option that would have no effect is more likely a mistake than not.
void refuseForeignOptions(const Inputs& inputs, const Options& options) {
  struct Takes {
    const char* what;
    std::set<std::string> bounds;
  };
  static const std::map<Language, Takes> languages = {
      {Language::Bpel, {"this is BPEL", {"instances", "queue", "handlers", "branches", "compensations", "repeats"}}},
      {Language::LittleJil, {"this is Little-JIL", {"instances", "queue", "handlers", "depth"}}},
      {Language::Usage, {"this is a usage", {"depth"}}},
      {Language::Sessions, {"this is a session system", {"instances", "path"}}},
      {Language::Net, {"this is a net", {}}},
      {Language::Ispl, {"this is ISPL", {}}},
      {Language::Conversation, {"this is a conversation", {"history", "repeats"}}},
      {Language::Lir, {"a .lir model is already lowered", {"depth", "instances", "path", "history"}}}};
  const Takes& takes = languages.at(inputs.language);
  const std::string model = std::string(takes.what) + ", so ";
  const auto refuse = [&](bool isGiven, const std::string& option) {
    if (isGiven) {
      throw Error(code::badCommandLine, wholeFile(inputs.models.front()), model + option + " cannot change it");
    }
  };
  for (const auto& [name, value] : options.givenBounds) {
    const bool isForEngine = name == "history" && (options.engine == Engine::Smt || options.emit == "alloy");
    refuse(!takes.bounds.contains(name) && !isForEngine, "--bound " + name);
  }
  refuse(inputs.language != Language::LittleJil && !options.jil.root.empty(), "--root");
  if (inputs.language != Language::Conversation && inputs.language != Language::Bpel && !options.messages.empty()) {
    throw Error(code::badCommandLine, wholeFile(inputs.models.front()), model + "it has no XML for --messages");
  }
  if (inputs.language != Language::Bpel) {
    refuse(!inputs.definitions.empty(), "WSDL or XSD");
    refuse(!options.bpel.searchFolders.empty() && inputs.language != Language::Conversation, "-I");
    refuse(!options.bpel.connections.empty(), "--connect");
    refuse(!options.bpel.externalLinks.empty(), "--external");
    refuse(!options.bpel.dialect.empty() && !options.hasManyModels(), "--dialect");
    refuse(!options.bpel.assumedPresent.empty() && !options.hasManyModels(), "--assume-present");
    refuse(options.bpel.hasUnreliablePartners, "--partners");
  }
}

Model lowerModel(const Inputs& inputs, const Options& options, Warnings& warnings, bpel::MessageWriter& messages) {
  switch (inputs.language) {
  case Language::Lir:
    return readModel(decodeSource(inputs.models.front(), readBytes(inputs.models.front())));
  case Language::Sessions:
    return session::lowerSystem(decodeSource(inputs.models.front(), readBytes(inputs.models.front())), warnings);
  case Language::Usage:
    return usage::lowerUsage(decodeSource(inputs.models.front(), readBytes(inputs.models.front())));
  case Language::Net:
    return spec::lowerNet(decodeLeniently(inputs.models.front(), readBytes(inputs.models.front())), warnings);
  case Language::Ispl:
    return ispl::lowerSystem(decodeLeniently(inputs.models.front(), readBytes(inputs.models.front())), warnings);
  case Language::LittleJil:
    return jil::lowerProcess(inputs.models, options.jil, warnings);
  default:
    return lowerBpel(inputs, options, warnings, messages);
  }
}

Model keepOnly(const Model& model, const std::vector<std::string>& properties) {
  std::set<Id> kept;
  for (const std::string& name : properties) {
    if (findNamed(model.queries, name) == none) {
      throw Error(code::unknownName, {}, unknownNameMessage("property", name, namesOf(model.queries)));
    }
    kept.insert(findNamed(model.queries, name));
  }
  return passes::selectQueries(model, {kept.begin(), kept.end()});
}

} // namespace

Options withDefaultsOfLanguage(Options options) {
  const auto isIspl = [](const std::string& path) { return extensionOf(path) == ".ispl"; };
  if (options.language ? options.language == Language::Ispl : llvm::any_of(options.files, isIspl)) {
    options.level = 0;
  }
  return options;
}

Model loadModel(const Options& options, Warnings& warnings) {
  return loadInputs(options, warnings).model;
}

Loaded loadInputs(const Options& options, Warnings& warnings,
                  const std::optional<std::vector<std::string>>& recording) {
  const Inputs inputs = sortFiles(options, warnings);
  refuseForeignOptions(inputs, options);
  std::shared_ptr<const conversation::Conversation> source;
  if (inputs.language == Language::Conversation) {
    source = std::make_shared<conversation::Conversation>(inputs.models, optionsOfConversation(inputs, options),
                                                          warnings, recording);
  } else if (recording) {
    throw Error(code::badCommandLine, wholeFile(inputs.models.front()),
                "only a conversation can be run on a folder of messages");
  }
  bpel::MessageWriter messages;
  Model model = source != nullptr ? source->model() : lowerModel(inputs, options, warnings, messages);
  if (options.command == Command::Match) {
    model.queries.clear();
  }
  props::Policies policies(options.command == Command::Match);
  props::NamedEvents named;
  auto properties = inputs.properties.begin();
  for (const Source& policy : inputs.specifications) {
    if (policy != nullptr) {
      policies.add(policy, model, warnings, named);
    } else {
      properties->warnOfComments(warnings);
      (properties++)->addTo(model, named, options.command == Command::Match);
    }
  }
  if (options.command == Command::Check || !inputs.specifications.empty()) {
    policies.requireFramed(model);
  }
  for (Group& group : model.groups) {
    group.isUniform = group.isUniform || options.hasUniformStrategies;
  }
  verify(model);
  return {options.properties.empty() ? std::move(model) : keepOnly(model, options.properties), source, inputs.language,
          messages};
}

} // namespace lowerc::driver
