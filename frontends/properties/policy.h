#pragma once

#include "frontends/properties/written_event.h"
#include "ir/core/diagnostics.h"
#include "ir/core/model.h"

namespace lowerc::props {

/// The `.policy` files of one model. A model with framings is checked against the policies that it frames, and any
/// other against each over its whole run. Both functions throw a located `ir::Error`.
class Policies {
public:
  explicit Policies(bool ignoresFramings) : ignoresFramings_(ignoresFramings) {}

  /// Adds a monitor and a query for each policy of the file that is to be checked. An event that the model lacks
  /// may be one that earlier `.props` files have `named`.
  void add(const ir::Source& source, ir::Model& model, ir::Warnings& warnings, const NamedEvents& named = {});
  /// That each framing's policy has been given.
  void requireFramed(const ir::Model& model) const;

private:
  bool ignoresFramings_;
  std::vector<std::string> names_;
};

/// The name of the event of each edge in a `.policy` file, with the number of its arguments.
std::vector<std::pair<std::string, std::size_t>> eventUsesOfPolicies(const ir::Source& source);

} // namespace lowerc::props
