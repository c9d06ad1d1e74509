#include "tools/lowerc/reports/json.h"

#include <llvm/Support/JSON.h>

namespace lowerc::driver {

using namespace ir;

namespace {

class JsonWriter {
public:
  explicit JsonWriter(llvm::raw_ostream& stream) : json_(stream, 2) {}

  void write(const Report& report) {
    json_.object([&] {
      json_.attribute("schema", schemaVersion);
      list("results", report.results, [&](const Result& each) { result(each); });
      list("diagnostics", report.diagnostics, [&](const Diagnostic& each) {
        diagnostic(each);
        mark(report.markOf(&each - report.diagnostics.data()));
      });
      strings("notes", report.notes);
      if (report.matches) {
        strings("matches", *report.matches);
      }
      json_.attributeObject("stats", [&] {
        if (report.statistics) {
          json_.attribute("states", report.statistics->exactStates());
          if (const std::optional<std::uint64_t>& transitions = report.statistics->transitions) {
            json_.attribute("transitions", std::to_string(*transitions));
          }
          json_.attribute("complete", report.statistics->complete);
          if (!report.statistics->statesPerRank.empty()) {
            strings("states_per_rank", sharesOf(*report.statistics));
          }
        }
        if (report.passes) {
          list("passes", *report.passes, [&](const PassStatistics& each) { pass(each); });
        }
      });
      if (report.output) {
        json_.attribute("output", asUtf8(*report.output));
      }
    });
  }

private:
  template <class Item, class Write>
  void list(const char* key, const std::vector<Item>& items, const Write& write) {
    json_.attributeArray(key, [&] {
      for (const Item& item : items) {
        json_.object([&] { write(item); });
      }
    });
  }

  void pass(const PassStatistics& each) {
    json_.attribute("name", each.name);
    json_.attribute("runs", each.runs);
    json_.attribute("microseconds", static_cast<std::int64_t>(each.seconds * 1e6));
    json_.attributeObject("removed", [&] {
      for (const auto& [what, count] : each.removed) {
        json_.attribute(what, count);
      }
    });
  }

  void strings(const char* key, const std::vector<std::string>& items) {
    json_.attributeArray(key,
                         [&] { llvm::for_each(items, [&](const std::string& item) { json_.value(asUtf8(item)); }); });
  }

  void place(const Place& where) {
    if (where) {
      json_.attribute("file", asUtf8(where.file->name()));
    }
    if (where.line > 0) {
      json_.attribute("line", where.line);
      json_.attribute("column", where.column);
    }
  }

  void mark(const Mark& each) {
    if (!each.fingerprint.empty()) {
      json_.attribute("fingerprint", each.fingerprint);
    }
    if (const std::optional<Acceptance>& acceptance = each.acceptance) {
      json_.attributeObject("accepted", [&] {
        json_.attribute("by", wordFor(acceptance->by));
        if (!acceptance->reason.empty()) {
          json_.attribute("reason", acceptance->reason);
        }
      });
    }
  }

  void value(const Shown& shown) {
    const auto* number = std::get_if<Number>(&shown.value);
    if (number != nullptr && number->isDecimal()) {
      json_.rawValue(number->str());
    } else if (number != nullptr) {
      json_.value(number->str());
    } else if (const auto* truth = std::get_if<bool>(&shown.value)) {
      json_.value(*truth);
    } else if (const auto* string = std::get_if<std::string>(&shown.value)) {
      json_.value(*string);
    } else {
      json_.value(nullptr);
    }
  }

  void values(const char* key, const NamedValues& named) {
    json_.attributeObject(key, [&] {
      for (const auto& [name, each] : named) {
        json_.attributeBegin(name);
        value(each);
        json_.attributeEnd();
      }
    });
  }

  void step(const SourceStep& each) {
    json_.attribute("event", each.event);
    json_.attributeArray("args", [&] {
      for (const Shown& argument : each.arguments) {
        value(argument);
      }
    });
    json_.attribute("agent", each.agent);
    place(each.place);
    json_.attribute("path", each.path);
    values("choices", each.choices);
    if (!each.actions.empty()) {
      values("actions", each.actions);
    }
    values("changes", each.changes);
    if (!each.message.empty()) {
      json_.attribute("message", each.message);
    }
  }

  void places(const char* key, const std::vector<Standing>& all) {
    if (!all.empty()) {
      list(key, all, [&](const Standing& each) {
        place(each.place);
        json_.attribute("path", each.path);
      });
    }
  }

  void resident(const Resident& each) {
    json_.attribute("name", each.name);
    json_.attribute("class", each.kind);
    if (!each.state.empty()) {
      json_.attribute("state", each.state);
    }
    values("values", each.values);
    json_.attributeObject("references", [&] {
      for (const auto& [name, target] : each.references) {
        json_.attribute(name, target);
      }
    });
  }

