#include "tests/support/runs.h"

#include "ir/core/diagnostics.h"
#include "ir/semantics/interpreter.h"
#include "tests/support/program.h"

namespace lowerc::test {
namespace {

std::string wordOf(const ir::Outcome& outcome) {
  std::string word;
  for (const ir::Occurrence& event : outcome.events) {
    const auto& [name, arguments] = std::tie(event.name, event.arguments);
    const std::string subject = arguments.empty() || !arguments[0].isString() ? "" : arguments[0].string();
    if (name == "empty" && subject.substr(0, subject.find('#')).size() == 1) {
      word += subject.front();
    } else if (name == "unhandled") {
      word += "!" + subject;
    }
  }
  return word;
}

bool hasExited(const ir::Model& model, const ir::State& state) {
  const ir::Instance& process = state.objects.at(0);
  return model.classes[process.owner].locations[process.location].name == "exited";
}

} // namespace

std::set<std::string> waysOf(const std::string& process, const std::string& option) {
  const Scratch scratch;
  std::vector<std::string> arguments = {"--emit=ir", scratch.write("p.bpel", process), option};
  arguments.resize(option.empty() ? 2 : 3);
  const Output output = runLowerc(arguments);
  INFO(output.err);
  REQUIRE(output.status == 0);
  const ir::Model model = parseLir(output.out);
  const ir::Interpreter interpreter(model);
  std::set<std::string> ways;
  std::map<ir::State, std::vector<ir::Outcome>> successors;
  std::set<std::pair<const ir::State*, std::string>> seen;
  std::vector<std::pair<const ir::State*, std::string>> pending;
  const auto reach = [&](const ir::State& state, const std::string& word) {
    const auto [entry, isNew] = successors.try_emplace(state);
    if (isNew) {
      entry->second = interpreter.successors(state);
    }
    if (seen.emplace(&entry->first, word).second) {
      pending.emplace_back(&entry->first, word);
    }
  };
  reach(interpreter.initialStates().front(), "");
  while (!pending.empty()) {
    const auto [state, word] = pending.back();
    pending.pop_back();
    const std::vector<ir::Outcome>& outcomes = successors.at(*state);
    if (outcomes.empty()) {
      ways.insert(word + (!interpreter.isFinal(*state) ? "!stuck" : hasExited(model, *state) ? "!exit" : ""));
    }
    for (const ir::Outcome& outcome : outcomes) {
      if (!model.rules[outcome.step.rule].marksBound()) {
        reach(outcome.state, word + wordOf(outcome));
      } else {
        ways.insert(word + "!bound");
      }
    }
  }
  return ways;
}

std::string closedProcess(const std::string& activities) {
  return R"(<process name="closed" targetNamespace="urn:p" xmlns:t="urn:p" suppressJoinFailure="yes"
    xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable" xmlns:xsd="http://www.w3.org/2001/XMLSchema"
    xmlns:bpel="http://docs.oasis-open.org/wsbpel/2.0/process/executable">
  <variables><variable name="n" type="xsd:int"/><variable name="m" type="xsd:int"/></variables>
  <sequence>)" +
         activities + "</sequence></process>";
}

std::string runsOf(const std::string& activities, const std::string& option) {
  const std::set<std::string> ways = waysOf(closedProcess(activities), option);
  return ir::join({ways.begin(), ways.end()}, " ");
}

std::string marks(const std::string& letters) {
  std::string activities;
  for (const char letter : letters) {
    activities += std::string("<empty name='") + letter + "'/>";
  }
  return letters.size() == 1 ? activities : element("sequence", activities);
}

std::string element(const std::string& tag, const std::string& content) {
  return "<" + tag + ">" + content + "</" + tag.substr(0, tag.find(' ')) + ">";
}

} // namespace lowerc::test
