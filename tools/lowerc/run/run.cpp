#include "tools/lowerc/run/run.h"

#include "backends/simulation/calendar.h"
#include "tools/lowerc/input/inputs.h"
#include "tools/lowerc/jobs/subject.h"
#include "tools/lowerc/run/player.h"

#include <llvm/ADT/STLExtras.h>

#include <filesystem>

namespace lowerc::driver {

using namespace ir;
using backends::Simulator;
using backends::Taint;
using backends::Undecided;
using scenario::Scenario;

namespace {

constexpr const char* defaultClock = "2000-01-01T00:00:00Z";
constexpr std::size_t scenarioSteps = 10'000;
constexpr std::size_t randomSteps = 1000;
constexpr int mostRepeats = 64;

/// Takes the one file of a kind out of the options' files.
std::optional<std::string> takeFile(Options& options, const std::string& kind, bool (*isOfKind)(const std::string&)) {
  std::optional<std::string> found;
  for (const std::string& path : std::exchange(options.files, {})) {
    if (!isOfKind(path)) {
      options.files.push_back(path);
    } else if (std::exchange(found, path)) {
      throw Error(code::badCommandLine, wholeFile(path), "a run has only one " + kind);
    }
  }
  return found;
}

bool isFolder(const std::string& path) {
  std::error_code problem;
  return std::filesystem::is_directory(path, problem);
}

/// A run that is steered takes property files for the data that they name, and properties for their traces.
void refuseChecks(const Options& options, bool isSteered, bool hasTraces) {
  if ((!options.properties.empty() && !hasTraces) || options.passes || options.level == 2 || options.printAfterAll) {
    throw Error(code::badCommandLine, {}, "'lowerc run' checks no properties and runs no passes");
  }
  if (const auto path = llvm::find_if(options.files, holdsProperties); path != options.files.end() && !isSteered) {
    throw Error(code::badCommandLine, wholeFile(*path), "'lowerc run' checks no properties; use 'lowerc check'");
  }
}

Number startOf(const std::optional<scenario::Name>& clock) {
  const scenario::Name written = clock.value_or(scenario::Name{defaultClock});
  const std::optional<Number> start = locatedAt(written.place, [&] { return backends::readMoment(written.text); });
  if (!start) {
    throw Error(code::syntax, written.place, "this is no date and time; write it like " + inQuotes(defaultClock));
  }
  return *start;
}

Result resultFor(std::string name) {
  return {.property = std::move(name), .verdict = Verdict::Holds, .engine = "run"};
}

void leaveUndecided(Result& result, const Taint& taint) {
  if (taint && result.verdict == Verdict::Holds) {
    result.verdict = taint->isBound ? Verdict::Bounded : Verdict::Unknown;
    result.reason = taint->text + (taint->place ? " (" + taint->place.str() + ")" : "");
  }
}

/// Does `work`, and puts into `result` what stops it. Returns whether the run can go on.
bool attempt(Result& result, const std::function<Taint()>& work, Report& report) {
  try {
    leaveUndecided(result, work());
    return true;
  } catch (const Mismatch& mismatch) {
    result.verdict = Verdict::Violated;
    result.reason = mismatch.what();
    report.diagnostics.push_back(mismatch.diagnostic());
  } catch (const Undecided& undecided) {
    leaveUndecided(result, undecided.taint());
  } catch (const Error& error) {
    if (error.diagnostic().code != code::limit) {
      throw;
    }
    leaveUndecided(result, backends::taintedBy(error.what(), error.diagnostic().place));
  }
  return false;
}

/// A mismatch outweighs what is undecided, and the first of either stands.
void fold(const Result& part, Result& whole) {
  if (part.verdict == Verdict::Violated || whole.verdict == Verdict::Holds) {
    whole.verdict = part.verdict;
    whole.reason = part.reason;
  }
}

Report runAtRandom(const Options& options, Warnings& warnings) {
  const Loaded loaded = loadInputs(options, warnings);
  const Model& model = loaded.model;
  const std::uint64_t seed = options.seed.value_or(0);
  Simulator simulator(model, {seed, options.steps.value_or(randomSteps), options.resources, startOf({})});
  options.resources.showActivity("running");
  Report report{.subjects = {{"", subjectOf(model, options, warnings)}}};
  Result run = resultFor("run");
  recordTrace(simulator, run.trace.emplace());
  const auto work = [&] {
    simulator.runAtRandom();
    run.trace->controlLocations = controlLocationsIn(model, simulator.state());
    report.notes.emplace_back(simulator.hasEnded() ? "The run has ended." : "The run is stuck before its end.");
    return nullptr;
  };
  attempt(run, work, report);
  report.notes.push_back("Its seed is " + std::to_string(seed) + ".");
  report.results.push_back(std::move(run));
  renderMessages(loaded, report.results, warnings);
  return report;
}

bool hasEchoes(const Scenario& scenario) {
  const auto echoes = [](const scenario::Message& message) {
    return llvm::any_of(message.data,
                        [](const scenario::Datum& each) { return each.kind == scenario::Datum::Kind::Echoed; });
  };
  return llvm::any_of(scenario.statements, [&](const scenario::Statement& each) { return echoes(each.message); }) ||
         llvm::any_of(scenario.standingAnswers,
                      [&](const scenario::StandingAnswer& each) { return echoes(each.answer); });
}

/// Lowers more than once: only a model can tell the source names of the scenario's data.
Model loadModelFor(const Scenario& scenario, const Options& options, Warnings& warnings) {
  Warnings repeated;
  const Model plain = loadModel(options, repeated);
  const scenario::Ports ports(plain);
  const auto asksFaultData = [](const scenario::Statement& each) { return each.faultData || each.carriesNothing; };
  frontends::Request request{.namedData = ports.dataNamedBy(scenario),
                             .highestPosition = std::min(ports.highestPositionNamedBy(scenario), mostRepeats),
                             .showsFaultData = llvm::any_of(scenario.statements, asksFaultData)};
  if (hasEchoes(scenario)) {
    // Only now do the pieces that are repeated have fields, which tell whether they keep a spelling.
    const Model named = loadModel(options, repeated, request);
    request.namedData = scenario::Ports(named).dataNamedBy(scenario);
  }
  return loadModel(options, warnings, request);
}

Report runScenario(const Scenario& scenario, const Options& options, Warnings& warnings) {
  if (scenario.statements.empty()) {
    warnings.add(code::emptyFile, scenario.place, "the scenario sends and expects nothing");
  }
  const Model model = loadModelFor(scenario, options, warnings);
  const scenario::Ports ports(model);
  ports.requireData(scenario);
  Simulator simulator(
      model, {options.seed, options.steps.value_or(scenarioSteps), options.resources, startOf(scenario.clock)});
  options.resources.showActivity("running");
  Report report{.subjects = {{"", subjectOf(model, options, warnings)}}};
  Result run = resultFor("run");
  recordTrace(simulator, run.trace.emplace());
  Player player(scenario, ports, simulator);
  bool goesOn = true;
  for (const scenario::Statement& statement : scenario.statements) {
    Result result = resultFor(statement.text);
    if (goesOn) {
      goesOn = attempt(result, [&] { return player.play(statement); }, report);
      fold(result, run);
    } else {
      leaveUndecided(result, backends::taintedBy("the run does not get this far", {}));
    }
    if (statement.isExpectation()) {
      report.results.push_back(std::move(result));
    }
  }
  if (goesOn) {
    Result end = resultFor("");
    const auto finish = [&] {
      player.finish();
      return nullptr;
    };
    attempt(end, finish, report);
    fold(end, run);
  }
  if (run.verdict == Verdict::Holds) {
    report.notes.emplace_back("The run keeps to the scenario.");
  }
  report.results.insert(report.results.begin(), std::move(run));
  return report;
}

} // namespace

Report simulate(const Options& options, const Console& console, Warnings& warnings) {
  Options ofModel = options;
  const auto scenario =
      takeFile(ofModel, "scenario", [](const std::string& path) { return extensionOf(path) == ".scenario"; });
  const auto saved =
      takeFile(ofModel, "report to replay", [](const std::string& path) { return extensionOf(path) == ".json"; });
  const auto recording = takeFile(ofModel, "folder of messages", isFolder);
  const bool isSteered = saved || options.isInteractive;
  refuseChecks(ofModel, isSteered, saved.has_value());
  if (scenario && recording) {
    throw Error(code::badCommandLine, wholeFile(*recording), "a run follows a scenario or a recording, not both");
  }
  if (isSteered && (scenario || recording)) {
    throw Error(code::badCommandLine, wholeFile(scenario.value_or(recording.value_or(""))),
                "this leaves no steps to a saved trace or to --interactive");
  }
  return options.isInteractive ? runByHand(saved, ofModel, console, warnings)
         : saved               ? replayReport(*saved, ofModel, warnings)
         : scenario
             ? runScenario(scenario::readScenario(decodeSource(*scenario, readBytes(*scenario))), ofModel, warnings)
         : recording ? checkRecording(*recording, ofModel, warnings)
                     : runAtRandom(ofModel, warnings);
}

} // namespace lowerc::driver
