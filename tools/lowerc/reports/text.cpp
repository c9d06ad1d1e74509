#include "tools/lowerc/reports/causes.h"
#include "tools/lowerc/reports/report.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Unicode.h>

#include <algorithm>
#include <map>
#include <set>

namespace lowerc::driver {

using namespace ir;
using backends::Verdict;

namespace {

std::string sourceLineWithCaret(const Place& place) {
  constexpr std::size_t reach = 100;
  const std::string line = oneLine(place.file->line(place.line));
  if (place.file->text().empty()) {
    return "";
  }
  // Generated XML may be one endless line.
  const std::size_t column = place.column - 1;
  const std::size_t skipped = column > reach ? column - reach / 2 : 0;
  const std::string_view rest = std::string_view(line).substr(firstCharacters(line, skipped).size());
  const std::string_view shown = firstCharacters(rest, column - skipped + reach);
  const std::string before = (skipped > 0 ? "..." : "") + std::string(firstCharacters(rest, column - skipped));
  const int width = llvm::sys::unicode::columnWidthUTF8(before);
  return "  " + std::string(skipped > 0 ? "..." : "") + std::string(shown) +
         (shown.size() < rest.size() ? "...\n  " : "\n  ") +
         std::string(width >= 0 ? width : characterCount(before), ' ') + "^\n";
}

using Finding = Result::Finding;

std::string where(const Incident& incident) {
  return " at " + shortPlace(incident.place) + (incident.path.empty() ? "" : ", in " + oneLine(incident.path));
}

/// Lists only the outermost of goals that lie within one another.
std::string unreachedLines(const Result& result) {
  std::map<Id, std::size_t> within;
  for (const Result::Unreached& goal : result.unreached) {
    within.emplace(goal.lineage.empty() ? none : goal.lineage.front(), 0);
  }
  std::vector<const Result::Unreached*> outermost;
  for (const Result::Unreached& goal : result.unreached) {
    const auto top =
        std::find_if(goal.lineage.rbegin(), goal.lineage.rend(), [&](Id id) { return within.contains(id); });
    if (goal.lineage.empty() || *top == goal.lineage.front()) {
      outermost.push_back(&goal);
    } else {
      ++within[*top];
    }
  }
  const char* lead = result.verdict == Verdict::Violated  ? "  In no run: "
                     : result.verdict == Verdict::Bounded ? "  In no run within the bound: "
                                                          : "  In no run that is certainly real: ";
  std::string lines;
  for (const Result::Unreached* goal : outermost) {
    const std::size_t inner = goal->lineage.empty() ? 0 : within.at(goal->lineage.front());
    lines += lead + oneLine(goal->what) + (inner > 0 ? ", nor the " + std::to_string(inner) + " within it" : "") +
             (goal->place ? "  (" + shortPlace(goal->place) + ")\n" : "\n");
  }
  return lines;
}

std::string conflictLines(const Result& result) {
  if (!result.conflict) {
    return "";
  }
  const auto& [goal, constraints, isSmallest] = *result.conflict;
  std::string lines = constraints.size() == 1
                          ? "  This rule alone excludes that " + oneLine(goal)
                          : "  These " + std::to_string(constraints.size()) + " rules conflict, and exclude that " +
                                oneLine(goal) + (isSmallest ? "; no fewer do" : "; each of them is needed");
  lines += ":\n";
  for (const Standing& each : constraints) {
    lines += "    " + oneLine(each.path) + "  (" + shortPlace(each.place) + ")\n";
  }
  return lines;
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
      std::vector<std::string> terms;
      terms.reserve(row.when.size());
      for (const auto& [name, value] : row.when) {
        terms.push_back(name + " = " + value);
      }
      lines +=
          "    " + oneLine(row.agent + ": " + row.move + (terms.empty() ? "" : " if " + join(terms, " and "))) + "\n";
    }
    lines += strategy.isWhole ? "" : "    (there are too many further lines to list)\n";
  }
  return lines;
}

class ResultWriter {
public:
  explicit ResultWriter(const std::vector<Result>& results) : results_(results), causes_(results) {}

  std::string summary(const Result& result) const {
    constexpr std::size_t verdictWidth = 10;
    const std::string verdict = wordFor(result.verdict);
    const auto isConsequence = [&](const Finding& finding) { return causes_.isConsequence(finding); };
    std::string remark = result.findings.size() > 1 ? std::to_string(result.findings.size()) + " findings" : "";
    if (!result.findings.empty() && std::all_of(result.findings.begin(), result.findings.end(), isConsequence)) {
      remark += (remark.empty() ? "" : ", ") + std::string("as a consequence");
    }
    if (!result.findings.empty() && (result.mayHaveMore || !result.suspects.empty())) {
      remark += (remark.empty() ? "" : ", ") + std::string("there may be more sites");
    }
    return verdict + std::string(verdictWidth - verdict.size(), ' ') + oneLine(result.property) +
           (remark.empty() ? "\n" : "  (" + remark + ")\n");
  }

