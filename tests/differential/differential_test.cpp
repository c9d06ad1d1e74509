// Every pass, level of optimisation and engine against the reference interpreter, on random models and on those to
// which earlier failures were shrunk.
#include "ir/core/diagnostics.h"
#include "ir/text/lir.h"
#include "passes/registry.h"
#include "tests/differential/shrinker.h"
#include "tests/differential/spin.h"
#include "tests/differential/trials.h"
#include "tests/support/random_model.h"
#include "tests/support/random_questions.h"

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

/// What the trials have come to, so that a test which compares nothing fails.
class Tally {
public:
  void note(Family family, const Trial& trial, const Subject& subject, const Findings& findings) {
    const std::string name = familyNames.at(static_cast<int>(family));
    const auto engine = llvm::find_if(trial, [](const std::string& word) { return word.starts_with("--engine="); });
    const std::string way = engine != trial.end() && trial.front() == "check" ? *engine : trial.front();
    met_.insert(name + " meet " + way);
    ++trials_;
    for (const auto& [query, verdict] : findings.verdicts) {
      const std::string kind = query.substr(0, query.find_first_of("0123456789"));
      met_.insert(name + " meet " + kind);
      if (subject.expectation(query).wrong.empty() || (verdict != "holds" && verdict != "violated")) {
        continue;
      }
      met_.insert(way + " says " + verdict);
      ++verdicts_;
      if (subject.expectation(query).isInterpreted) {
        met_.insert(kind + " of " + name + " " + verdict);
      }
    }
  }

  std::string summary() const {
    return std::to_string(trials_) + " trials and " + std::to_string(verdicts_) + " verdicts compared";
  }

  /// What should have happened, and has not.
  std::string gaps() const {
    std::vector<std::string> wanted;
    for (const std::string way : {"--engine=explicit", "--engine=symbolic", "--engine=flavers", "--engine=bpa",
                                  "--engine=cover", "--engine=smt", "concrete", "check", "cut", "reread"}) {
      llvm::append_range(wanted, std::array{way + " says holds", way + " says violated"});
      for (const std::string family : familyNames) {
        wanted.push_back(family + " meet " + way);
      }
    }
    for (const std::string kind : queryKinds) {
      for (const std::string family : familyNames) {
        wanted.push_back(family + " meet " + kind);
      }
    }
    for (const std::string about :
         {"knows of calls", "knows of workers", "uniformly of calls", "uniformly of workers"}) {
      llvm::append_range(wanted, std::array{about + " holds", about + " violated"});
    }
    std::erase_if(wanted, [&](const std::string& each) { return met_.contains(each); });
    return ir::join(wanted, "; ");
  }

private:
  std::set<std::string> met_;
  std::size_t trials_ = 0;
  std::size_t verdicts_ = 0;
};

/// The solver and SPIN take long, so they get only some models. Their turns have no factor in common with those of
/// the families.
std::vector<Trial> allTrials(const Subject& subject, unsigned seed) {
  constexpr unsigned solversTurn = 5;
  constexpr unsigned spinsTurn = 31;
  std::vector<TrialsOf> kinds = {passTrials, levelTrials, boundTrials, engineTrials};
  if (seed % solversTurn == 0) {
    kinds.emplace_back(solverTrials);
  }
  if (seed % spinsTurn == 0 && hasSpin()) {
    kinds.emplace_back(spinTrials);
  }
  std::vector<Trial> trials;
  for (const TrialsOf& trialsOf : kinds) {
    llvm::append_range(trials, trialsOf(subject, seed));
  }
  return trials;
}

bool survives(unsigned seed, Tally& tally) {
  const std::string text = plainText(parseLir(randomModel(seed)));
  // A crash, or a trial that never returns, leaves this file behind.
  const std::string running = keptFile("running", seed);
  std::ofstream(running) << text;
  const auto tidyUp = llvm::make_scope_exit([&] { std::filesystem::remove(running); });
  const Subject subject(text);
  if (!subject.isLarge()) {
    for (const Trial& trial : allTrials(subject, seed)) {
      std::ofstream(running) << "// " << ir::join(trial, " ") << "\n" << text;
      const Findings findings = carryOut(trial, subject);
      tally.note(familyOf(seed), trial, subject, findings);
      if (!findings.complaint.empty()) {
        const std::string path = keptFile("shrunk", seed);
        const std::string small = shrunkFailure(subject, trial, carryOut);
        std::ofstream(path) << small;
        FAIL_CHECK("the model fails, and is shrunk to ", path, ", which belongs in tests/shrunk/\n", small);
        return false;
      }
    }
  }
  return true;
}

TEST_CASE("every way to check a random model agrees with the interpreter") {
  constexpr int usualRounds = 300;
  constexpr int mostFailures = 5;
  const unsigned first = std::stoul(setting("LOWERC_RANDOM_SEED", "0"));
  const std::chrono::seconds allowed(std::stoi(setting("LOWERC_RANDOM_SECONDS", "0")));
  const auto deadline = std::chrono::steady_clock::now() + allowed;
  const int rounds = randomRounds(allowed.count() > 0 ? INT_MAX : usualRounds);
  Tally tally;
  int failures = 0;
  int models = 0;
  while (models < rounds && failures < mostFailures &&
         (allowed.count() == 0 || std::chrono::steady_clock::now() < deadline)) {
    const unsigned seed = first + models++;
    CAPTURE(seed);
    failures += survives(seed, tally) ? 0 : 1;
  }
  MESSAGE(models, " models, ", tally.summary());
  if (models >= usualRounds) {
    CHECK(tally.gaps() == "");
  }
}

TEST_CASE("shrunk models pass the trial that they once failed, and the others") {
  int models = 0;
  for (const auto& entry : std::filesystem::directory_iterator(projectPath("tests/shrunk"))) {
    const Subject subject(ir::readBytes(entry.path()));
    std::vector<Trial> trials = recordedTrials(subject.text());
    for (const TrialsOf& trialsOf : std::vector<TrialsOf>{passTrials, levelTrials, boundTrials, engineTrials}) {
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
  const std::vector<std::string> names = ir::namesOf(passes::registry());
  std::set<std::string> idle(names.begin(), names.end());
  for (unsigned seed = 0; seed < mostModels && !idle.empty(); ++seed) {
    for (const std::string& name : busyPasses(parseLir(randomModel(seed)))) {
      idle.erase(name);
    }
  }
  CHECK(ir::join({idle.begin(), idle.end()}, " ") == "");
}

/// A checker with a planted fault: it forgets the guards of rules that assign.
Findings examineWithFault(const Trial& trial, const Subject& subject) {
  ir::Model model = subject.model();
  for (ir::Rule& rule : model.rules) {
    if (!rule.effects.empty()) {
      rule.guard = ir::Expr();
    }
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
