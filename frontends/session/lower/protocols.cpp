#include "frontends/session/lower/lowering.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::session {

using namespace ir;

namespace {

bool leavesIn(const Action& action, const std::string& role) {
  return llvm::any_of(action.participants,
                      [&](const Action::Participant& each) { return each.leaves && each.role.text == role; });
}

class ProtocolLowering {
public:
  ProtocolLowering(System& system, Id id)
      : system_(system), written_(system.syntax.protocols[id]), protocol_(system.protocols[id]),
        session_(Expr::variable("session", Sort::ref(protocol_.owner))), scope_(system) {
    scope_.bindRoles(session_, protocol_);
  }

  void run() {
    warnOfUnreached(system_, protocol_, written_.states, mapToVector(written_.actions, &Action::arrow));
    followRoles();
    for (const Action& action : written_.actions) {
      lower(action);
    }
    if (protocol_.spawner.field == none) {
      system_.warnings.add(code::vacuous, protocol_.origin.place,
                           "no session of " + protocol_.name + " ever exists, since no archetype spawns one");
    }
  }

private:
  void followRoles() {
    const std::set<std::string> all(protocol_.slots.names().begin(), protocol_.slots.names().end());
    auto& mayStay = protocol_.mayStay = {{0, all}};
    for (const Id object : system_.model.objectsOf(protocol_.owner)) {
      mayStay[system_.model.objects[object].location] = all;
    }
    for (std::map<Id, std::set<std::string>> before; std::exchange(before, mayStay) != mayStay;) {
      for (const Action& action : written_.actions) {
        for (const Name& from : action.arrow.from) {
          if (const auto known = before.find(protocol_.states.at(from)); known != before.end()) {
            std::set<std::string>& after = mayStay[protocol_.states.at(action.arrow.to)];
            llvm::copy_if(known->second, std::inserter(after, after.end()),
                          [&](const std::string& role) { return !leavesIn(action, role); });
          }
        }
      }
    }
  }

  void requireStillThere(const Action& action, const Name& role) const {
    for (const Name& from : action.arrow.from) {
      const auto known = protocol_.mayStay.find(protocol_.states.at(from));
      if (known != protocol_.mayStay.end() && !known->second.contains(role.text)) {
        throw Error(code::invalidModel, role.place,
                    inQuotes(role.text) + " has had its last action on every way to " + inQuotes(from.text));
      }
    }
  }

  void lower(const Action& action) {
    Rule rule{.name = protocol_.name + "." + action.name.text,
              .parameters = {{session_.name(), session_.sort()}},
              .events = {{action.name.text}},
              .origin = system_.originOf("action", {action.name.text, action.arrow.from.front().place},
                                         protocol_.origin.element)};
    Table<bool> participants("participant");
    for (const auto& [role, leaves] : action.participants) {
      const Expr player = system_.read(session_, protocol_.slots.at(role).field);
      participants.declare(role, true);
      requireStillThere(action, role);
      rule.guard = rule.guard && !equal(player, nobody());
      rule.events.front().arguments.push_back(player);
      if (leaves) {
        rule.effects.push_back(Effect::assign(player, nobody()));
        rule.effects.push_back(Effect::assign(system_.read(session_, protocol_.hasLeft.at(role.text)), Expr()));
      }
    }
    rule.events.front().arguments.push_back(session_);
    rule.guard = rule.guard && scope_.condition(action.arrow.guard).certain;
    const auto mayWrite = [&](const Names& target) {
      if (target.size() != 2 || !participants.contains(target.front().text)) {
        throw Error(code::invalidModel, target.front().place,
                    "an action assigns only to variables of the roles that take part in it, as ROLE.VARIABLE");
      }
    };
    scope_.assign(action.arrow.assignments, mayWrite, rule);
    const Expr ends = endsSession(action);
    Rule last = rule;
    last.name += " ends it";
    last.guard = last.guard && ends;
    last.effects.push_back({.kind = Effect::Kind::Delete, .object = session_});
    rule.guard = rule.guard && !ends;
    addTransitions(system_, protocol_, action.arrow, session_, rule);
    addTransitions(system_, protocol_, action.arrow, session_, last);
  }

  /// That nobody is left in it, and nothing can come of it: no action follows, or no role is still to be joined.
  Expr endsSession(const Action& action) const {
    if (!llvm::all_of(action.participants, std::mem_fn(&Action::Participant::leaves))) {
      return Expr::boolean(false);
    }
    const bool goesOn = llvm::any_of(written_.actions, [&](const Action& next) {
      return llvm::any_of(next.arrow.from, [&](const Name& from) { return from.text == action.arrow.to.text; });
    });
    std::vector<Expr> conditions;
    for (const std::string& role : protocol_.slots.names()) {
      if (leavesIn(action, role)) {
        continue;
      }
      const auto hasLeft = protocol_.hasLeft.find(role);
      conditions.push_back(!goesOn                              ? equal(scope_[role].value, nobody())
                           : hasLeft != protocol_.hasLeft.end() ? system_.read(session_, hasLeft->second)
                                                                : Expr::boolean(false));
    }
    return allOf(conditions);
  }

  System& system_;
  const Protocol& written_;
  SessionKind& protocol_;
  Expr session_;
  Scope scope_;
};

} // namespace

void lowerProtocols(System& system) {
  for (Id id = 0; id < countOf(system.protocols); ++id) {
    ProtocolLowering(system, id).run();
  }
}

} // namespace lowerc::session
