#include "tools/lowerc/report/json.h"

#include "tools/lowerc/report/causes.h"

#include <llvm/Support/JSON.h>

namespace lowerc::driver {

using namespace ir;

namespace {

class JsonWriter {
public:
  JsonWriter(const Report& report, llvm::raw_ostream& stream) : causes_(report.results), json_(stream, 2) {}

  void write(const Report& report) {
    json_.object([&] {
      attribute("schema", schemaVersion);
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
          attribute("states", report.statistics->exactStates());
          if (const std::optional<std::uint64_t>& transitions = report.statistics->transitions) {
            attribute("transitions", std::to_string(*transitions));
          }
          attribute("complete", report.statistics->complete);
          if (!report.statistics->statesPerRank.empty()) {
            strings("states_per_rank", sharesOf(*report.statistics));
          }
        }
        if (report.passes) {
          list("passes", *report.passes, [&](const passes::PassStatistics& each) { pass(each); });
        }
      });
      if (report.output) {
        attribute("output", *report.output);
      }
    });
  }

private:
  /// A file's name can get into any text, as the name of its model.
  void attribute(const std::string& key, const std::string& text) { json_.attribute(asUtf8(key), asUtf8(text)); }
  void attribute(const std::string& key, const char* text) { json_.attribute(key, text); }
  void attribute(const std::string& key, std::integral auto value) { json_.attribute(key, value); }

  void attributeIfAny(const char* key, const std::string& text) {
    if (!text.empty()) {
      attribute(key, text);
    }
  }

  template <class Pairs>
  void entries(const char* key, const Pairs& pairs) {
    json_.attributeObject(key, [&] {
      for (const auto& [name, value] : pairs) {
        attribute(name, value);
      }
    });
  }

  template <class Item, class Write>
  void list(const char* key, const std::vector<Item>& items, const Write& write) {
    json_.attributeArray(key, [&] {
      for (const Item& item : items) {
        json_.object([&] { write(item); });
      }
    });
  }

  template <class Item, class Write>
  void listIfAny(const char* key, const std::vector<Item>& items, const Write& write) {
    if (!items.empty()) {
      list(key, items, write);
    }
  }

  void pass(const passes::PassStatistics& each) {
    attribute("name", each.name);
    attribute("runs", each.runs);
    attribute("microseconds", static_cast<std::int64_t>(each.seconds * 1e6));
    entries("removed", each.removed);
  }

  void strings(const char* key, const std::vector<std::string>& items) {
    json_.attributeArray(key, [&] {
      for (const std::string& item : items) {
        json_.value(asUtf8(item));
      }
    });
  }

  void place(const Place& where) {
    if (where) {
      attribute("file", where.file->name());
    }
    if (where.line > 0) {
      attribute("line", where.line);
      attribute("column", where.column);
    }
  }

  void mark(const Mark& each) {
    attributeIfAny("fingerprint", each.fingerprint);
    if (const std::optional<Acceptance>& acceptance = each.acceptance) {
      json_.attributeObject("accepted", [&] {
        attribute("by", wordFor(acceptance->by));
        attributeIfAny("reason", acceptance->reason);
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
      json_.value(asUtf8(*string));
    } else {
      json_.value(nullptr);
    }
  }

  void values(const char* key, const NamedValues& named) {
    json_.attributeObject(key, [&] {
      for (const auto& [name, each] : named) {
        json_.attributeBegin(asUtf8(name));
        value(each);
        json_.attributeEnd();
      }
    });
  }

  void step(const SourceStep& each) {
    attribute("event", each.event);
    json_.attributeArray("args", [&] {
      for (const Shown& argument : each.arguments) {
        value(argument);
      }
    });
    attribute("agent", each.agent);
    place(each.place);
    attribute("path", each.path);
    values("choices", each.choices);
    if (!each.actions.empty()) {
      values("actions", each.actions);
    }
    values("changes", each.changes);
    attributeIfAny("message", each.message);
  }

  void places(const char* key, const std::vector<ControlLocation>& all) {
    listIfAny(key, all, [&](const ControlLocation& each) {
      place(each.place);
      attribute("path", each.path);
    });
  }

  void resident(const Resident& each) {
    attribute("name", each.name);
    attribute("class", each.kind);
    attributeIfAny("state", each.state);
    values("values", each.values);
    entries("references", each.references);
  }

  void trace(const SourceTrace& run) {
    if (!run.start.empty()) {
      values("start", run.start);
    }
    list("trace", run.steps, [&](const SourceStep& each) { step(each); });
    if (run.loopStart) {
      attribute("loop_start", static_cast<std::int64_t>(*run.loopStart));
    }
    if (run.gap) {
      json_.attributeObject("omitted", [&] {
        attribute("after", static_cast<std::int64_t>(run.gap->from));
        attribute("steps", std::to_string(run.gap->count));
      });
    }
    listIfAny("monitor_path", run.monitorPath, [&](const SourceTrace::Visit& each) {
      attribute("state", each.state);
      attribute("step", static_cast<std::int64_t>(each.step));
    });
    listIfAny("configuration", run.configuration, [&](const Resident& each) { resident(each); });
    places("standing", run.controlLocations);
    places("framings", run.framings);
  }

  void eventSite(const EventSite& each) {
    attribute("message", each.inWords());
    if (!each.event.empty()) {
      attribute("event", each.event);
      strings("args", each.arguments);
    }
    place(each.place);
    attribute("path", each.path);
  }

  /// What a finding or goal is listed under, or what is listed under it.
  void relatives(const Mark& own) {
    if (const Mark& root = causes_.rootOf(own); &root != &own && !root.fingerprint.empty()) {
      attribute("consequence_of", root.fingerprint);
    }
    listIfAny("consequences", causes_.consequencesOf(own), [&](const Consequence& each) {
      attribute("property", each.result->property);
      attribute("message", each.what);
      place(each.place);
      attribute("path", each.path);
      mark(*each.mark);
    });
  }

  void sites(const Result& each) {
    if (!each.findings.empty()) {
      list("findings", each.findings, [&](const Result::Finding& finding) {
        eventSite(finding.violation);
        mark(finding.mark);
        if (finding.cause) {
          json_.attributeObject("cause", [&] { eventSite(*finding.cause); });
        }
        relatives(finding.mark);
        trace(finding.trace);
      });
      attribute("may_have_more", each.mayHaveMore);
    }
    listIfAny("suspects", each.unconfirmed, [&](const Result::Unconfirmed& unconfirmed) {
      eventSite(unconfirmed.violation);
      attribute("reason", unconfirmed.reason);
      mark(unconfirmed.mark);
    });
  }

  void strategy(const backends::Strategy& each) {
    attribute("formula", each.formula);
    attribute("is_whole", each.isWhole);
    list("rows", each.rows, [&](const backends::Strategy::Row& row) {
      attribute("agent", row.agent);
      attribute("move", row.move);
      entries("when", row.when);
    });
  }

  void attempt(const Result::Attempt& each) {
    attribute("purpose", each.purpose);
    strings("passes", each.passes);
    attribute("engine", each.engine);
    attribute("answer", wordFor(each.resolution));
    if (each.resolution == backends::Resolution::Stopped) {
      attribute("stop", wordFor(each.stop.cause));
    }
    if (each.verdict) {
      attribute("verdict", wordFor(*each.verdict));
    }
    attributeIfAny("reason", each.reason);
  }

  void result(const Result& each) {
    attributeIfAny("model", each.model);
    attribute("property", each.property);
    attribute("verdict", wordFor(each.verdict));
    attribute("engine", each.engine);
    mark(each.mark);
    if (const std::optional<Result::Conflict>& conflict = each.conflict) {
      json_.attributeObject("conflict", [&] {
        attribute("goal", conflict->goal);
        places("rules", conflict->constraints);
        attribute("is_smallest", conflict->isSmallest);
      });
    }
    attributeIfAny("method", each.method);
    attributeIfAny("why_engine", each.whyEngine);
    if (each.dataflow) {
      json_.attributeObject("graph", [&] {
        attribute("nodes", static_cast<std::int64_t>(each.dataflow->nodes));
        attribute("edges", static_cast<std::int64_t>(each.dataflow->edges));
      });
      strings("constraints", each.dataflow->constraints);
    }
    attributeIfAny("reason", each.reason);
    attributeIfAny("advice", each.advice);
    listIfAny("attempts", each.attempts, [&](const Result::Attempt& one) { attempt(one); });
    if (each.trace) {
      trace(*each.trace);
    }
    if (const std::optional<SourceTrace>& witness = each.witness) {
      json_.attributeObject("witness", [&] { trace(*witness); });
    }
    listIfAny("strategies", each.strategies, [&](const backends::Strategy& one) { strategy(one); });
    sites(each);
    listIfAny("lookalikes", each.indistinguishable, [&](const Result::IndistinguishableRun& indistinguishable) {
      strings("agents", indistinguishable.agents);
      trace(indistinguishable.trace);
    });
    listIfAny("unreached", each.unreached, [&](const Result::Unreached& goal) {
      attribute("goal", goal.what);
      place(goal.place);
      attribute("path", goal.path);
      mark(goal.mark);
      listIfAny("causes", goal.causes, [&](const EventSite& cause) { eventSite(cause); });
      relatives(goal.mark);
    });
  }

  void diagnostic(const Diagnostic& each) {
    attribute("severity", wordFor(each.severity));
    attribute("code", each.code);
    place(each.place);
    attribute("message", each.message);
  }

  Causes causes_;
  llvm::json::OStream json_;
};

} // namespace

std::string formatJson(const Report& report) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  JsonWriter(report, stream).write(report);
  return stream.str() + "\n";
}

} // namespace lowerc::driver
