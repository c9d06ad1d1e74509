// What every emitter is given.
#pragma once

#include "backends/common/engine.h"

namespace lowerc::backends {

struct Diagram;

/// A model after the passes that bring it into an emitter's fragment.
struct LoweredModel {
  ir::Model model;
  /// The queries that a pass cannot take, by their ids in the source, and why.
  std::map<ir::Id, ir::Diagnostic> refused;
};

struct Translation {
  /// As the front end has made it, with all queries.
  const ir::Model& source;
  Settings settings;
  ir::Warnings& warnings;
  /// The queries that the user has written or picked, rather than those that are built in.
  std::vector<ir::Id> chosen;
  /// With only these queries. Throws an `ir::Error` if the passes cannot take the model.
  std::function<LoweredModel(const std::vector<ir::Id>&)> lower;
  /// Adds a picture of the objects at the end of a run that violates the query, if a check finds one; for `none`, of
  /// those at the start.
  std::function<void(ir::Id, std::vector<Diagram>&)> drawObjects;

  /// The same as `lower`, with a warning that starts with `lead` for each query that is left out.
  ir::Model lowerOrWarn(const std::vector<ir::Id>& queries, const std::string& lead) const {
    LoweredModel lowered = lower(queries);
    for (const auto& [query, why] : lowered.refused) {
      warnings.add(ir::code::omittedProperty, why.place,
                   lead + ir::inQuotes(source.queries[query].name) + ": " + why.message);
    }
    return std::move(lowered.model);
  }
};

struct Emitter {
  /// How `Translation::source` is made.
  enum class Shows {
    Source,
    /// The passes are applied if the user asks for them by name or by `-O2`, and then those that optimise too.
    Lowered,
    Optimised,
  };

  const char* name;
  /// What it writes, for the manual.
  const char* summary;
  /// What `Translation::lower` leaves in a model.
  ir::Fragment accepts;
  /// Throws an `ir::Error` for a model that it cannot write, and warns of each query that it leaves out.
  std::string (*run)(const Translation&);
  Shows shows = Shows::Source;
};

} // namespace lowerc::backends
