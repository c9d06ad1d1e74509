// The cases of the betsy conformance suite, each as a scenario for `lowerc run`.
#include "frontends/registry.h"
#include "frontends/scenario/ports.h"
#include "tests/support/program.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <set>

namespace lowerc::test {
namespace {

constexpr int mismatch = 1;
constexpr int undecided = 3;

struct Shortfall {
  int status;
  /// What the report must say.
  const char* says;
};

/// The cases that do not give betsy's result, by file.
const std::map<std::string, Shortfall>& shortfalls() {
  static const std::map<std::string, Shortfall> listed = {
      // These get the undeclared fault and expect the declared one, which contradicts Invoke-Catch-UndeclaredFault.
      {"basic/Invoke-Sync-Fault.bpel", {mismatch, "undeclared"}},
      {"scopes/Scope-FaultHandlers-Invoke.bpel", {mismatch, "undeclared"}},
      // The standard raises conflictingReceive as soon as two receives are enabled. These expect the instance to live
      // until a message comes.
      {"basic/Receive-ConflictingReceiveFault.bpel", {mismatch, "bpel:conflictingReceive"}},
      {"basic/ReceiveReply-ConflictingRequestFault.bpel", {mismatch, "bpel:conflictingReceive"}},
  };
  return listed;
}

/// These reply from a handler of the invoke, and then go on to read the response that never came. Betsy does not look.
bool failsAfterItsReply(const std::string& file) {
  return file.starts_with("basic/Invoke-Catch");
}

std::vector<std::string> split(llvm::StringRef text, llvm::StringRef separator) {
  llvm::SmallVector<llvm::StringRef> parts;
  text.split(parts, separator, -1, false);
  return {parts.begin(), parts.end()};
}

struct BetsyCase {
  std::string file;
  std::vector<std::string> steps;

  std::string path() const { return sharedPath("corpus/bpel/betsy/" + file); }
  bool has(const std::string& words) const {
    return std::any_of(steps.begin(), steps.end(), [&](const std::string& step) { return contains(step, words); });
  }
};

std::vector<BetsyCase> allCases() {
  std::vector<BetsyCase> cases;
  for (const std::string& line : split(ir::readBytes(sharedPath("corpus/bpel/betsy/expected.tsv")), "\n")) {
    const std::vector<std::string> cells = split(line, "\t");
    if (cells.front() != "file") {
      cases.push_back({cells.front(), split(cells.back(), " ; ")});
    }
  }
  return cases;
}

/// The integer that a call sends also names its instance.
std::vector<std::string> instancesOf(const BetsyCase& each) {
  std::vector<std::string> sent;
  for (const std::string& step : each.steps) {
    if ((step.starts_with("sync") || step.starts_with("async")) && !llvm::is_contained(sent, split(step, " ")[1])) {
      sent.push_back(split(step, " ")[1]);
    }
  }
  return sent;
}

bool needsUndeclaredFault(const BetsyCase& each) {
  return each.has("sync -5");
}

ir::Model lower(const BetsyCase& each) {
  ir::Warnings warnings;
  return bpel::frontend()
      .lower({.files = {each.path()},
              .options = {{"--partners", {needsUndeclaredFault(each) ? "unreliable" : "reliable"}}}},
             warnings)
      .model;
}

/// Writes a case as a scenario. The process is consulted only for names: of its links, and of the faults that betsy
/// gives a part of.
class ScenarioWriter {
public:
  explicit ScenarioWriter(const BetsyCase& each) : case_(each), model_(lower(each)), ports_(model_) {}

  std::string run() {
    add("clock \"2020-01-01T00:00:00Z\"");
    for (const scenario::Port& port : ports_.all()) {
      if (!port.isInbound && !port.responses.empty()) {
        addPartnerService(port);
      }
    }
    for (const std::string& step : case_.steps) {
      addStep(step);
    }
    if (failsAfterItsReply(case_.file)) {
      add("expect fault bpel:uninitializedVariable");
    }
    return text_;
  }

private:
  void add(const std::string& line) { text_ += line + "\n"; }

  void addPartnerService(const scenario::Port& port) {
    const std::string whenever = "whenever " + port.name;
    add(whenever + " at \"http://PARTNER_IP_AND_PORT/bpel-assigned-testpartner\" answer (outputPart = 0)");
    add(whenever + "(inputPart = -6) answer fault CustomFault(outputPart = -6)");
    if (needsUndeclaredFault(case_)) {
      add(whenever + "(inputPart = -5) answer fault " + (port.responses.contains("Error") ? "Error" : "undeclared"));
    }
    add(whenever + "(inputPart = 100) answer (outputPart = " + (case_.has("partner-concurrent") ? "100" : "0") +
        ") after 1s");
    add(whenever + " answer (outputPart = $inputPart)");
  }

  std::string linkOf(const std::string& instance) const {
    const std::vector<std::string> all = instancesOf(case_);
    const auto index = llvm::find(all, instance) - all.begin();
    return (index == 0 ? "" : model_.name + "#" + std::to_string(index + 1) + ".") + "MyRoleLink";
  }

  std::string countedCall() const {
    const auto isOutbound = [](const scenario::Port& port) { return !port.isInbound; };
    REQUIRE(std::count_if(ports_.all().begin(), ports_.all().end(), isOutbound) == 1);
    return "invoke " + std::find_if(ports_.all().begin(), ports_.all().end(), isOutbound)->name + "(inputPart = 100)";
  }

