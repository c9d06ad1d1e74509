// The steps of the lowering, in the order in which they run, and then what they share.
#pragma once

#include "frontends/session/lower/terms.h"

namespace lowerc::session {

/// The initial configuration, and the rules by which agents arrive.
void lowerStart(System& system);
/// The shared actions.
void lowerProtocols(System& system);
/// The agents' own moves, and the rules that serve their requests.
void lowerArchetypes(System& system);
/// Patterns and walls.
void lowerProperties(System& system);

/// Adds the rule once for each state that the arrow leaves, with the move of `mover`.
void addTransitions(System& system, const StateMachine& machine, const Arrow& arrow, const ir::Expr& mover,
                    const ir::Rule& rule);
/// Warns of each state to which no arrows lead from the first, or from where the initial configuration has an object.
void warnOfUnreached(const System& system, const StateMachine& machine, const Names& states,
                     const std::vector<Arrow>& arrows);
/// That the object is at one of the states, or anywhere if there is none.
ir::Expr isAtOneOf(const StateMachine& machine, const ir::Expr& object, const Names& states);

/// Spawn, Join, Bjoin, Query and Kill, and the rules of the environment that serve what they ask for.
class Operations {
public:
  /// Declares the classes of requests, and a flag on the session for each constraint that outlasts its entry.
  explicit Operations(System& system);

  /// Adds the operation to the rule of an agent's move, and any rule that serves it to the model.
  void lower(const Operation& operation, ir::Id archetype, const ir::Expr& self, ir::Rule& rule);

private:
  struct Site {
    const Operation* operation;
    ir::Id archetype;
    ir::Id protocol;
    /// The flag that says that a session is under its constraint, if that speaks of other roles.
    ir::Id flag = ir::none;
    /// What tells its requests from others of their class.
    std::optional<ir::Expr> mark;
  };

  void declareFlag(Site& site);
  void declareRequests(const std::tuple<ir::Id, std::string, ir::Id>& key, const std::vector<Site*>& sites);
  const RequestKind& requestsOf(const Site& site) const;
  static Scope constraintScope(const Site& site, const Scope& roles);
  void spawn(const Site& site, const ir::Expr& self, ir::Rule& rule) const;
  void kill(const Site& site, const ir::Expr& self, ir::Rule& rule) const;
  void ask(const Site& site, const ir::Expr& self, ir::Rule& rule) const;
  void serve(const Site& site, const ir::Origin& origin);
  ir::Expr admits(const Site& site, const ir::Expr& session, const ir::Expr& agent) const;

  System& system_;
  std::vector<Site> sites_;
};

} // namespace lowerc::session