  void trace(const SourceTrace& run) {
    if (!run.start.empty()) {
      values("start", run.start);
    }
    list("trace", run.steps, [&](const SourceStep& each) { step(each); });
    if (run.loopStart) {
      json_.attribute("loop_start", static_cast<std::int64_t>(*run.loopStart));
    }
    if (run.gap) {
      json_.attributeObject("omitted", [&] {
        json_.attribute("after", static_cast<std::int64_t>(run.gap->from));
        json_.attribute("steps", std::to_string(run.gap->count));
      });
    }
    if (!run.monitorPath.empty()) {
      list("monitor_path", run.monitorPath, [&](const SourceTrace::Visit& each) {
        json_.attribute("state", each.state);
        json_.attribute("step", static_cast<std::int64_t>(each.step));
      });
    }
    if (!run.configuration.empty()) {
      list("configuration", run.configuration, [&](const Resident& each) { resident(each); });
    }
    places("standing", run.standing);
    places("framings", run.framings);
  }

  void incident(const Incident& each) {
    json_.attribute("message", each.inWords());
    if (!each.event.empty()) {
      json_.attribute("event", each.event);
      strings("args", each.arguments);
    }
    place(each.place);
    json_.attribute("path", each.path);
  }

  void sites(const Result& each) {
    if (!each.findings.empty()) {
      list("findings", each.findings, [&](const Result::Finding& finding) {
        incident(finding.offence);
        mark(finding.mark);
        if (finding.cause) {
          json_.attributeObject("cause", [&] { incident(*finding.cause); });
        }
        trace(finding.trace);
      });
      json_.attribute("may_have_more", each.mayHaveMore);
    }
    if (!each.suspects.empty()) {
      list("suspects", each.suspects, [&](const Result::Suspect& suspect) {
        incident(suspect.offence);
        json_.attribute("reason", asUtf8(suspect.reason));
      });
    }
  }

  void strategy(const backends::Strategy& each) {
    json_.attribute("formula", each.formula);
    json_.attribute("is_whole", each.isWhole);
    list("rows", each.rows, [&](const backends::Strategy::Row& row) {
      json_.attribute("agent", row.agent);
      json_.attribute("move", row.move);
      json_.attributeObject("when", [&] {
        for (const auto& [name, value] : row.when) {
          json_.attribute(name, value);
        }
      });
    });
  }

  void result(const Result& each) {
    if (!each.model.empty()) {
      json_.attribute("model", asUtf8(each.model));
    }
    json_.attribute("property", each.property);
    json_.attribute("verdict", wordFor(each.verdict));
    json_.attribute("engine", each.engine);
    mark(each.mark);
    if (const std::optional<Result::Conflict>& conflict = each.conflict) {
      json_.attributeObject("conflict", [&] {
        json_.attribute("goal", conflict->goal);
        places("rules", conflict->constraints);
        json_.attribute("is_smallest", conflict->isSmallest);
      });
    }
    if (!each.method.empty()) {
      json_.attribute("method", each.method);
    }
    if (!each.whyEngine.empty()) {
      json_.attribute("why_engine", each.whyEngine);
    }
    if (each.dataflow) {
      json_.attributeObject("graph", [&] {
        json_.attribute("nodes", static_cast<std::int64_t>(each.dataflow->nodes));
        json_.attribute("edges", static_cast<std::int64_t>(each.dataflow->edges));
      });
      strings("constraints", each.dataflow->constraints);
    }
    if (!each.reason.empty()) {
      json_.attribute("reason", asUtf8(each.reason));
    }
    if (!each.advice.empty()) {
      json_.attribute("advice", each.advice);
    }
    if (each.trace) {
      trace(*each.trace);
    }
    if (const std::optional<SourceTrace>& witness = each.witness) {
      json_.attributeObject("witness", [&] { trace(*witness); });
    }
    if (!each.strategies.empty()) {
      list("strategies", each.strategies, [&](const backends::Strategy& one) { strategy(one); });
    }
    sites(each);
    if (!each.lookalikes.empty()) {
      list("lookalikes", each.lookalikes, [&](const Result::Lookalike& lookalike) {
        strings("agents", lookalike.agents);
        trace(lookalike.trace);
      });
    }
    if (!each.unreached.empty()) {
      list("unreached", each.unreached, [&](const Result::Unreached& goal) {
        json_.attribute("goal", goal.what);
        place(goal.place);
        json_.attribute("path", goal.path);
        mark(goal.mark);
      });
    }
  }

  void diagnostic(const Diagnostic& each) {
    json_.attribute("severity", wordFor(each.severity));
    json_.attribute("code", each.code);
    place(each.place);
    json_.attribute("message", asUtf8(each.message));
  }

  llvm::json::OStream json_;
};

} // namespace

std::string asUtf8(const std::string& text) {
  return llvm::json::isUTF8(text) ? text : llvm::json::fixUTF8(text);
}

std::string formatJson(const Report& report) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  JsonWriter(stream).write(report);
  return stream.str() + "\n";
}

} // namespace lowerc::driver
