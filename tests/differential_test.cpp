// Every pass, level of optimisation and engine against the reference interpreter, on random models and on those to
// which earlier failures were shrunk.
#include "ir/diagnostics.h"
#include "ir/printer.h"
#include "passes/pass.h"
#include "tests/differential/shrinker.h"
#include "tests/differential/spin.h"
#include "tests/differential/trials.h"
#include "tests/support/random_model.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>

#include <chrono>
#include <climits>
#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace lowerc::test {
namespace {

using TrialsOf = std::function<std::vector<Trial>(const Subject&, unsigned)>;
using Examiner = std::function<Findings(const Trial&, const Subject&)>;

std::string setting(const char* name, const std::string& usual) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : usual;
}

/// The words before the colon, so that shrinking does not slip from one fault to another.
std::string kindOf(const std::string& complaint) {
  return complaint.substr(0, complaint.find(':'));
}

/// A small model on which the trial fails in the same way, under two lines that say how.
std::string shrunkFailure(const Subject& subject, const Trial& trial, const Examiner& examine) {
  const std::string kind = kindOf(examine(trial, subject).complaint);
  const auto complaintAbout = [&](const std::string& text) { return examine(trial, Subject(text)).complaint; };
  const std::string small =
      shrink(subject.text(), [&](const std::string& text) { return kindOf(complaintAbout(text)) == kind; });
  return "// " + ir::join(trial, " ") + "\n// " + ir::oneLine(complaintAbout(small)) + "\n" + small;
}

/// The trial on the first line of such a text; none if it starts otherwise.
std::vector<Trial> recordedTrials(const std::string& text) {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(llvm::StringRef(text).split('\n').first, words);
  const bool isTrial = words.size() > 1 && words[0] == "//" && llvm::is_contained(trialWords, words[1]);
  return isTrial ? std::vector<Trial>(1, Trial(words.begin() + 1, words.end())) : std::vector<Trial>();
}

std::string keptFile(const std::string& stem, unsigned seed) {
  const std::filesystem::path folder = setting("LOWERC_SHRUNK_DIR", std::filesystem::temp_directory_path());
  return folder / (stem + "-" + std::to_string(seed) + ".lir");
}

/// For each engine, or else for the trials together, the verdicts that it has given.
using Tally = std::map<std::string, std::set<std::string>>;

bool survives(unsigned seed, const TrialsOf& trialsOf, Tally& tally) {
  const std::string text = plainText(parseLir(randomModel(seed)));
  // A crash, or a trial that never returns, leaves this file behind.
  const std::string running = keptFile("running", seed);
  std::ofstream(running) << text;
  const auto tidyUp = llvm::make_scope_exit([&] { std::filesystem::remove(running); });
  const Subject subject(text);
  for (const Trial& trial : subject.isLarge() ? std::vector<Trial>() : trialsOf(subject, seed)) {
    std::ofstream(running) << "// " << ir::join(trial, " ") << "\n" << text;
    const Findings findings = carryOut(trial, subject);
    const bool namesEngine = trial.size() > 1 && trial[1].starts_with("--engine");
    tally[trial[namesEngine ? 1 : 0]].insert(findings.verdicts.begin(), findings.verdicts.end());
    if (!findings.complaint.empty()) {
      const std::string path = keptFile("shrunk", seed);
      const std::string small = shrunkFailure(subject, trial, carryOut);
      std::ofstream(path) << small;
      FAIL_CHECK("the model fails, and is shrunk to ", path, ", which belongs in tests/shrunk/\n", small);
      return false;
    }
  }
  return true;
}

void hunt(int usualRounds, const TrialsOf& trialsOf) {
  constexpr int mostFailures = 5;
  const unsigned first = std::stoul(setting("LOWERC_RANDOM_SEED", "0"));
  const std::chrono::seconds allowed(std::stoi(setting("LOWERC_RANDOM_SECONDS", "0")));
  const auto deadline = std::chrono::steady_clock::now() + allowed;
  const int rounds = randomRounds(allowed.count() > 0 ? INT_MAX : usualRounds);
  Tally tally;
  int failures = 0;
  for (unsigned seed = first; seed < first + rounds && failures < mostFailures; ++seed) {
    if (allowed.count() > 0 && std::chrono::steady_clock::now() > deadline) {
      MESSAGE("the time is up after ", seed - first, " models");
      break;
    }
    CAPTURE(seed);
    failures += survives(seed, trialsOf, tally) ? 0 : 1;
  }
  for (const auto& given : tally) {
    CAPTURE(given.first);
    CHECK((rounds < usualRounds || (given.second.contains("holds") && given.second.contains("violated"))));
  }
}

