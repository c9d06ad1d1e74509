#include "tests/differential/trials.h"

#include "backends/registry.h"
#include "ir/core/diagnostics.h"
#include "ir/text/lir.h"
#include "passes/common/select.h"
#include "passes/registry.h"
#include "tests/differential/spin.h"

#include <llvm/ADT/STLExtras.h>

#include <random>

namespace lowerc::test {

using namespace ir;

namespace {

using Passes = std::vector<passes::Pass>;

constexpr const char* timeLimit = "--time-limit=0.5";

/// Nothing if a pass does not take the model. One that breaks it is left for the trial to find.
std::optional<Model> after(const Model& model, const Passes& list) {
  try {
    return passes::runPasses(model, list).model;
  } catch (const Error& error) {
    return error.diagnostic().code == code::internal ? std::optional(Model()) : std::nullopt;
  }
}

Passes thoseThatChange(const Model& model) {
  const std::string before = print(model);
  Passes busy;
  llvm::copy_if(passes::registry(), std::back_inserter(busy), [&](const passes::Pass& pass) {
    const std::optional<Model> changed = after(model, {pass});
    return changed && print(*changed) != before;
  });
  return busy;
}

/// Adds a trial of the passes, followed by those that the engines then need.
void addPassTrial(const Model& selected, Passes list, std::vector<Trial>& trials) {
  const std::optional<Model> changed = after(selected, list);
  const Passes needed = changed ? passes::pipelineFor(*changed, {ir::finiteFeatures}, false) : Passes();
  if (!changed || !after(*changed, needed)) {
    return;
  }
  llvm::append_range(list, needed);
  trials.push_back({"check", "--passes=" + join(namesOf(list), ","), "--property", selected.queries.front().name});
}

/// Leaves out the steps of a rule, and says so.
void turnIntoBound(Rule& rule) {
  Expr guard = rule.guard;
  for (const Move& move : rule.moves) {
    guard = guard && (move.from == none ? Expr() : Expr::at(move.object, move.from));
  }
  rule = {.name = rule.name, .parameters = rule.parameters, .guard = guard, .bound = {"a rule is left out"}};
}

/// Holds one trial's answers against what is expected.
class Review {
public:
  Review(const Trial& trial, const Subject& subject) : trial_(trial), subject_(subject) {}

  Findings run() try {
    if (trial_.front() == "concrete") {
      searchConcretely();
    } else if (trial_.front() == "cut") {
      cut();
    } else if (trial_.front() == "widen") {
      widen();
    } else if (trial_.front() == "reread") {
      reread();
    } else if (trial_.front() == "spin") {
      askSpin();
    } else {
      check();
    }
    return findings_;
  } catch (const Error& error) {
    complain(error.diagnostic().code == code::limit ? "" : std::string("exception: ") + error.what());
    return findings_;
  }

private:
  bool has(const std::string& word) const { return llvm::is_contained(trial_, word); }

  void complain(const std::string& complaint) {
    if (findings_.complaint.empty()) {
      findings_.complaint = complaint;
    }
  }

  void noteVerdict(const std::string& query, const std::string& verdict) {
    findings_.verdicts[query] = verdict;
    const std::map<std::string, std::string>& wrong = subject_.expectation(query).wrong;
    if (const auto why = wrong.find(verdict); why != wrong.end()) {
      complain("wrong verdict: " + query + " " + verdict + ", but " + why->second);
    }
  }

  void searchConcretely() {
    if (llvm::any_of(subject_.model().rules, [](const Rule& rule) { return rule.marksBound(); })) {
      return; // What a bound means for an answer is the driver's to say.
    }
    Warnings warnings;
    const backends::Solution report = backends::solve(backends::concreteEngine(), subject_.model(), {}, warnings);
    for (Id id = 0; id < countOf(report.answers); ++id) {
      if (const backends::Answer& answer = report.answers[id]; !answer.isStopped()) {
        noteVerdict(subject_.model().queries[id].name,
                    answer.resolution == backends::Resolution::Proved ? "holds" : "violated");
      }
    }
  }

  void cut() {
    Model model = subject_.model();
    const Id rule = findNamed(model.rules, trial_.at(1));
    if (rule == none || subject_.hasMarkedRules()) {
      return;
    }
    turnIntoBound(model.rules[rule]);
    Trial options(trial_.begin() + 2, trial_.end());
    llvm::append_range(options, Trial{"--threads=1", timeLimit});
    reviewVerdicts(checkLir(plainText(model), options));
  }

  void widen() {
    constexpr int inputs = 10;
    Model model = subject_.model();
    Rule& rule = model.rules.emplace_back(Rule{.name = "wide input", .guard = Expr::boolean(false)});
    for (int index = 0; index < inputs; ++index) {
      rule.parameters.push_back({"input" + std::to_string(index), Sort::boolean()});
    }
    Trial options(trial_.begin() + 1, trial_.end());
    llvm::append_range(options, Trial{"--threads=1", timeLimit});
    const Checked checked = checkLir(plainText(model), options);
    reviewVerdicts(checked);
    reviewCount(checked["stats.states"]);
  }

