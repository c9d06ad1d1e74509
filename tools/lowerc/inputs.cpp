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
  std::string model;
  std::vector<std::string> definitions;
  std::vector<props::PropertyFile> properties;
};

std::string extensionOf(const std::string& path) {
  return llvm::StringRef(std::filesystem::path(path).extension().string()).lower();
}

Inputs sortFiles(const Options& options, Warnings& warnings) {
  static const std::set<std::string> reserved = {".ljx",   ".jul",  ".sess", ".wscl",  ".clix",
                                                 ".usage", ".ispl", ".spec", ".policy"};
  Inputs inputs;
  for (const std::string& path : options.files) {
    const std::string extension = extensionOf(path);
    if (extension == ".props") {
      if (inputs.properties.emplace_back(decodeSource(path, readBytes(path))).isEmpty()) {
        warnings.add(code::emptyFile, wholeFile(path), "the file declares nothing");
      }
    } else if (extension == ".wsdl" || extension == ".xsd") {
      inputs.definitions.push_back(path);
    } else if (reserved.contains(extension) && options.language.empty()) {
      throw Error(code::unsupported, wholeFile(path), extension + " files are not supported yet");
    } else if (!inputs.model.empty()) {
      throw Error(code::unsupported, wholeFile(path),
                  "composing several models is not supported yet, and " + inQuotes(inputs.model) + " is one");
    } else {
      inputs.model = path;
    }
  }
  if (inputs.model.empty()) {
    throw Error(inputs.definitions.empty() ? code::badCommandLine : code::unsupported, {},
                "no model is given; name a .bpel or .lir file");
  }
  return inputs;
}

Model lowerBpel(const Inputs& inputs, Warnings& warnings) {
  bpel::Options options{inputs.definitions};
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
  return bpel::lowerProcess(*xml::parseDocument(inputs.model, readBytes(inputs.model)), options, warnings);
}

Model readLir(const Inputs& inputs) {
  if (!inputs.definitions.empty()) {
    throw Error(code::badCommandLine, wholeFile(inputs.definitions.front()), "a .lir model has no use for WSDL or XSD");
  }
  return readModel(decodeSource(inputs.model, readBytes(inputs.model)));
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

Model loadModel(const Options& options, Warnings& warnings) {
  const Inputs inputs = sortFiles(options, warnings);
  const bool isLir = options.language.empty() ? extensionOf(inputs.model) == ".lir" : options.language == "lir";
  Model model = isLir ? readLir(inputs) : lowerBpel(inputs, warnings);
  for (const props::PropertyFile& file : inputs.properties) {
    file.addTo(model);
  }
  verify(model);
  return options.properties.empty() ? model : keepOnly(model, options.properties);
}

} // namespace lowerc::driver
