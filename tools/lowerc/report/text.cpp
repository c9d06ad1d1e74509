#include "tools/lowerc/report/text.h"

#include "ir/core/ranges.h"
#include "tools/lowerc/report/trace_text.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace lowerc::driver {

using namespace ir;

namespace {

using Finding = Result::Finding;

std::string where(const EventSite& eventSite) {
  return " at " + shortPlace(eventSite.place) + (eventSite.path.empty() ? "" : ", in " + oneLine(eventSite.path));
}

/// The place and whether it is accepted, as the end of a line.
std::string endOfLine(const Place& place, const Mark& mark) {
  return (place ? "  (" + shortPlace(place) + ")" : "") + (mark.acceptance ? "  " + acceptanceOf(mark) + "\n" : "\n");
}

std::string consequenceLines(const Causes& causes, const Mark& root, const std::string& heading) {
  std::string lines;
  for (const Consequence& each : causes.consequencesOf(root)) {
    lines += "    " + oneLine(each.result->property) + ": " +
             (each.isEscape ? "nothing handles it" : oneLine(each.what)) +
             endOfLine(each.isEscape ? Place() : each.place, root.acceptance ? Mark() : *each.mark);
  }
  return lines.empty() ? "" : heading + lines;
}

std::string unreachedLines(const Result& result, const Causes& causes) {
  const char* lead = result.verdict == Verdict::Violated  ? "  In no run: "
                     : result.verdict == Verdict::Bounded ? "  In no run within the bound: "
                                                          : "  In no run that is certainly real: ";
  std::string lines;
  for (const Result::Unreached& goal : result.unreached) {
    if (causes.isConsequence(goal.mark)) {
      continue;
    }
    lines += lead + oneLine(causes.inWords(goal)) + endOfLine(goal.place, goal.mark);
    for (const EventSite& cause : goal.causes) {
      lines += "    It lies behind " + shortPlace(cause.place) + ", where " + oneLine(cause.inWords()) + "\n";
    }
    lines += consequenceLines(causes, goal.mark, "  For the same reason:\n");
  }
  return lines;
}

std::string conflictLines(const Result& result) {
  if (!result.conflict) {
    return "";
  }
  const auto& [goal, constraints, isSmallest] = *result.conflict;
  const std::string lead = constraints.size() == 1 ? "  This rule alone excludes that " + oneLine(goal)
                                                   : "  These " + std::to_string(constraints.size()) +
                                                         " rules conflict, and exclude that " + oneLine(goal) +
                                                         (isSmallest ? "; no fewer do" : "; fewer may do");
  return lead + ":\n" + formatLocations(constraints);
}

/// How the flavers engine has come to a verdict that no run shows.
std::string dataflowLines(const Result& result) {
  if (!result.dataflow || result.verdict == Verdict::Unknown || result.trace) {
    return "";
  }
  const backends::Answer::Dataflow& dataflow = *result.dataflow;
  const std::string graph = dataflow.nodes == 0 ? ""
                                                : " on " + std::to_string(dataflow.nodes) + " nodes and " +
                                                      std::to_string(dataflow.edges) + " edges";
  std::string lines = oneLine(result.property) + ": by flavers" + graph +
                      (dataflow.constraints.empty() ? ", with no constraint.\n" : ", with constraints for:\n");
  for (const std::string& constraint : dataflow.constraints) {
    lines += "    " + oneLine(constraint) + "\n";
  }
  return lines;
}

std::string strategyLines(const std::string& opening, const std::vector<backends::Strategy>& strategies) {
  std::string lines;
  for (const backends::Strategy& strategy : strategies) {
    lines +=
        opening + " has this strategy for " + oneLine(strategy.formula) +
        (strategy.rows.empty() ? ": there is nothing to choose.\n" : "; an agent takes its first line that fits:\n");
    for (const backends::Strategy::Row& row : strategy.rows) {
      const std::vector<std::string> terms =
          mapToVector(row.when, [](const auto& term) { return term.first + " = " + term.second; });
      lines +=
          "    " + oneLine(row.agent + ": " + row.move + (terms.empty() ? "" : " if " + join(terms, " and "))) + "\n";
    }
    lines += strategy.isWhole ? "" : "    (there are too many further lines to list)\n";
  }
  return lines;
}

std::string unconfirmedLines(const Result& result) {
  std::string lines;
  std::string said = result.reason;
  for (const Result::Unconfirmed& unconfirmed : result.unconfirmed) {
    lines += "  Perhaps at " + shortPlace(unconfirmed.violation.place) + ": " +
             oneLine(unconfirmed.violation.inWords()) + "\n";
    if (!said.ends_with(unconfirmed.reason)) {
      lines += "    Not certain: " + oneLine(unconfirmed.reason) + "\n";
      said = unconfirmed.reason;
    }
  }
  return lines;
}

std::string reasonLine(const Result& result) {
  return (result.verdict == Verdict::Bounded ? "  no violation was found, but " : "  ") + oneLine(result.reason) + "\n";
}

std::string adviceLine(const Result& result) {
  return result.advice.empty() ? "" : "  Next: " + result.advice + ".\n";
}

std::string methodLines(const Result& result) {
  const bool hasMethod = !result.method.empty() && result.verdict == Verdict::Holds;
  return dataflowLines(result) + (hasMethod ? oneLine(result.property) + ": by " + oneLine(result.method) + ".\n" : "");
}

std::string attemptLines(const Result& result) {
  std::string lines;
  int number = 0;
  bool isFirstTurn = true;
  for (const Result::Attempt& each : result.attempts) {
    if (isFirstTurn) {
      lines += "  " + std::to_string(++number) + ". " + each.purpose + "\n";
      lines += each.passes.empty() ? "" : "     passes: " + join(each.passes, ", ") + "\n";
    }
    const bool isStopped = each.resolution == backends::Resolution::Stopped;
    lines += "     " + each.engine + ": " + wordFor(each.resolution);
    lines += isStopped ? std::string(" (") + wordFor(each.stop.cause) + "): " + oneLine(each.stop.reason) + "\n" : "\n";
    if (each.verdict && (!isStopped || each.verdict != Verdict::Unknown)) {
      lines += std::string("     verdict: ") + wordFor(*each.verdict) +
               (isStopped || each.reason.empty() ? "" : ": " + oneLine(each.reason)) + "\n";
    }
    isFirstTurn = each.verdict.has_value();
  }
  return lines.empty() ? "" : "\nWhat was tried for " + oneLine(result.property) + ":\n" + lines;
}

/// How much of what is wrong with it does not count, in a word or two.
std::string acceptedShare(const Result& result) {
  const auto isAccepted = [](const auto& site) { return site.mark.acceptance.has_value(); };
  const auto sites = llvm::count_if(result.findings, isAccepted) + llvm::count_if(result.unreached, isAccepted);
  const bool isWhole = result.mark.acceptance && llvm::all_of(result.findings, isAccepted);
  return isWhole ? "accepted" : sites > 0 ? std::to_string(sites) + " accepted" : "";
}

class ResultWriter {
public:
  ResultWriter(const std::vector<Result>& results, const Palette& palette)
      : results_(results), palette_(palette), causes_(results) {}

