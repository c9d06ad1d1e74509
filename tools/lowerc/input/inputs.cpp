#include "tools/lowerc/input/inputs.h"

#include "frontends/properties/policy.h"
#include "frontends/properties/props.h"
#include "ir/analysis/verifier.h"
#include "passes/common/select.h"
#include "tools/lowerc/cli/option_table.h"

#include <llvm/ADT/STLExtras.h>

#include <filesystem>
#include <set>

namespace lowerc::driver {

using namespace ir;
using frontends::Frontend;
using frontends::Request;

namespace {

struct Inputs {
  const Frontend* frontend = nullptr;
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
      const Frontend& frontend = frontendOf(path, options);
      if (!inputs.models.empty() && (!frontend.composes || &frontend != inputs.frontend)) {
        throw Error(code::unsupported, wholeFile(path),
                    "only processes of one language can be composed, and " + inQuotes(inputs.models.front()) +
                        " is a model already");
      }
      inputs.frontend = &frontend;
      inputs.models.push_back(path);
    }
  }
  if (inputs.models.empty() && inputs.definitions.empty()) {
    std::vector<std::string> extensions;
    for (const Frontend& frontend : frontends::registry()) {
      llvm::append_range(extensions, frontend.extensions);
    }
    throw Error(code::badCommandLine, {}, "no model is given; name a " + alternatives(extensions) + " file");
  }
  // Definitions are also a language of their own.
  const Frontend* ofDefinitions = inputs.definitions.empty() ? nullptr : frontendByName(inputs.definitions.front());
  if (inputs.models.empty() || inputs.frontend == ofDefinitions) {
    inputs.frontend = ofDefinitions;
    inputs.models.insert(inputs.models.begin(), inputs.definitions.begin(), inputs.definitions.end());
    inputs.definitions.clear();
  }
  return inputs;
}

/// A model has fields and arguments only for what its source or its properties use.
void addNeedsOfProperties(const Inputs& inputs, Request& request) {
  std::vector<std::string> predicates;
  for (const props::PropertyFile& file : inputs.properties) {
    llvm::append_range(predicates, file.predicateNames());
  }
  for (const props::PropertyFile& file : inputs.properties) {
    llvm::append_range(request.namedData, file.valueNames(predicates));
    request.asksKnowledge = request.asksKnowledge || file.asksKnowledge();
  }
  auto properties = inputs.properties.begin();
  for (const Source& policy : inputs.specifications) {
    for (const auto& [event, count] :
         policy != nullptr ? props::eventUsesOfPolicies(policy) : (properties++)->eventUses()) {
      request.eventArities[event] = std::max(request.eventArities[event], count);
    }
  }
}

bool takesOption(const Frontend& frontend, const std::string& option, const std::vector<std::string>& values) {
  return llvm::is_contained(frontend.options, option) &&
         (option != "--dialect" || llvm::is_contained(frontend.dialects, values.front()));
}

/// An option that would have no effect is more likely a mistake than not.
void refuseForeignOptions(const Inputs& inputs, const Options& options) {
  const Frontend& frontend = *inputs.frontend;
  const auto refuse = [&](const std::string& why) {
    throw Error(code::badCommandLine, wholeFile(inputs.models.front()), frontend.description + ", so " + why);
  };
  for (const auto& [name, value] : options.givenBounds) {
    const bool isForEngine = name == "history" && (options.engine == "smt" || options.emit == "alloy");
    if (!llvm::is_contained(frontend.bounds, name) && !isForEngine) {
      refuse("--bound " + name + " cannot change it");
    }
  }
  if (!inputs.definitions.empty() && !frontend.takesDefinitions) {
    refuse("WSDL or XSD cannot change it");
  }
  for (const auto& [option, values] : options.languageOptions) {
    // Among many models, these are for those that they fit.
    const bool isForOthers = options.hasManyModels() && (option == "--dialect" || option == "--assume-present");
    if (!takesOption(frontend, option, values) && !isForOthers) {
      refuse(option == "--messages" ? "it has no XML for --messages" : option + " cannot change it");
    }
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

void addSettings(const Options& options, const Frontend& frontend, Request& request) {
  request.bounds = options.givenBounds;
  request.asksKnowledge = options.hasUniformStrategies;
  for (const auto& [option, values] : options.languageOptions) {
    if (takesOption(frontend, option, values)) {
      request.options[option] = values;
    }
  }
}

Options withDefaultsOfLanguage(Options options) {
  for (const std::string& path : options.files) {
    const Frontend* frontend = options.frontend != nullptr ? options.frontend : frontendByName(path);
    if (frontend != nullptr && frontend->level) {
      options.level = frontend->level;
    }
  }
  return options;
}

Loaded loadInputs(const Options& options, Warnings& warnings, Request request) {
  const Inputs inputs = sortFiles(options, warnings);
  refuseForeignOptions(inputs, options);
  if (request.recording && !inputs.frontend->takesRecordings) {
    throw Error(code::badCommandLine, wholeFile(inputs.models.front()),
                "only a conversation can be run on a folder of messages");
  }
  request.files = inputs.models;
  request.definitions = inputs.definitions;
  addSettings(options, *inputs.frontend, request);
  addNeedsOfProperties(inputs, request);
  Loaded loaded{inputs.frontend->lower(request, warnings), inputs.frontend};
  Model& model = loaded.model;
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
  if (!options.properties.empty()) {
    model = keepOnly(model, options.properties);
  }
  return loaded;
}

} // namespace lowerc::driver
