// The first-order guarded automaton of Cacciagrano et al. (iiWAS 2008), in the IR.
#pragma once

#include "frontends/common/frontend.h"
#include "frontends/conversation/lower/graph.h"
#include "frontends/conversation/lower/parts.h"

#include <memory>

namespace lowerc::conversation {

/// What a rule of the model stands for.
struct RuleSource {
  /// Null for a rule that sends nothing.
  const Exchange* exchange = nullptr;
  /// The part of its guard that each CLiX rule adds.
  std::vector<std::pair<const Constraint*, ir::Expr>> guards;
};

/// The elements of a recording that may be messages of a type.
using Recorded = std::function<std::vector<const xml::Node*>(const Document&)>;

/// It refers to itself, so it stays where it is.
struct Automaton {
  ir::Model model;
  ir::Builder builder{model};
  ir::Id conversation = ir::none;
  std::unique_ptr<Histories> histories;
  /// In the order of the model's rules, without those that mark bounds, which come last.
  std::vector<RuleSource> sources;
};

/// For a recording, the schemas are left to its reader, and there are no bounds. Throws a located `ir::Error`.
std::unique_ptr<Automaton> lowerProtocol(const Protocol& protocol, const RuleSet& rules, xml::Contents& contents,
                                         const frontends::Request& request, const Recorded& recorded,
                                         ir::Warnings& warnings);

} // namespace lowerc::conversation
