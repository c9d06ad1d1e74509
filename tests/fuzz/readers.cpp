#include "tests/fuzz/readers.h"

#include "frontends/properties/policy.h"
#include "frontends/properties/props.h"
#include "frontends/registry.h"
#include "frontends/scenario/ports.h"
#include "ir/analysis/verifier.h"
#include "ir/text/lir.h"

#include <llvm/ADT/STLExtras.h>
#include <zip.h>

#include <filesystem>
#include <fstream>
#include <unordered_set>

namespace lowerc::fuzz {

using namespace ir;

namespace {

constexpr const char* loanProcess = "loan-approval/loan.bpel";
constexpr const char* auctionModule = "auction/original.ljx";

std::string example(const std::string& name) {
  return LOWERC_SOURCE_DIR "/examples/" + name;
}

/// One input, in its file.
struct Trial {
  std::string path;
  std::vector<std::string> searchFolders;
  Warnings warnings;

  Source text() const { return decodeSource(path, readBytes(path)); }
  Model loweredBy(const frontends::Frontend& frontend) { return frontend.lower({.files = {path}}, warnings).model; }
};

/// The companions of an input are the same every time, and lowering them would take most of it.
const Model& exampleModel(const std::string& name, const std::vector<std::string>& namedData = {}) {
  constexpr std::size_t mostKept = 64;
  static std::map<std::pair<std::string, std::vector<std::string>>, Model> kept;
  if (const auto found = kept.find({name, namedData}); found != kept.end()) {
    return found->second;
  }
  if (kept.size() == mostKept) {
    kept.clear();
  }
  Warnings warnings;
  const frontends::Frontend frontend = name.ends_with(".bpel")  ? bpel::frontend()
                                       : name.ends_with(".ljx") ? jil::frontend()
                                                                : usage::frontend();
  return kept[{name, namedData}] = frontend.lower({.files = {example(name)}, .namedData = namedData}, warnings).model;
}

Model readProcess(Trial& trial) {
  frontends::Request request{.files = {trial.path}, .options = {{"-I", trial.searchFolders}}};
  request.options["-I"].push_back(example("loan-approval"));
  request.options["-I"].push_back(example("shop"));
  bpel::frontend().lint(request);
  return bpel::frontend().lower(request, trial.warnings).model;
}

/// The process imports the input in place of its own WSDL.
Model readDefinitionsOfProcess(Trial& trial) {
  const std::string process = std::filesystem::path(trial.path).replace_extension(".bpel");
  std::ofstream(process) << readBytes(example("shop/shop.bpel"));
  const frontends::Request request{.files = {process}, .options = {{"-I", trial.searchFolders}}, .asksKnowledge = true};
  return bpel::frontend().lower(request, trial.warnings).model;
}

/// Also writes out a message for each rule, which reads the parts of the schema that the model leaves out.
Model readConversation(Trial& trial, std::vector<std::string> files) {
  files.push_back(trial.path);
  const frontends::Lowered read =
      conversation::frontend().lower({.files = files, .options = {{"-I", trial.searchFolders}}}, trial.warnings);
  for (Id rule = 0; rule < countOf(read.model.rules); ++rule) {
    Step step{.rule = rule};
    for (const Parameter& parameter : read.model.rules[rule].parameters) {
      step.arguments.push_back(Value::defaultOf(parameter.sort));
    }
    read.renderMessages(read.model, {step}, trial.warnings);
  }
  return read.model;
}

/// The input is a schema, whose element `order` is the message of a service.
Model readSchema(Trial& trial) {
  const std::string service = std::filesystem::path(trial.path).replace_extension(".wsdl");
  std::ofstream(service) << R"(<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" xmlns:t="urn:shop"
    targetNamespace="urn:shop"><message name="Order"><part name="body" element="t:order"/></message>
    <portType name="Shop"><operation name="buy"><input message="t:Order"/></operation></portType></definitions>)";
  const std::string rules = std::filesystem::path(trial.path).replace_extension(".clix");
  std::ofstream(rules)
      << R"(<rule><forall var="i" in="//Order/item"><less op1="$i/count" op2="$i/@id"/></forall></rule>)";
  return readConversation(trial, {service, rules});
}

Model readMessage(Trial& trial) {
  const frontends::Request request{
      .files = {example("login/login.wsdl"), example("login/login.wscl"), example("login/login.clix")},
      .recording = std::vector{trial.path, example("login/recorded/returning-user/2-registered.xml")}};
  const frontends::Lowered read = conversation::frontend().lower(request, trial.warnings);
  read.playRecording();
  return read.model;
}

Model readModule(Trial& trial) {
  jil::frontend().lint({.files = {trial.path}});
  return trial.loweredBy(jil::frontend());
}

/// A checksum would refuse nearly every change to an archive, so the input is the manifest of one.
Model readManifest(Trial& trial) {
  const std::string package = std::filesystem::path(trial.path).replace_extension(".jul");
  zip_t* archive = zip_open(package.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
  zip_file_add(archive, "juliette.xml", zip_source_file(archive, trial.path.c_str(), 0, 0), 0);
  zip_file_add(archive, "auction.ljx", zip_source_file(archive, example(auctionModule).c_str(), 0, 0), 0);
  zip_close(archive);
  return jil::frontend().lower({.files = {package}}, trial.warnings).model;
}

/// A file with double quotes, which the names of steps need, is taken to be about the auction.
Model readProperties(Trial& trial) {
  const props::PropertyFile file(trial.text());
  const bool isAboutSteps = trial.text()->text().find('"') != std::string::npos;
  Model model =
      isAboutSteps ? exampleModel(auctionModule) : exampleModel(loanProcess, file.valueNames(file.predicateNames()));
  props::NamedEvents named;
  file.addTo(model, named);
  return model;
}

Model readPolicies(Trial& trial) {
  Model model = exampleModel("usages/read-then-send.usage");
  props::eventUsesOfPolicies(trial.text());
  props::Policies(true).add(trial.text(), model, trial.warnings);
  return model;
}

Model readScenario(Trial& trial) {
  const scenario::Scenario read = scenario::readScenario(trial.text());
  const std::vector<std::string> namedData = scenario::Ports(exampleModel(loanProcess)).dataNamedBy(read);
  const Model& model = exampleModel(loanProcess, namedData);
  scenario::Ports(model).requireData(read);
  return model;
}

struct Reader {
  std::string name;
  /// Relative to the project. The input's file gets the same name.
  std::string sample;
  std::function<Model(Trial&)> read;
  /// Whether users can write an ill-formed model. For the other readers, one is the lowering's fault.
  bool mayBeIllFormed = false;
};

const std::vector<Reader>& readers() {
  const auto conversationWith = [](const std::vector<std::string>& companions) {
    return [companions](Trial& trial) { return readConversation(trial, companions); };
  };
  static const std::vector<Reader> all = {
      {"bpel", "examples/loan-approval/loan.bpel", readProcess},
      {"imports", "examples/shop/shop.wsdl", readDefinitionsOfProcess},
      {"wsdl", "examples/login/login.wsdl", conversationWith({})},
      {"xsd", "tests/fuzz/seeds/order.xsd", readSchema},
      {"wscl", "examples/login/login.wscl", conversationWith({example("login/login.wsdl")})},
      {"clix", "examples/login/login.clix",
       conversationWith({example("login/login.wsdl"), example("login/login.wscl")}), true},
      {"message", "examples/login/recorded/returning-user/1-register.xml", readMessage},
      {"ljx", "examples/auction/original.ljx", readModule},
      {"jul", "tests/fuzz/seeds/juliette.xml", readManifest},
      {"sess", "examples/webstore/fixed.sess", [](Trial& trial) { return trial.loweredBy(session::frontend()); }, true},
      {"usage", "examples/usages/read-then-send.usage",
       [](Trial& trial) { return trial.loweredBy(usage::frontend()); }},
      {"policy", "examples/usages/paper.policy", readPolicies, true},
      {"props", "examples/loan-approval/loan.props", readProperties, true},
      {"scenario", "examples/loan-approval/loan.scenario", readScenario},
      {"spec", "examples/nets/lease.spec", [](Trial& trial) { return trial.loweredBy(spec::frontend()); }, true},
      {"ispl", "examples/crossing/crossing.ispl", [](Trial& trial) { return trial.loweredBy(ispl::frontend()); }, true},
      {"lir", "tests/papers/session-kill.lir", [](Trial& trial) { return readModel(trial.text()); }, true}};
  return all;
}

const Reader& readerNamed(const std::string& name) {
  return readers().at(findNamed(readers(), name));
}

std::string described(const Diagnostic& diagnostic) {
  return diagnostic.place.str() + ": " + diagnostic.message + " [" + diagnostic.code + "]";
}

std::string faultOfRefusal(const Diagnostic& refusal, const Reader& reader) {
  const bool isFromVerifier = refusal.code == code::invalidModel || refusal.code == code::sortMismatch;
  if (refusal.code == code::internal || (isFromVerifier && !reader.mayBeIllFormed)) {
    return described(refusal);
  }
  return refusal.place ? "" : "an error without a place" + described(refusal);
}

/// Most changes to an input only move its places, and reading the IR back takes longer than all else.
bool isNewText(const std::string& printed) {
  static std::unordered_set<std::size_t> seen;
  std::string bare;
  bool isInPlace = false;
  for (const char each : printed) {
    isInPlace = each == '@' || (isInPlace && each != ' ' && each != '\n');
    if (!isInPlace) {
      bare += each;
    }
  }
  return seen.insert(std::hash<std::string>()(bare)).second;
}

std::string faultOfText(const Model& model) try {
  const std::string printed = print(model);
  if (!isNewText(printed)) {
    return "";
  }
  const std::string again = print(readModel(decodeSource("printed.lir", printed)));
  if (again == printed) {
    return "";
  }
  const auto at = std::mismatch(printed.begin(), printed.end(), again.begin(), again.end()).first - printed.begin();
  const std::size_t line = printed.rfind('\n', at) + 1;
  return "the IR changes when it is read back:\n" + printed.substr(line, printed.find('\n', at) - line) + "\n" +
         again.substr(line, again.find('\n', at) - line);
} catch (const Error& error) {
  const Diagnostic& reason = error.diagnostic();
  return "the IR cannot be read back: " + described(reason) + "\n" + reason.place.excerpt();
}

} // namespace

std::vector<std::string> readerNames() {
  return namesOf(readers());
}

std::string sampleFor(const std::string& reader) {
  return readBytes(LOWERC_SOURCE_DIR "/" + readerNamed(reader).sample);
}

Outcome exercise(const std::string& reader, const std::string& bytes, const Setting& setting) {
  const Reader& chosen = readerNamed(reader);
  Trial trial{setting.folder / std::filesystem::path(chosen.sample).filename(), setting.searchFolders};
  std::ofstream(trial.path, std::ios::binary) << bytes;
  try {
    const Model model = chosen.read(trial);
    verify(model);
    return {.finding = faultOfText(model)};
  } catch (const Error& error) {
    return {error.diagnostic().code, faultOfRefusal(error.diagnostic(), chosen)};
  } catch (const std::exception& stray) {
    return {code::internal, std::string("a stray exception: ") + stray.what()};
  }
}

} // namespace lowerc::fuzz
