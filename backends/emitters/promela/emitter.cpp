// The whole model is one process with one loop, whose options are the transitions: a step of the IR may move several
// objects at once, which processes of their own could not do in one step. Each property is a never claim, so that one
// compiled verifier answers them all.
#include "backends/emitters/common/limitations.h"
#include "backends/emitters/promela/claims.h"
#include "backends/emitters/promela/start.h"
#include "backends/emitters/promela/steps.h"
#include "backends/registry.h"
#include "ir/core/expr_printer.h"
#include "ir/core/spelling.h"
#include "ir/logic/observation.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace lowerc::backends {

using namespace ir;

namespace promela {
namespace {

/// SPIN numbers its processes and claims with one byte.
constexpr std::size_t mostClaims = 250;

FlatModel flattenWithMonitors(const Model& model) {
  FlatModel flat = flattenRules(model, Opening::Wide);
  for (const Query& query : model.queries) {
    if (query.monitor() != none && !flat.monitors.contains(query.monitor())) {
      flat.monitors[query.monitor()] = attachMonitor(flat, model.monitors[query.monitor()]);
    }
  }
  attachAssumptions(flat);
  return flat;
}

const char* wordsFor(Claim::Reading reading) {
  switch (reading) {
  case Claim::Reading::ErrorRefutes:
    return "must find no error";
  case Claim::Reading::ErrorProves:
    return "must find an error, which is the run that is asked for";
  case Claim::Reading::CoverageProves:
    return "must list only \"-end-\" as unreached in this claim";
  default:
    return "if it finds no error, no run is fair, and the property holds anyway";
  }
}

/// Queries that were taken from the model, and why.
using Omissions = std::vector<std::pair<Query, std::string>>;

class Emitter {
public:
  Emitter(const Model& model, Warnings& warnings)
      : model_(model), warnings_(warnings), flat_(flattenWithMonitors(model)), spell_(flat_), start_(flat_, spell_),
        isExcluded_(define("excluded", flat_.excluded, "The run has broken an assumption, and no longer counts.")),
        steps_(flat_, isExcluded_, spell_), state_(situation()), claims_(flat_, state_, spell_) {}

  std::string run(const Omissions& omissions, bool isExact) {
    const std::string system = process();
    for (const Query& query : model_.queries) {
      property(query);
    }
    for (const auto& [query, why] : omissions) {
      omit(query, why);
    }
    if (!isExact) {
      noteBounds();
      noteApproximations();
    }
    Text declarations;
    spell_.declare(start_.fixedValues(), declarations);
    return header() + "\n" + declarations.str() + macros_.str() + "\n" + system + claimsText_.str();
  }

private:
  /// Gives the condition a name, unless it is constant.
  Expr define(const std::string& name, const Expr& condition, const std::string& meaning) {
    if (condition.isConstant()) {
      return condition;
    }
    macros_.append("\n");
    macros_.comment(0, meaning);
    macros_.macro(name, spell_(condition));
    return word(name);
  }

  Situation situation() {
    Situation state{.counts = start_.isOver() && !isExcluded_,
                    .hasStarted = start_.isOver(),
                    .isExcluded = isExcluded_,
                    .isBlocked = steps_.isBlocked(),
                    .hasOneStart = start_.isUnique()};
    state.hasEnded = define("ended", flat_.final, "Every object is at a final location.");
    state.isAtBound =
        define("at_bound", flat_.isAtBound(), "The source could take a step here that this model leaves out.");
    state.moves = define("moves", word("enabled(0)") && !word("timeout"), "The model has a step.");
    return state;
  }

  std::string process() {
    Text text;
    text.line(0, "active proctype system() {");
    start_.write(text);
    text.line(0, "end:");
    text.line(1, "do");
    steps_.write(text);
    const Expr isDeadlock = allOf({word("timeout"), !state_.hasEnded, !state_.isAtBound, !isExcluded_});
    // Unless they are asked about, the passes need not have kept deadlocks.
    const auto asksForIt = [](const Query& query) { return std::holds_alternative<DeadlockFreedom>(query.claim); };
    if (llvm::any_of(model_.queries, asksForIt) && !isDeadlock.isFalse() && state_.isBlocked.isFalse()) {
      text.line(0, "#ifndef COUNTING");
      text.comment(1, "A deadlock leaves the loop, for an invalid end state.");
      text.line(1, ":: " + spell_(isDeadlock) + " -> break");
      text.line(0, "#endif");
    }
    text.line(1, "od;");
    text.line(1, "false;");
    start_.writeDeadEnd(text);
    return text.str() + "}\n";
  }

  void guide(const std::string& line) { guide_ += line.empty() ? " *\n" : " * " + harmless(line) + "\n"; }

  void add(const Claim& claim, const std::string& reading, const std::string& heading) {
    guide("  ./pan -a -m1000000 -N " + claim.name + "  # " + reading);
    claimsText_.append("\n");
    claimsText_.comment(0, heading);
    claimsText_.append("never " + claim.name + " {\n" + claim.body.str() + "}\n");
    ++claimCount_;
  }

  void omit(const Query& query, const std::string& why) {
    guide("property: " + visibleName(query.name));
    guide("  left out: " + why);
    warnings_.add(code::omittedProperty, query.origin.place,
                  "Promela cannot state " + inQuotes(query.name) + ": " + why);
  }

