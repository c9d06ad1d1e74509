#pragma once

#include "ir/analysis/sites.h"
#include "ir/semantics/monitor_run.h"
#include "ir/semantics/replay.h"

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

namespace lowerc::driver {

/// A value for a report. The empty alternative is data that is not there; members and objects go by their names.
/// An object that has been deleted is an empty name.
struct Shown {
  std::variant<std::monostate, bool, ir::Number, std::string> value;
  bool isName = false;
  /// For the value of a presence bit: the name of its datum.
  std::string presenceOf;

  /// A string is in quotes only if that is asked for.
  std::string text(bool quotesStrings = false) const;
  /// Whether it says that a datum is not there.
  bool isAbsence() const;
};

inline Shown unknownValue() {
  return {std::string("(unknown)"), true};
}

using NamedValues = std::vector<std::pair<std::string, Shown>>;

/// An object of a model whose objects come and go. What has its starting value is left out.
struct Resident {
  std::string name;
  /// Its class and location.
  std::string kind;
  std::string state;
  NamedValues values;
  /// The name of each reference, and of the object that it points to.
  std::vector<std::pair<std::string, std::string>> references;
  /// Whether it never chooses a step, as a session does not.
  bool isPassive = false;
};

/// One step of a run in the source's terms.
struct SourceStep {
  std::string event;
  std::vector<Shown> arguments;
  std::string agent;
  ir::Place place;
  /// The way down the outline to the element; the rule's name if it has none.
  std::string path;
  NamedValues choices;
  /// If agents act at once: what each does.
  NamedValues actions;
  NamedValues changes;
  /// The step of the model that it shows.
  ir::Step fired;
  /// The XML that it sends, if its language has messages.
  std::string message;
  /// Whom it tells or asks something, if anyone. One that is no agent stands for whoever takes the message later.
  std::string addressee;
  bool isRelayed = false;
  /// For pictures: its element of the outline, and after it the classes' locations that are occupied and, early in a
  /// run whose objects come and go, all of those.
  ir::Id element = ir::none;
  std::vector<std::pair<ir::Id, ir::Id>> locations;
  std::optional<std::vector<Resident>> configuration;
  ir::EventRole role = ir::EventRole::None;
};

/// The element of the outline at which an object that has not ended stands.
struct ControlLocation {
  std::string path;
  ir::Place place;
};

struct SourceTrace {
  /// A state of the monitor, and the number of the step at which it enters it.
  struct Visit {
    std::string state;
    std::uint64_t step;
  };
  /// Steps that are left out of `steps`, after the first `from`.
  struct Gap {
    std::size_t from;
    std::uint64_t count;
    /// Whether the run is too long to be replayed, so that nothing follows the gap.
    bool isToEnd = false;
  };

  /// The values of arbitrary fields, and of a monitor's parameters.
  NamedValues start;
  std::vector<SourceStep> steps;
  std::optional<std::size_t> loopStart;
  /// At the end of the run, where the last state is what it shows.
  std::vector<ControlLocation> controlLocations;
  std::optional<Gap> gap;
  std::vector<Visit> monitorPath;
  /// The frames that put the monitor in force at the end, the outermost first.
  std::vector<ControlLocation> framings;
  /// At the end of the run, if objects come and go.
  std::vector<Resident> configuration;
};

/// Follows an instance of a monitor along a run, and remembers a way to each state that it can be in.
class MonitorPath {
public:
  MonitorPath(const ir::Model& model, const ir::Monitor& monitor, const std::vector<ir::Value>& arguments,
              const ir::State& initial);

  /// Reads an event or, if that is null, the state. `shown` steps of the trace have passed by then.
  void follow(const ir::Occurrence* event, const ir::State& state, std::uint64_t shown);
  /// The way to an offending state or, failing that, to any.
  std::vector<SourceTrace::Visit> toViolation() const;

private:
  struct Link {
    ir::Id state;
    std::uint64_t step;
    ir::Id before;
  };

  const ir::Monitor& monitor_;
  ir::MonitorRun instance_;
  std::vector<Link> links_ = {{0, 0, ir::none}};
  /// By state, the last link of its way.
  std::map<ir::Id, ir::Id> ways_ = {{0, 0}};
};

/// Puts a run into the source's terms, step by step. Of a very long one it keeps the beginning and the end.
class TraceWriter {
public:
  /// `monitor` may be `none`.
  TraceWriter(const ir::Model& model, const ir::State& initial, ir::Id monitor, std::vector<ir::Value> arguments);

  /// One step; or, where events name their sites, one for each event; or none, for a step that is only machinery.
  std::vector<SourceStep> describe(const ir::State& before, const ir::Outcome& outcome);
  void add(const ir::State& before, const ir::Outcome& outcome);
  std::uint64_t length() const { return length_; }
  SourceTrace finish(const ir::State& end);
  /// An object goes by the name that the steps so far have given it.
  Shown show(const ir::Value& value) const;
  /// Where each object is, and the data that is there.
  NamedValues show(const ir::State& state) const;

private:
  template <class Datum>
  NamedValues::value_type named(const Datum& datum, const ir::Value& value) const;
  NamedValues::value_type named(ir::Id object, ir::Id field, const std::optional<ir::Value>& value) const;
  void addAddressee(const ir::Outcome& outcome, SourceStep& step) const;
  void addScene(const ir::State& state, SourceStep& step) const;
  std::vector<Resident> residents(const ir::State& state) const;
  Resident resident(ir::Id id, const ir::Instance& object) const;
  void nameNewObjects(const ir::State& before, const ir::Outcome& outcome);
  SourceStep eventAt(ir::Id site, const ir::Occurrence& event, const SourceStep& whole) const;
  SourceStep step(const ir::State& before, const ir::Outcome& outcome) const;
  std::string nameOf(ir::Id object) const;
  std::optional<ir::Value> valueIn(const ir::State& state, ir::Id object, ir::Id field) const;
  void addChanges(ir::Id object, const ir::State& before, const ir::State& after, NamedValues& changes) const;
  bool isShown(ir::Id field) const { return model_.outline.empty() || model_.fields[field].origin.element != ir::none; }

  const ir::Model& model_;
  ir::Sites sites_;
  ir::Id monitor_;
  std::vector<ir::Value> arguments_;
  bool isPopulated_;
  /// Whether steps that only make frames and names are left out.
  bool hidesMachinery_ = false;
  std::unordered_map<ir::Id, std::string> names_;
  std::unordered_map<std::string, std::uint64_t> counts_;
  std::optional<MonitorPath> path_;
  std::uint64_t length_ = 0;
  SourceTrace trace_;
};

SourceTrace describe(const ir::Model& model, const ir::Run& run, const ir::Query& query);
std::vector<ControlLocation> controlLocationsIn(const ir::Model& model, const ir::State& state);

} // namespace lowerc::driver