  std::string details(const Result& result) {
    const std::string opening = "\n" + oneLine(result.property) + " is " + wordFor(result.verdict);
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
    above_ = result.trace ? nullptr : above_;
    std::string lines =
        opening + (result.trace || !result.unreached.empty() ? ":\n" : "; no single run can show it.\n");
    lines += result.trace ? formatTrace(*result.trace) : "";
    for (const Result::Lookalike& lookalike : result.lookalikes) {
      const SourceTrace& other = lookalike.trace;
      const std::string lead = lookalike.agents.empty()
                                   ? "  It fails at the end of this run"
                                   : "  To " + oneLine(join(lookalike.agents, " and ")) + ", that looks the same as";
      const bool isAtStart = other.steps.empty() && other.start.empty() && !other.loopStart;
      lines +=
          isAtStart && !lookalike.agents.empty() ? lead + " the initial state.\n" : lead + ":\n" + formatTrace(other);
    }
    return lines + unreachedLines(result) + conflictLines(result);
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
      names.push_back(oneLine(other.property));
      lines += unreachedLines(other) + suspectLines(other);
    }
    const std::string last = names.back();
    names.pop_back();
    const std::string subject = names.empty() ? last + " is " : join(names, ", ") + " and " + last + " are ";
    const char* lead = result.verdict == Verdict::Bounded ? ":\n  no violation was found, but " : ":\n  ";
    return "\n" + subject + wordFor(result.verdict) + lead + oneLine(result.reason) + "\n" + lines;
  }

  static std::string suspectLines(const Result& result) {
    std::string lines;
    std::string said = result.reason;
    for (const Result::Suspect& suspect : result.suspects) {
      lines += "  Perhaps at " + shortPlace(suspect.offence.place) + ": " + oneLine(suspect.offence.inWords()) + "\n";
      if (!said.ends_with(suspect.reason)) {
        lines += "    Not certain: " + oneLine(suspect.reason) + "\n";
        said = suspect.reason;
      }
    }
    return lines;
  }

  std::string consequenceLines(const Finding& root) const {
    std::string lines;
    for (const auto& [result, finding] : causes_.consequencesOf(root)) {
      const Incident& offence = finding->offence;
      const std::string what = offence.isSameFault(root.offence)
                                   ? "nothing handles it"
                                   : oneLine(offence.inWords()) + "  (" + shortPlace(offence.place) + ")";
      lines += "    " + oneLine(result->property) + ": " + what + "\n";
    }
    return lines.empty() ? "" : "  As a consequence:\n" + lines;
  }

  std::string findingLines(const Result& result, const std::string& opening) {
    std::string lines;
    for (const Finding& finding : result.findings) {
      if (causes_.isConsequence(finding)) {
        continue;
      }
      lines += opening + where(finding.offence) + ":\n  " + oneLine(finding.offence.inWords()) + "\n";
      if (finding.cause && !finding.cause->isSameFault(finding.offence)) {
        lines += "  after " + oneLine(finding.cause->inWords()) + " at " + shortPlace(finding.cause->place) + "\n";
      }
      lines += formatTrace(finding.trace, std::exchange(above_, &finding.trace)) + consequenceLines(finding);
    }
    if (!result.suspects.empty()) {
      lines += "\n" + oneLine(result.property) + " may be violated elsewhere too:\n" + suspectLines(result);
    }
    return lines;
  }

  const std::vector<Result>& results_;
  Causes causes_;
  const SourceTrace* above_ = nullptr;
};

} // namespace

std::string formatDiagnostic(const Diagnostic& diagnostic) {
  const Place& place = diagnostic.place;
  return (place ? oneLine(place.str()) : "lowerc") + ": " + wordFor(diagnostic.severity) + ": " +
         oneLine(diagnostic.message) + " [" + diagnostic.code + "]\n" +
         (place && place.line > 0 ? sourceLineWithCaret(place) : "");
}

std::vector<std::string> sharesOf(const backends::Statistics& statistics) {
  std::vector<std::string> shares;
  shares.reserve(statistics.statesPerRank.size());
  for (const std::uint64_t share : statistics.statesPerRank) {
    shares.push_back(std::to_string(share));
  }
  return shares;
}

std::string formatResults(const Report& report) {
  ResultWriter writer(report.results);
  std::string lines = report.results.empty() ? "The model has no properties.\n" : "";
  for (const Result& result : report.results) {
    lines += writer.summary(result);
  }
  for (const Result& result : report.results) {
    lines += writer.details(result);
  }
  lines += "\n";
  std::set<std::string> said;
  for (const Result& result : report.results) {
    if (!result.whyEngine.empty() && said.insert(result.whyEngine).second) {
      lines += "The " + result.engine + " engine was picked, since " + result.whyEngine + ".\n";
    }
    lines += dataflowLines(result);
    if (!result.method.empty() && result.verdict == Verdict::Holds) {
      lines += oneLine(result.property) + ": by " + oneLine(result.method) + ".\n";
    }
  }
  for (const std::string& note : report.notes) {
    lines += oneLine(note) + "\n";
  }
  if (report.statistics) {
    lines +=
        (report.statistics->complete ? "Explored all " : "Explored ") + report.statistics->exactStates() + " states.\n";
    const std::vector<std::string> shares = sharesOf(*report.statistics);
    lines += shares.empty() ? "" : "The ranks stored " + ir::join(shares, " + ") + " states.\n";
  }
  return lines;
}

} // namespace lowerc::driver
