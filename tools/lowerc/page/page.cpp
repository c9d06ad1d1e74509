// The page is a list of cases, each with rows to step through. A row says which picture, shapes and source line go with
// it, and `page.js` shows those.
#include "tools/lowerc/page/page.h"

#include "backends/emitters/dot/diagram.h"
#include "ir/core/ranges.h"
#include "tools/lowerc/page/assets.h"
#include "tools/lowerc/report/text.h"
#include "tools/lowerc/report/trace_text.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::driver {

using namespace ir;

namespace {

constexpr const char* styleSheet =
#include "page.css.inc"
    ;
constexpr const char* stepperScript =
#include "page.js.inc"
    ;

Markup badge(const std::string& word) {
  return tag("span", {{"class", "badge " + word}}, escaped(word));
}

Markup named(const std::string& name) {
  return escaped(" ") + tag("span", {{"class", "name"}}, escaped(name));
}

Markup paragraph(const std::string& text) {
  return text.empty() ? Markup() : tag("pre", {{"class", "words"}}, escaped(text));
}

/// Those of the step itself or, in a configuration, of the objects that it mentions.
std::string shapesOf(const SourceStep& step) {
  if (!step.configuration) {
    return backends::classOfElement(step.element) + " " + backends::classOfRule(step.fired.rule);
  }
  std::string shapes;
  for (const Shown& argument : step.arguments) {
    shapes += backends::classOfElement(findNamed(*step.configuration, argument.text())) + " ";
  }
  return shapes;
}

class PageWriter {
public:
  PageWriter(Report& report, const Limits& limits) : report_(report), causes_(report.results), limits_(limits) {}

  std::string run(const std::vector<std::string>& files) {
    for (const std::string& model : report_.models.empty() ? std::vector<std::string>(1) : report_.models) {
      addModel(model);
    }
    llvm::append_range(report_.diagnostics, warnings_.all());
    addMessages();
    const std::string title = "lowerc: " + join(files, " ");
    const Markup header = tag("h1", {{"title", title}}, escaped(title)) +
                          tag("p", {}, escaped(report_.results.empty() ? "" : tallyOf(report_))) +
                          Markup{"<p class=\"keys\"><kbd>←</kbd> <kbd>→</kbd> step · <kbd>Home</kbd> <kbd>End</kbd> · "
                                 "<kbd>n</kbd> <kbd>p</kbd> result · "
                                 "<kbd>+</kbd> <kbd>-</kbd> zoom</p>"};
    const Markup main = tag("div", {{"id", "cases"}}, cases_) + tag("div", {{"id", "pictures"}}, pictures_.markup()) +
                        tag("div", {{"id", "listings"}}, listings_.markup());
    return R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
)" + (tag("title", {}, escaped(title)) + tag("style", {}, {styleSheet})).code +
           "</head>\n" +
           tag("body", {},
               tag("header", {}, header) + tag("nav", {}, links_) + tag("main", {}, main) +
                   tag("script", {}, {stepperScript}))
               .code +
           "</html>\n";
  }

private:
  void addModel(const std::string& model) {
    const Subject* subject = lookupOrNull(report_.subjects, model);
    picture_ = subject != nullptr ? pictures_.add(subject->picture) : "";
    home_ = subject != nullptr ? subject->home() : Place();
    if (!model.empty()) {
      links_ += tag("h2", {{"title", model}}, escaped(model));
    }
    if (!model.empty() && subject == nullptr) {
      links_ += tag("p", {}, escaped("No verdict; see the messages."));
    }
    for (const Result& result : report_.results) {
      if (result.model == model) {
        addResult(result);
      }
    }
    pictures_.layOutNew(limits_, warnings_);
  }