  void reread() {
    Trial arguments = trial_;
    arguments.front() = "--emit=ir";
    arguments.push_back(subject_.path());
    const Output emitted = runLowerc(arguments);
    if (emitted.status != 0) {
      complain(contains(emitted.err, code::internal) ? "internal error: " + emitted.err : "");
      return;
    }
    reviewVerdicts(checkLir(emitted.out, {"--threads=1", timeLimit}));
  }

  /// Returns the queries that have a result.
  std::vector<std::string> reviewVerdicts(const Checked& checked) {
    if (contains(checked.text(), code::internal)) {
      complain("internal error: " + checked.text());
    } else if (checked.status() == 2 && !contains(checked.codes(), code::unknownName)) {
      complain("refusal: " + checked.text());
    }
    std::vector<std::string> queries;
    for (int index = 0; index < std::stoi(checked["results"]); ++index) {
      const std::string& query = queries.emplace_back(checked["results." + std::to_string(index) + ".property"]);
      noteVerdict(query, checked.verdict(query));
    }
    return queries;
  }

  void askSpin() {
    Trial arguments = trial_;
    arguments.front() = "--emit=promela";
    arguments.push_back(subject_.path());
    const Output emitted = runLowerc(arguments);
    if (emitted.status != 0) {
      complain(subject_.states() || contains(emitted.err, code::internal) ? "refusal: " + emitted.err : "");
      return;
    }
    const bool isCounting = has("-O0") && subject_.states() && subject_.model().monitors.empty() &&
                            !contains(emitted.out, "bool v_started;") && !contains(emitted.out, "bool v_blocked;");
    const Spin spin(emitted.out, isCounting);
    complain(spin.failure());
    if (!spin.failure().empty()) {
      return;
    }
    const bool reachesBound = spin.reachesBound();
    if (!spin.approximates()) {
      for (const std::string& property : spin.properties()) {
        if (const Spin::Opinion opinion = spin.opinionOf(property); opinion.isByRuns || !reachesBound) {
          noteVerdict(property, opinion.verdict);
        }
      }
    }
    if (const std::optional<std::size_t> states = isCounting ? spin.states() : std::nullopt) {
      reviewCount(std::to_string(*states));
    }
  }

  void reviewCount(const std::string& counted) {
    const std::optional<std::size_t> states = subject_.states();
    if (has("-O0") && states && !counted.empty() && counted != std::to_string(*states)) {
      complain("wrong count: " + counted + " states, but the interpreter has " + std::to_string(*states));
    }
  }

  void check() {
    Trial arguments = trial_;
    llvm::append_range(arguments, Trial{subject_.path(), timeLimit, has("-O0") ? "--threads=2" : "--threads=1"});
    const Checked checked(arguments);
    const std::vector<std::string> queries = reviewVerdicts(checked);
    for (const std::string& query : queries) {
      reviewDoubt(query, checked);
      reviewEvidence(query, checked);
    }
    reviewCount(checked["stats.states"]);
    const bool wasInTime = !contains(checked.text(), "time limit");
    if (wasInTime && !queries.empty() && contains(checked.codes(), code::noInitialState) == subject_.hasStart()) {
      complain(subject_.hasStart() ? "wrong warning: there is an initial state"
                                   : "no warning: there is no initial state");
    }
  }

  void reviewDoubt(const std::string& query, const Checked& checked) {
    const std::string verdict = checked.verdict(query);
    const std::string reason = checked.of(query, "reason");
    if (verdict == "holds" || verdict == "violated") {
      return;
    }
    const auto isGiven = [&](const char* words) { return contains(reason, words); };
    const bool isRefused = llvm::any_of(std::array{" take", "decides only", "time limit"}, isGiven);
    const bool isIncomplete = has("--engine=cover") || has("--engine=smt");
    const bool seesLessThanStates = has("--engine=flavers") || has("--engine=bpa");
    const bool mustDecide =
        subject_.expectation(query).isDecidable && !isIncomplete && !(seesLessThanStates && subject_.hasMarkedRules());
    if ((mustDecide && !isRefused) || isGiven("could not be replayed")) {
      complain("no verdict: " + query + " is " + verdict + ": " + reason);
    }
  }

  void reviewEvidence(const std::string& query, const Checked& checked) {
    const Expectation& expected = subject_.expectation(query);
    const std::string length = checked.of(query, "trace");
    if (has("-O0") && expected.shortest && !length.empty() && length != std::to_string(*expected.shortest)) {
      complain("long trace: " + query + " has " + length + " steps, where " + std::to_string(*expected.shortest) +
               " would do");
    }
    if (!expected.offendingLines || checked.of(query, "may_have_more") != "false") {
      return;
    }
    std::set<int> lines;
    for (int index = 0; index < std::stoi(checked.of(query, "findings")); ++index) {
      const std::string finding = "findings." + std::to_string(index);
      if (!checked.of(query, finding + ".event").empty()) {
        lines.insert(std::stoi(checked.of(query, finding + ".line")));
      }
    }
    if (lines != *expected.offendingLines) {
      complain("wrong findings: " + query + " lists " + std::to_string(lines.size()) + " rules, and the interpreter " +
               std::to_string(expected.offendingLines->size()));
    }
  }

