// The parts of a rule that sends a message: what properties see of it, and what the schema and the CLiX rules ask.
#pragma once

#include "frontends/conversation/lower/parts.h"

namespace lowerc::conversation {

/// The first `count` simple parts of the message, as parameters, or as many as it has.
std::vector<ir::Expr> leadingParts(Histories& histories, History& history, std::size_t count);

/// A field of `conversation`, and what each message of the type sets it to.
struct Reflection {
  const History* history;
  ir::Expr field;
  ir::Expr value;
};

/// Adds the fields for names such as `Order.item[2]/@id`. A name that means nothing is left for its user to report.
std::vector<Reflection> reflect(const std::vector<std::string>& names, Histories& histories, ir::Builder& builder,
                                ir::Id conversation, ir::Warnings& warnings);

/// What the schema asks of the parameters of a message.
struct Validity {
  ir::Expr sure;
  ir::Expr possible;
  /// Why the two differ, if they do.
  std::string whyInexact;
};

Validity validityOf(Histories& histories, History& history);

/// Why the slots of the message may be too few for a verdict, for each family for which they may.
/// `keptFields` are the fields that anything reads after the message has been sent.
std::vector<std::pair<ir::Bound, ir::Place>> shortagesOf(Histories& histories, const History& history,
                                                         const std::set<ir::Id>& keptFields);

/// The guard under which a condition on the history holds after the rule, which adds one message. It takes for granted
/// that every earlier message has passed such a guard, and so mostly speaks of the new one alone.
ir::Expr guardKeeping(const ir::Model& model, const ir::Expr& invariant, const ir::Rule& rule);

} // namespace lowerc::conversation