  void addResult(const Result& result) {
    const Markup heading = badge(wordFor(result.verdict)) + named(result.property);
    const bool hasOwnReason = result.engine == "run" && result.verdict == Verdict::Violated;
    const Markup words = paragraph(hasOwnReason ? result.reason : explain(result, causes_));
    if (causes_.isConsequence(result)) {
      addCase(heading, "as a consequence", result.mark,
              tag("p", {{"class", "consequence"}}, escaped(pointerToCauses(result))) + words, home_);
      return;
    }
    for (const Result::Finding& finding : result.findings) {
      if (causes_.isConsequence(finding.mark)) {
        continue;
      }
      const std::string where = shortPlace(finding.violation.place);
      const std::string what = "At " + where + ", " + finding.inWords() + ". " + acceptanceOf(finding.mark);
      addCase(heading, result.findings.size() > 1 ? where : "", finding.mark,
              tag("p", {}, escaped(what)) + words + steps(finding.trace) + consequences(finding.mark), home_);
    }
    if (result.findings.empty()) {
      const std::optional<SourceTrace>& trace = result.trace ? result.trace : result.witness;
      const std::string lead =
          (trace && result.verdict == Verdict::Holds && result.engine != "run" ? "This run is a witness. " : "") +
          acceptanceOf(result.mark) +
          (trace || result.verdict != Verdict::Holds ? "" : "By the " + result.engine + " engine.");
      addCase(heading, "", result.mark, tag("p", {}, escaped(lead)) + words + (trace ? steps(*trace) : goals(result)),
              result.place.line > 0 && !result.place.file->text().empty() ? result.place : home_);
    }
    for (const Result::IndistinguishableRun& indistinguishable : result.indistinguishable) {
      const std::string lead = indistinguishable.agents.empty() ? "It fails at the end of this run."
                                                                : "To " + join(indistinguishable.agents, " and ") +
                                                                      ", this run looks like the one before.";
      addCase(heading, "a further run", result.mark, tag("p", {}, escaped(lead)) + steps(indistinguishable.trace),
              home_);
    }
  }

  std::string pointerToCauses(const Result& result) const {
    std::vector<std::string> roots;
    for (const Result& other : report_.results) {
      for (const Result::Finding& finding : other.findings) {
        const auto isOwn = [&](const Consequence& each) { return each.result == &result; };
        if (other.model == result.model && llvm::any_of(causes_.consequencesOf(finding.mark), isOwn)) {
          roots.push_back(other.property + " at " + shortPlace(finding.violation.place));
        }
      }
    }
    return "This is listed under " + join(roots, " and under ") + ".";
  }

  void addMessages() {
    Markup rows;
    for (std::size_t index = 0; index < report_.diagnostics.size(); ++index) {
      const Diagnostic& each = report_.diagnostics[index];
      const std::string text = " " + each.message + " [" + each.code + "] " + acceptanceOf(report_.markOf(index));
      rows += row({}, each.place, badge(wordFor(each.severity)) + escaped(text));
    }
    if (!rows.code.empty() || !report_.notes.empty() || count_ == 0) {
      picture_.clear();
      links_ += count_ == 0 ? Markup() : tag("h2", {}, escaped("Besides"));
      const std::size_t count = report_.diagnostics.size();
      const bool warns =
          llvm::any_of(report_.notes, [](const std::string& note) { return note.ends_with(deadCodeWarning); });
      const std::string what = count > 0               ? std::to_string(count) + (count == 1 ? " message" : " messages")
                               : warns                 ? "some code is not checked"
                               : report_.notes.empty() ? "nothing to report"
                                                       : "what is assumed";
      addCase(badge(report_.hasErrors()  ? "error"
                    : count > 0 || warns ? "warning"
                                         : "note") +
                  named(what),
              "", {}, paragraph(formatNotes(report_)) + tag("ol", {}, rows), {});
    }
  }

  void addCase(const Markup& heading, const std::string& detail, const Mark& mark, const Markup& body,
               const Place& place) {
    const std::string id = "c" + std::to_string(++count_);
    const std::string remark = detail + (mark.acceptance ? (detail.empty() ? "accepted" : ", accepted") : "");
    links_ += tag("a", {{"href", "#" + id}}, heading + (remark.empty() ? Markup() : tag("small", {}, escaped(remark))));
    cases_ += tag("section",
                  {{"id", id},
                   {"data-picture", picture_},
                   {"data-file", listings_.add(place)},
                   {"data-line", std::to_string(place.line)}},
                  tag("h2", {}, heading) + body) +
              Markup{"\n"};
  }