  std::string summary(const Result& result) const {
    constexpr std::size_t verdictWidth = 10;
    const std::string verdict = wordFor(result.verdict);
    const bool hasFindings = !result.findings.empty();
    std::vector<std::string> remarks = {
        result.findings.size() > 1 ? std::to_string(result.findings.size()) + " findings" : "",
        causes_.isConsequence(result) ? "as a consequence" : "",
        hasFindings && (result.mayHaveMore || !result.unconfirmed.empty()) ? "there may be more sites" : "",
        acceptedShare(result)};
    std::erase(remarks, "");
    return palette_.of(result.verdict, verdict) + std::string(verdictWidth - verdict.size(), ' ') +
           oneLine(result.property) + (remarks.empty() ? "" : palette_.faint("  (" + join(remarks, ", ") + ")")) + "\n";
  }

  std::string details(const Result& result) {
    const std::string opening =
        "\n" + palette_.bold(oneLine(result.property)) + " is " + palette_.of(result.verdict, wordFor(result.verdict));
    if (result.verdict == Verdict::Holds) {
      const std::string name = "\n" + oneLine(result.property);
      return (result.witness ? name + " holds, with this witness:\n" + formatTrace(*result.witness) : "") +
             strategyLines(name, result.strategies);
    }
    if (result.verdict != Verdict::Violated) {
      return openLines(result);
    }
    if (!result.findings.empty()) {
      return findingLines(result, opening);
    }
    if (causes_.isConsequence(result)) {
      return "";
    }
    if (result.mark.acceptance && result.unreached.empty()) {
      return opening + ". " + acceptanceOf(result.mark) + "\n";
    }
    if (result.trace) {
      above_ = nullptr;
    }
    std::string lines =
        opening + (result.trace || !result.unreached.empty() ? ":\n" : "; no single run can show it.\n");
    lines += result.trace ? formatTrace(*result.trace) : "";
    for (const Result::IndistinguishableRun& indistinguishable : result.indistinguishable) {
      const SourceTrace& other = indistinguishable.trace;
      const std::string lead =
          indistinguishable.agents.empty()
              ? "  It fails at the end of this run"
              : "  To " + oneLine(join(indistinguishable.agents, " and ")) + ", that looks the same as";
      const bool isAtStart = other.steps.empty() && other.start.empty() && !other.loopStart;
      lines += isAtStart && !indistinguishable.agents.empty() ? lead + " the initial state.\n"
                                                              : lead + ":\n" + formatTrace(other);
    }
    return lines + unreachedLines(result, causes_) + conflictLines(result);
  }

private:
  /// Properties that are open for one reason are explained together, at the first of them.
  std::string openLines(const Result& result) const {
    std::vector<std::string> names;
    std::string lines;
    for (const Result& other : results_) {
      if (other.verdict != result.verdict || other.reason != result.reason) {
        continue;
      }
      if (&other < &result) {
        return "";
      }
      names.push_back(palette_.bold(oneLine(other.property)));
      lines += unreachedLines(other, causes_) + unconfirmedLines(other);
    }
    const std::string last = names.back();
    names.pop_back();
    const std::string subject = names.empty() ? last + " is " : join(names, ", ") + " and " + last + " are ";
    return "\n" + subject + palette_.of(result.verdict, wordFor(result.verdict)) + ":\n" + reasonLine(result) + lines +
           adviceLine(result);
  }

