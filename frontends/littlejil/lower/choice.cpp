// A choice step posts its alternatives together, and the one that starts retracts the others.
#include "frontends/littlejil/lower/lowering.h"

namespace lowerc::jil {

using namespace ir;

namespace {

class Choice {
public:
  Choice(Code& code, Activation& step) : code_(code), step_(step) {}

  void run(Id started) {
    Id from = started;
    for (const Site* child : step_.body().substeps()) {
      if (child->connector->upper > 0) {
        from = addAlternative(*child, from);
      }
    }
    code_.grow(step_.site, alternatives_.size() * alternatives_.size() / eventsPerStep);
    offering_ = code_.location(step_, "offering");
    Rule offer = code_.rule(step_, "offers", from, offering_);
    Expr noneIsLeft;
    for (const Alternative& each : alternatives_) {
      noneIsLeft = noneIsLeft && !each.isLeft;
      if (!each.isPosted) {
        post(code_, offer, each.step, each.isLeft);
      }
    }
    code_.add(std::move(offer), step_.carrier);
    if (const Id exhaustion = code_.exceptions().exhaustionOf(step_.body()); exhaustion != none) {
      step_.endings.push_back({offering_, exhaustion, noneIsLeft});
    }
    std::vector<Raise> raises;
    for (Alternative& each : alternatives_) {
      addRaises(runAlternative(each), started, raises);
    }
    handle(code_, step_, raises);
  }

private:
  struct Alternative {
    Activation step;
    Repetition repetition;
    /// Whether it may still be chosen this time round.
    Expr isLeft;
    std::optional<Expr> isDeclined;
    /// For one that is posted by a rule of its own, once its channels allow.
    std::optional<Expr> isPosted;

    Expr isOffered() const { return isPosted.value_or(isLeft); }
  };

  /// Returns the location at which its predicate has been read.
  Id addAlternative(const Site& site, Id from) {
    const Connector& connector = *site.connector;
    Alternative& added = alternatives_.emplace_back(
        Alternative{activate(code_, site, &step_, step_.carrier),
                    Repetition(code_, step_, connector, code_.exceptions().mayContinueAfter(site))});
    added.isLeft = added.repetition.isAllowed();
    if (connector.isOptional()) {
      added.isDeclined = code_.scratchField(step_, "declined " + site.step->name, Sort::boolean());
      added.isLeft = added.isLeft && !*added.isDeclined;
    }
    if (readsChannel(site)) {
      added.isPosted = code_.scratchField(step_, "posted " + site.step->name, Sort::boolean());
    }
    if (!connector.isConditional()) {
      return from;
    }
    const Expr isWanted = code_.scratchField(step_, "wants " + site.step->name, Sort::boolean());
    const Id next = code_.location(step_, "asked about " + site.step->name);
    Rule ask = code_.rule(added.step, "is asked about", from, next);
    assign(ask, isWanted, asksForInstance(code_, ask, step_, connector, added.repetition.isDue()));
    code_.add(std::move(ask), step_.carrier);
    added.isLeft = added.isLeft && isWanted;
    return next;
  }

  std::map<Outcome, Id> runAlternative(Alternative& chosen) {
    if (chosen.isPosted) {
      Rule posting = postingRule(code_, chosen.step, offering_, offering_, chosen.isLeft && !*chosen.isPosted);
      assign(posting, *chosen.isPosted, Expr());
      code_.add(std::move(posting), step_.carrier);
    }
    if (chosen.isDeclined) {
      Rule declined = optOut(code_, chosen.step, offering_, offering_);
      declined.guard = chosen.isOffered() && !chosen.repetition.isDue();
      assign(declined, *chosen.isDeclined, Expr());
      if (chosen.isPosted) {
        reset(declined, *chosen.isPosted);
      }
      code_.add(std::move(declined), step_.carrier);
    }
    Surroundings around{offering_, [&](Rule& rule) { take(chosen, rule); }};
    around.exits[completion] = doneLocation(code_, step_);
    perform(code_, chosen.step, around);
    return around.exits;
  }

  void take(const Alternative& chosen, Rule& rule) const {
    rule.guard = rule.guard && chosen.isOffered();
    chosen.repetition.count(rule);
    for (const Alternative& other : alternatives_) {
      if (&other != &chosen) {
        rule.events.push_back(code_.event("retracted", other.step, other.isOffered()));
        rule.effects.push_back(Effect::assign(other.step.instance, defaultFor(other.step.instance)));
      }
      if (other.isPosted) {
        reset(rule, *other.isPosted);
      }
    }
  }

  Code& code_;
  Activation& step_;
  std::deque<Alternative> alternatives_;
  Id offering_ = none;
};

} // namespace

void runChoice(Code& code, Activation& step, Id started) {
  Choice(code, step).run(started);
}

} // namespace lowerc::jil