  Markup row(Attributes attributes, const Place& place, const Markup& head, const Markup& rest = {},
             const Markup& strip = {}) {
    attributes.emplace_back("data-file", listings_.add(place));
    attributes.emplace_back("data-line", std::to_string(place.line));
    const Markup words = tag("span", {{"class", "place"}}, escaped(shortPlace(place))) + head + rest;
    return tag("li", attributes, tag("div", {{"class", "step"}}, words) + strip) + Markup{"\n"};
  }

  Markup rowAt(Id element, const Place& place, const std::string& text) {
    return row({{"data-shapes", element == none ? "" : backends::classOfElement(element)}}, place, escaped(text));
  }

  Markup consequenceRows(const Mark& root) {
    Markup rows;
    for (const Consequence& each : causes_.consequencesOf(root)) {
      rows += rowAt(each.element, each.place, each.result->property + ": " + each.what);
    }
    return rows;
  }

  Markup consequences(const Mark& root) {
    const Markup rows = consequenceRows(root);
    return rows.code.empty() ? rows : tag("p", {}, escaped("As a consequence:")) + tag("ol", {}, rows);
  }

  Markup goals(const Result& result) {
    Markup rows;
    for (const Result::Unreached& goal : result.unreached) {
      if (!causes_.isConsequence(goal.mark)) {
        rows += rowAt(goal.element(), goal.place, causes_.inWords(goal));
        rows += consequenceRows(goal.mark);
      }
    }
    if (result.conflict) {
      for (const ControlLocation& rule : result.conflict->constraints) {
        rows += row({}, rule.place, escaped(rule.path));
      }
    }
    return tag("ol", {}, rows);
  }

  Markup steps(const SourceTrace& trace) {
    const Chart chart = chartOf(trace);
    Markup rows;
    for (std::size_t index = 0; index < trace.steps.size(); ++index) {
      const SourceStep& step = trace.steps[index];
      const std::uint64_t skipped = trace.gap && index >= trace.gap->from ? trace.gap->count : 0;
      std::string waiting;
      for (const auto& [owner, location] : step.locations) {
        waiting += backends::classOfLocation(owner, location) + " ";
      }
      const std::string graph = step.configuration ? backends::drawDiagram(diagramOf(*step.configuration, "")) : "";
      rows += row({{"data-shapes", shapesOf(step)},
                   {"data-waiting", waiting},
                   {"data-skipped", step.role == EventRole::Skip ? "true" : ""},
                   {"data-picture", pictures_.add(graph)},
                   {"class", trace.loopStart && index >= *trace.loopStart ? "loop" : ""}},
                  step.place, tag("b", {}, escaped(std::to_string(index + 1 + skipped) + ". ")) + escaped(headOf(step)),
                  paragraph(join(detailsOf(step), "\n")), tag("div", {{"class", "strip"}}, chart.strips[index]));
    }
    const std::string gap = trace.gap ? std::to_string(trace.gap->count) + " steps after the first " +
                                            std::to_string(trace.gap->from) + " are left out.\n"
                                      : "";
    const Markup head = tag("div", {{"class", "lifelines"}},
                            tag("div", {{"class", "step"}}) + tag("div", {{"class", "strip"}}, chart.head));
    return paragraph(formatStart(trace.start)) +
           tag("div", {{"class", "chart"}, {"style", "--lifelines: " + std::to_string(chart.lifelines)}},
               head + tag("ol", {}, rows)) +
           paragraph(gap + formatEnding(trace));
  }

  Report& report_;
  Causes causes_;
  const Limits& limits_;
  Warnings warnings_;
  Pictures pictures_;
  Listings listings_;
  Markup links_;
  Markup cases_;
  int count_ = 0;
  /// The picture of the model that is being written, and where its source begins.
  std::string picture_;
  Place home_;
};

} // namespace

std::string formatPage(Report& report, const std::vector<std::string>& files, const Limits& limits) {
  return PageWriter(report, limits).run(files);
}

} // namespace lowerc::driver