TEST_CASE("passes keep every verdict") {
  hunt(9, passTrials);
}

TEST_CASE("levels of optimisation give the same verdicts") {
  hunt(32, levelTrials);
}

TEST_CASE("engines agree with the interpreter") {
  hunt(10, engineTrials);
}

TEST_CASE("solvers agree with the interpreter") {
  hunt(4, solverTrials);
}

TEST_CASE("SPIN agrees with the interpreter" * doctest::skip(!hasSpin())) {
  hunt(3, spinTrials);
}

TEST_CASE("shrunk models pass the trial that they once failed, and the others") {
  int models = 0;
  for (const auto& entry : std::filesystem::directory_iterator(projectPath("tests/shrunk"))) {
    const Subject subject(ir::readBytes(entry.path()));
    std::vector<Trial> trials = recordedTrials(subject.text());
    for (const TrialsOf& trialsOf : std::vector<TrialsOf>{passTrials, levelTrials, engineTrials}) {
      llvm::append_range(trials, trialsOf(subject, 0));
    }
    std::erase_if(trials, [](const Trial& trial) { return trial.front() == "spin" && !hasSpin(); });
    for (const Trial& trial : trials) {
      INFO(entry.path().string(), ": ", ir::join(trial, " "));
      CHECK(carryOut(trial, subject).complaint == "");
    }
    ++models;
  }
  CHECK(models > 0);
}

TEST_CASE("random models print, read and print the same") {
  for (int seed = 0; seed < randomRounds(48); ++seed) {
    INFO(randomModel(seed));
    const std::string printed = ir::print(parseLir(randomModel(seed)));
    REQUIRE(ir::print(parseLir(printed)) == printed);
  }
}

TEST_CASE("random models give every pass something to do") {
  constexpr unsigned mostModels = 300;
  const std::vector<std::string> names = ir::namesOf(passes::allPasses());
  std::set<std::string> idle(names.begin(), names.end());
  for (unsigned seed = 0; seed < mostModels && !idle.empty(); ++seed) {
    llvm::for_each(busyPasses(parseLir(randomModel(seed))), [&](const std::string& name) { idle.erase(name); });
  }
  CHECK(ir::join({idle.begin(), idle.end()}, " ") == "");
}

/// A checker with a planted fault: it forgets the guards of rules that assign.
Findings examineWithFault(const Trial& trial, const Subject& subject) {
  ir::Model model = subject.model();
  for (ir::Rule& rule : model.rules) {
    rule.guard = rule.effects.empty() ? rule.guard : ir::Expr();
  }
  const Checked checked = checkLir(plainText(model), {trial.begin() + 1, trial.end()});
  for (const ir::Query& query : model.queries) {
    if (subject.expectation(query.name).wrong.contains(checked.verdict(query.name))) {
      return {"wrong verdict: " + query.name};
    }
  }
  return {};
}

TEST_CASE("a planted fault is found, and shrunk to a few lines") {
  const Trial trial = {"check", "-O0"};
  unsigned seed = 0;
  while (examineWithFault(trial, Subject(randomModel(Family::Threads, seed))).complaint.empty()) {
    REQUIRE(++seed < 100);
  }
  const Subject large(randomModel(Family::Threads, seed));
  const Subject small(shrunkFailure(large, trial, examineWithFault));
  INFO(small.text());
  CHECK(recordedTrials(small.text()) == std::vector<Trial>(1, trial));
  CHECK(!examineWithFault(trial, small).complaint.empty());
  CHECK(carryOut(trial, small).complaint == "");
  CHECK(small.model().queries.size() == 1);
  CHECK(small.model().rules.size() <= 3);
  CHECK(small.model().fields.size() <= 2);
  CHECK(small.text().size() * 3 < plainText(large.model()).size());
}

} // namespace
} // namespace lowerc::test
