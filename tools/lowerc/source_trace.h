#pragma once

#include "ir/replay.h"

#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace lowerc::driver {

/// A value for a report. The empty alternative is data that is not there; members and objects go by their names.
struct Shown {
  std::variant<std::monostate, bool, ir::Number, std::string> value;
  bool isName = false;
};

using NamedValues = std::vector<std::pair<std::string, Shown>>;

/// One step of a run in the source's terms.
struct SourceStep {
  std::string event;
  std::vector<Shown> arguments;
  std::string agent;
  ir::Place place;
  /// The way down the outline to the element; the rule's name if it has none.
  std::string path;
  NamedValues choices;
  NamedValues changes;
};

/// The element of the outline at which an object that has not ended stands.
struct Standing {
  std::string path;
  ir::Place place;
};

struct SourceTrace {
  /// The values of arbitrary fields, and of a monitor's parameters.
  NamedValues start;
  std::vector<SourceStep> steps;
  std::optional<std::size_t> loopStart;
  /// At the end of the run, where the last state is what it shows.
  std::vector<Standing> standing;
};

SourceTrace describe(const ir::Model& model, const ir::Run& run, const ir::Query& query);
/// One step; or, where events name their sites, one for each event, and none for a step that has nothing to show.
std::vector<SourceStep> describe(const ir::Model& model, const ir::State& before, const ir::Outcome& outcome);
std::vector<Standing> standingIn(const ir::Model& model, const ir::State& state);

} // namespace lowerc::driver