  void property(const Query& query) {
    const ExprPrinter print(model_, ExprPrinter::Names::Source);
    constexpr std::size_t longestShown = 300;
    const auto* fair = std::get_if<FairFormula>(&query.claim);
    const std::string formula = fair != nullptr ? print(*fair) : "";
    const std::string heading = query.name + (formula.empty() || formula.size() > longestShown ? "" : ": " + formula);
    try {
      const std::vector<Claim> claims = claims_.of(query);
      if (claimCount_ + claims.size() > mostClaims) {
        throw Error(code::limit, {}, "a file has room for " + std::to_string(mostClaims) + " claims; use --property");
      }
      guide("property: " + visibleName(query.name));
      for (const Claim& claim : claims) {
        add(claim, wordsFor(claim.reading), heading);
      }
    } catch (const Error& obstacle) {
      omit(query, obstacle.what());
    }
  }

  /// Says once for each place and reason how the Promela differs from the source.
  void noteDifference(const Rule& rule, const std::string& why, const std::string& how) {
    if (noted_.insert(rule.origin.place.str() + why).second) {
      guide("approximate: " + rule.origin.place.str() + ": " + why);
      warnings_.add(code::approximation, rule.origin.place, "the Promela " + how + " than the source: " + why);
    }
  }

  void noteBounds() {
    if (state_.isAtBound.isFalse()) {
      return;
    }
    guide("");
    for (const Id id : llvm::make_first_range(flat_.bounds)) {
      noteDifference(model_.rules[id], model_.rules[id].bound.reason, "has fewer runs");
    }
    add(claims_.watching("within bounds", state_.isAtBound, Claim::Reading::ErrorRefutes),
        "after an error here, only the runs that SPIN finds carry over", "No bound is reached.");
  }

  void noteApproximations() {
    const Expr mayApproximate = steps_.mayApproximate();
    if (mayApproximate.isFalse()) {
      return;
    }
    guide("");
    for (const Transition& transition : flat_.transitions) {
      if (const Rule& rule = model_.rules[transition.step.rule]; rule.isApproximate()) {
        noteDifference(rule, rule.approximation().reason, "allows more runs");
      }
    }
    add(claims_.watching("exact", mayApproximate, Claim::Reading::ErrorRefutes),
        "after an error here, only the states that SPIN rules out carry over", "No approximate rule can fire.");
  }

  std::string header() {
    constexpr std::size_t usualVector = 1024;
    const std::size_t bytes = spell_.bytesOfState();
    const std::string compile =
        "cc -O2 -DNOREDUCE " + (bytes < usualVector ? "" : "-DVECTORSZ=" + std::to_string(bytes + usualVector) + " ");
    const std::string properties = std::exchange(guide_, "");
    guide("The model " + model_.name + ", translated by lowerc for SPIN 6.");
    for (const std::string& note : model_.notes) {
      guide("Note: " + note);
    }
    guide("");
    guide("To count its states, with this file as model.pml:");
    guide("  spin -DCOUNTING -o2 -a model.pml && " + compile + "-DNOCLAIM -o pan pan.c && ./pan -m1000000");
    guide("To check its properties, first:");
    guide("  spin -a model.pml && " + compile + "-o pan pan.c");
    guide(R"(A property holds if each run under its name ends as it must; pan prints "errors: 0" or "errors: 1".)");
    guide(R"("errors: 0" proves nothing if pan also says "max search depth too small" or "Search not completed".)");
    guide("After an error, \"./pan -r -v -N CLAIM\" shows the run.");
    guide("");
    return "/*\n" + guide_ + properties + " */\n";
  }

  const Model& model_;
  Warnings& warnings_;
  FlatModel flat_;
  Vocabulary spell_;
  Text macros_;
  Start start_;
  Expr isExcluded_;
  Steps steps_;
  Situation state_;
  Claims claims_;
  /// The lines of the comment at the top.
  std::string guide_;
  Text claimsText_;
  std::size_t claimCount_ = 0;
  std::set<std::string> noted_;
};

} // namespace
} // namespace promela

std::string emitPromela(const Translation& task) {
  const Model& source = task.source;
  promela::Omissions omissions;
  std::vector<Id> queries = idsOf(source.queries);
  const auto leaveOut = [&](const std::function<std::string(Id)>& obstacleTo) {
    return std::erase_if(queries, [&](Id query) {
      const std::string why = obstacleTo(query);
      if (!why.empty()) {
        omissions.emplace_back(source.queries[query], why);
      }
      return !why.empty();
    });
  };
  // Before the passes, since knowledge would keep all data alive.
  const Aspects stated = {Aspect::Ends, Aspect::Fairness, Aspect::Paths, Aspect::Steps, Aspect::Branching};
  leaveOut([&](Id query) {
    return Observation(source, source.queries[query]).aspects().isWithin(stated)
               ? ""
               : "it speaks of knowledge or strategies";
  });
  LoweredModel lowered;
  try {
    lowered = task.lower(queries);
  } catch (const Error& failure) {
    // Some passes take the question of deadlocks only by itself.
    const auto ofDeadlocks = [&](Id query) {
      return std::holds_alternative<DeadlockFreedom>(source.queries[query].claim)
                 ? failure.diagnostic().message + "; use --property"
                 : "";
    };
    if (failure.diagnostic().code == code::internal || queries.size() < 2 || leaveOut(ofDeadlocks) == 0) {
      throw;
    }
    lowered = task.lower(queries);
  }
  leaveOut([&](Id query) { return lowered.refused.contains(query) ? lowered.refused.at(query).message : ""; });
  const Model& model = lowered.model;
  requireFinite(model, "Promela");
  return promela::Emitter(model, task.warnings).run(omissions, isSoonSeenToBeExact(model, task.settings.resources));
}

} // namespace lowerc::backends