  std::string findingLines(const Result& result, const std::string& opening) {
    std::string lines;
    for (const Finding& finding : result.findings) {
      if (causes_.isConsequence(finding.mark)) {
        continue;
      }
      lines += opening + where(finding.violation) + ":\n  " + oneLine(finding.violation.inWords()) + "\n";
      if (const EventSite* cause = finding.otherCause()) {
        lines += "  after " + oneLine(cause->inWords()) + " at " + shortPlace(cause->place) + "\n";
      }
      lines += finding.mark.acceptance ? "  " + acceptanceOf(finding.mark) + "\n"
                                       : formatTrace(finding.trace, std::exchange(above_, &finding.trace));
      lines += consequenceLines(causes_, finding.mark, "  As a consequence:\n");
    }
    if (!result.unconfirmed.empty()) {
      lines += "\n" + oneLine(result.property) + " may be violated elsewhere too:\n" + unconfirmedLines(result);
    }
    return lines;
  }

  const std::vector<Result>& results_;
  const Palette& palette_;
  Causes causes_;
  const SourceTrace* above_ = nullptr;
};

} // namespace

std::string acceptanceOf(const Mark& mark) {
  if (!mark.acceptance) {
    return "";
  }
  return mark.acceptance->by == Acceptance::By::Skip ? "Accepted by --skip."
         : mark.acceptance->by == Acceptance::By::Baseline
             ? "Accepted by the baseline."
             : "Accepted by a comment: " + oneLine(mark.acceptance->reason);
}

std::string explain(const Result& result, const Causes& causes) {
  const bool isOpen = result.verdict == Verdict::Bounded || result.verdict == Verdict::Unknown;
  const std::string name = oneLine(result.property);
  return (isOpen ? reasonLine(result) : "") + unreachedLines(result, causes) + unconfirmedLines(result) +
         conflictLines(result) + adviceLine(result) + strategyLines(name, result.strategies) + methodLines(result) +
         attemptLines(result);
}

std::string formatNotes(const Report& report) {
  std::string text;
  for (const std::string& note : report.notes) {
    text += oneLine(note) + "\n";
  }
  return text;
}

std::string formatResults(const Report& report, const Palette& palette) {
  ResultWriter writer(report.results, palette);
  std::string lines = report.results.empty() ? "The model has no properties.\n" : "";
  for (const Result& result : report.results) {
    lines += writer.summary(result);
  }
  for (const Result& result : report.results) {
    lines += writer.details(result);
  }
  for (const Result& result : report.results) {
    lines += attemptLines(result);
  }
  lines += "\n";
  std::set<std::string> said;
  for (const Result& result : report.results) {
    if (!result.whyEngine.empty() && said.insert(result.whyEngine).second) {
      lines += "The " + result.engine + " engine was picked, since " + result.whyEngine + ".\n";
    }
    lines += methodLines(result);
  }
  lines += formatNotes(report);
  if (report.statistics) {
    lines += (report.statistics->complete ? "Explored all " : "Explored ") + report.statistics->exactStates() +
             (report.isOptimised ? " states that -O2 has left.\n" : " states.\n");
    const std::vector<std::string> shares = sharesOf(*report.statistics);
    lines += shares.empty() ? "" : "The ranks stored " + ir::join(shares, " + ") + " states.\n";
  }
  return lines;
}

} // namespace lowerc::driver