  void addStep(const std::string& step) {
    static const std::map<std::string, std::string> operations = {
        {"sync", "startProcessSync"}, {"syncString", "startProcessSyncString"}, {"async", "startProcessAsync"}};
    const std::vector<std::string> words = split(step, " ");
    if (words[0] == "wait") {
      add("wait " + words[1] + "ms");
    } else if (words[0] == "partner-calls") {
      for (; callsSeen_ < std::stoi(words[1]); ++callsSeen_) {
        add("expect " + countedCall());
      }
      add("expect no " + countedCall());
    } else if (operations.contains(words[0])) {
      const std::string port = linkOf(words[1]) + "." + operations.at(words[0]);
      add("send " + port + "(inputPart = " + words[1] + ")");
      if (case_.has("partner-concurrent")) {
        // The partner holds a call for a second.
        add("expect " + countedCall());
        add("expect " + countedCall() + " within 999ms");
        callsSeen_ = 2;
      }
      if (words.size() > 2) {
        addResult(port, {words.begin() + 3, words.end()});
      }
    } else {
      REQUIRE((step == "partner-reset" || step == "partner-concurrent"));
    }
  }

  void addResult(const std::string& port, const std::vector<std::string>& words) {
    if (words[0] == "int" || words[0] == "string" || words[0] == "atleast") {
      add("expect reply " + port + "(outputPart " + (words[0] == "atleast" ? ">= " : "= ") + words[1] + ")");
    } else if (words[0] == "nofault") {
      add("expect reply " + port);
    } else if (words[0] == "exit") {
      add("expect exit");
      add("expect no reply " + port);
    } else if (const std::string replied = faultNamed(words[1], ir::EventRole::Reply, 1); !replied.empty()) {
      add("expect reply " + port + " fault " + replied);
    } else {
      const std::string raised = faultNamed(words[1], ir::EventRole::Unhandled, 0);
      add("expect fault " + (raised.empty() ? words[1] : raised) + (words.size() > 2 ? " carrying " + words[3] : ""));
      add("expect no reply " + port);
    }
  }

  std::string faultNamed(const std::string& part, ir::EventRole role, std::size_t argument) const {
    for (const ir::Rule& rule : model_.rules) {
      if (std::string name = scenario::eventText(model_, rule, role, argument); contains(name, part)) {
        return name;
      }
    }
    return "";
  }

  const BetsyCase& case_;
  ir::Model model_;
  scenario::Ports ports_;
  std::string text_;
  int callsSeen_ = 0;
};

/// The built-in properties that the case's expected result violates.
std::set<std::string> violatedBy(const BetsyCase& each) {
  static const std::map<std::string, std::string> byFault = {{"missingReply", "no-missing-reply"},
                                                             {"conflictingReceive", "no-conflicting-receive"},
                                                             {"ambiguousReceive", "no-conflicting-receive"},
                                                             {"conflictingRequest", "no-conflicting-receive"},
                                                             {"uninitializedVariable", "no-uninitialized-read"},
                                                             {"selectionFailure", "no-selection-failure"}};
  std::set<std::string> properties;
  for (const auto& [fault, property] : byFault) {
    if (each.has("-> fault " + fault)) {
      properties.insert(property);
    }
  }
  const bool leavesByFault = each.has("-> fault") && !contains(ScenarioWriter(each).run(), "startProcessSync fault");
  if (leavesByFault || (each.has("-> exit") && contains(each.file, "ExitOnStandardFault"))) {
    properties.insert("no-unhandled-fault");
  }
  if (leavesByFault || each.has("-> exit")) {
    properties.insert("no-missing-reply");
  }
  return properties;
}

TEST_SUITE("corpus" * doctest::skip(!hasShared())) {

  TEST_CASE("each case gives betsy's result, or falls short as it is listed") {
    const std::vector<BetsyCase> cases = allCases();
    int passed = 0;
    for (const BetsyCase& each : cases) {
      const Scratch scratch;
      const std::string text = ScenarioWriter(each).run();
      const Output output = runLowerc({"run", each.path(), scratch.write("case.scenario", text), "--bound",
                                       "instances=" + std::to_string(instancesOf(each).size()), "--bound", "branches=4",
                                       needsUndeclaredFault(each) ? "--partners=unreliable" : "--partners=reliable"});
      INFO(each.file, "\n", text, output.out, output.err);
      if (const auto listed = shortfalls().find(each.file); listed != shortfalls().end()) {
        CHECK(output.status == listed->second.status);
        CHECK(contains(output.out.substr(output.out.rfind("\nThe run") + 1), listed->second.says));
      } else {
        CHECK(output.status == 0);
      }
      passed += output.status == 0 ? 1 : 0;
    }
    CHECK(cases.size() == 263);
    CHECK(passed >= 245);
  }

  TEST_CASE("no built-in property holds that a case shows violated") {
    int compared = 0;
    for (const BetsyCase& each : allCases()) {
      for (const std::string& property : violatedBy(each)) {
        const Checked checked({"check", each.path(), "--property", property,
                               needsUndeclaredFault(each) ? "--partners=unreliable" : "--partners=reliable"});
        INFO(each.file, " ", property, "\n", checked.text());
        CHECK((checked.status() == mismatch || checked.status() == undecided));
        ++compared;
      }
    }
    CHECK(compared >= 90);
  }

} // TEST_SUITE

} // namespace
} // namespace lowerc::test