  const Trial& trial_;
  const Subject& subject_;
  Findings findings_;
};

} // namespace

std::set<std::string> busyPasses(const Model& model) {
  std::set<std::string> names;
  for (Id query = 0; query < countOf(model.queries); ++query) {
    const Model selected = passes::selectQueries(model, {query});
    for (const Model& input :
         {selected, after(selected, passes::pipelineFor(selected, {ir::finiteFeatures}, false)).value_or(selected)}) {
      for (const passes::Pass& pass : thoseThatChange(input)) {
        names.emplace(pass.name);
      }
    }
  }
  return names;
}

std::vector<Trial> passTrials(const Subject& subject, unsigned seed) {
  constexpr std::size_t longestMixture = 6;
  std::mt19937 random(seed);
  std::vector<Trial> trials;
  for (Id query = 0; query < countOf(subject.model().queries); ++query) {
    const Model selected = passes::selectQueries(subject.model(), {query});
    // Most passes are meant for what the needed ones leave.
    const Passes needed = random() % 2 == 0 ? passes::pipelineFor(selected, {ir::finiteFeatures}, false) : Passes();
    const Passes busy = thoseThatChange(after(selected, needed).value_or(selected));
    Passes mixture = needed;
    for (const passes::Pass& pass : busy) {
      Passes alone = needed;
      alone.push_back(pass);
      addPassTrial(selected, alone, trials);
      if (mixture.size() < longestMixture) {
        mixture.push_back(busy[random() % busy.size()]);
      }
    }
    if (busy.size() > 1) {
      addPassTrial(selected, mixture, trials);
    }
  }
  return trials;
}

std::vector<Trial> levelTrials(const Subject& subject, unsigned seed) {
  const Model& model = subject.model();
  std::vector<Trial> trials = {{"check", "-O0"}, {"check", "-O2"}};
  for (const Query& query : model.queries) {
    trials.push_back({"check", "-O2", "--property", query.name});
  }
  if (!subject.isStatic()) {
    // `auto` would start with the solvers, which are slow, and have trials of their own.
    for (Trial& trial : trials) {
      llvm::append_range(trial,
                         Trial{seed % 2 == 0 ? "--engine=explicit" : "--engine=symbolic", "--bound", "instances=3"});
    }
  }
  if (!model.queries.empty()) {
    trials.push_back({"reread", "-O2", "--property", model.queries[seed % model.queries.size()].name});
  }
  return trials;
}

std::vector<Trial> boundTrials(const Subject& subject, unsigned seed) {
  const Model& model = subject.model();
  const std::string level = seed / 2 % 2 == 0 ? "-O0" : "-O2";
  std::vector<Trial> trials;
  for (const std::string engine : {"--engine=explicit", "--engine=symbolic"}) {
    if (!model.rules.empty()) {
      trials.push_back({"cut", model.rules[(seed + trials.size()) % model.rules.size()].name, engine, level});
    }
    if (!subject.isStatic()) {
      trials.push_back({"check", engine, level, "--bound", "instances=1", "--bound", "depth=1"});
    }
  }
  if (!model.rules.empty()) {
    constexpr std::array others = {"--engine=auto", "--engine=flavers", "--engine=bpa"};
    trials.push_back({"cut", model.rules[seed / 3 % model.rules.size()].name, others[seed % others.size()]});
  }
  return trials;
}

std::vector<Trial> engineTrials(const Subject& /*subject*/, unsigned seed) {
  return {{"check", "--engine=explicit", "-O0"},
          {"check", "--engine=symbolic", seed / 2 % 3 == 0 ? "-O2" : "-O0"},
          {"widen", "--engine=symbolic", "-O0"},
          {"check", "--engine=flavers"},
          {"check", "--engine=bpa"},
          {"check", "--engine=cover", "--bound", "path=4"},
          {"concrete"}};
}

std::vector<Trial> solverTrials(const Subject& subject, unsigned /*seed*/) {
  std::vector<Trial> trials = {{"check", "--engine=smt", "--bound", "history=4"}};
  if (!subject.isStatic()) {
    trials.push_back({"check", "--engine=auto", "--bound", "path=4", "--bound", "history=4"});
  }
  return trials;
}

std::vector<Trial> spinTrials(const Subject& /*subject*/, unsigned seed) {
  return {{"spin", seed / 2 % 3 == 0 ? "-O2" : "-O0"}};
}

Findings carryOut(const Trial& trial, const Subject& subject) {
  return Review(trial, subject).run();
}

} // namespace lowerc::test
