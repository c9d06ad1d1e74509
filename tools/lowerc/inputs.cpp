#include "tools/lowerc/inputs.h"

#include "frontends/bpel/frontend.h"
#include "frontends/props/props.h"
#include "ir/reader.h"
#include "ir/verifier.h"
#include "passes/select.h"

#include <llvm/ADT/StringRef.h>

#include <filesystem>
#include <set>

namespace lowerc::driver {

using namespace ir;

namespace {

struct Inputs {
  std::vector<std::string> models;
  std::vector<std::string> definitions;
  std::vector<props::PropertyFile> properties;
};

Inputs sortFiles(const Options& options, Warnings& warnings) {
  Inputs inputs;
  for (const std::string& path : options.files) {
    if (extensionOf(path) == ".props") {
      if (inputs.properties.emplace_back(decodeSource(path, readBytes(path))).isEmpty()) {
        warnings.add(code::emptyFile, wholeFile(path), "the file declares nothing");
      }
    } else if (extensionOf(path) == ".scenario") {
      throw Error(code::badCommandLine, wholeFile(path), "a scenario belongs to 'lowerc run'");
    } else if (holdsDefinitions(path)) {
      inputs.definitions.push_back(path);
    } else {
      refuseLaterLanguages(path, options);
      if (!inputs.models.empty() && (isLir(path, options) || isLir(inputs.models.front(), options))) {
        throw Error(code::unsupported, wholeFile(path),
                    "only processes can be composed, and " + inQuotes(inputs.models.front()) + " is a model already");
      }
      inputs.models.push_back(path);
    }
  }
  if (inputs.models.empty()) {
    throw Error(inputs.definitions.empty() ? code::badCommandLine : code::unsupported, {},
                "no model is given; name a .bpel or .lir file");
  }
  return inputs;
}

Model lowerBpel(const Inputs& inputs, bpel::Options options, Warnings& warnings) {
  options.definitionFiles.insert(options.definitionFiles.end(), inputs.definitions.begin(), inputs.definitions.end());
  std::vector<std::string> predicates;
  for (const props::PropertyFile& file : inputs.properties) {
    const std::vector<std::string> names = file.predicateNames();
    predicates.insert(predicates.end(), names.begin(), names.end());
  }
  for (const props::PropertyFile& file : inputs.properties) {
    const std::vector<std::string> names = file.valueNames(predicates);
    options.namedData.insert(options.namedData.end(), names.begin(), names.end());
    options.asksKnowledge = options.asksKnowledge || file.asksKnowledge();
  }
  return bpel::lowerProcesses(inputs.models, options, warnings);
}

Model readLir(const Inputs& inputs, const Options& options) {
  const std::string& path = inputs.models.front();
  if (!inputs.definitions.empty()) {
    throw Error(code::badCommandLine, wholeFile(inputs.definitions.front()), "a .lir model has no use for WSDL or XSD");
  }
  const bpel::Options& given = options.bpel;
  if (!options.givenBounds.empty() || !given.connections.empty() || !given.searchFolders.empty() ||
      given.hasUnreliablePartners) {
    throw Error(code::badCommandLine, wholeFile(path),
                "a .lir model is already lowered, so -I, --bound, --connect and --partners cannot change it");
  }
  return readModel(decodeSource(path, readBytes(path)));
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

std::string extensionOf(const std::string& path) {
  return llvm::StringRef(std::filesystem::path(path).extension().string()).lower();
}

bool holdsDefinitions(const std::string& path) {
  return extensionOf(path) == ".wsdl" || extensionOf(path) == ".xsd";
}

bool isLir(const std::string& path, const Options& options) {
  return options.language.empty() ? extensionOf(path) == ".lir" : options.language == "lir";
}

void refuseLaterLanguages(const std::string& path, const Options& options) {
  static const std::set<std::string> reserved = {".ljx",   ".jul",  ".sess", ".wscl",  ".clix",
                                                 ".usage", ".ispl", ".spec", ".policy"};
  if (reserved.contains(extensionOf(path)) && options.language.empty()) {
    throw Error(code::unsupported, wholeFile(path), extensionOf(path) + " files are not supported yet");
  }
}

Model loadModel(const Options& options, Warnings& warnings) {
  const Inputs inputs = sortFiles(options, warnings);
  Model model =
      isLir(inputs.models.front(), options) ? readLir(inputs, options) : lowerBpel(inputs, options.bpel, warnings);
  for (const props::PropertyFile& file : inputs.properties) {
    file.addTo(model);
  }
  verify(model);
  return options.properties.empty() ? model : keepOnly(model, options.properties);
}

} // namespace lowerc::driver
