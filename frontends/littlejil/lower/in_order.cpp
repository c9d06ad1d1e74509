// Sequential and try steps, which differ only in where a substep's completion leads.
#include "frontends/littlejil/lower/lowering.h"

namespace lowerc::jil {

using namespace ir;

namespace {

class InOrder {
public:
  InOrder(Code& code, Activation& step) : code_(code), step_(step), tries_(step.step().kind == Step::Kind::Try) {}

  void run(Id from) {
    for (const Site* child : step_.body().substeps()) {
      if (from != none) {
        const Id next = code_.location(step_, "after " + child->step->name);
        substep(*child, from, next);
        from = !tries_ || code_.exceptions().mayBePassedOver(*child) ? next : none;
      }
    }
    if (tries_ && from != none) {
      step_.endings.push_back({from, code_.exceptions().exhaustionOf(step_.body())});
    } else if (!tries_) {
      step_.done = from;
    }
    handle(code_, step_, raises_);
  }

private:
  void substep(const Site& site, Id head, Id next) {
    const Connector& connector = *site.connector;
    if (connector.upper == 0) {
      code_.jump(step_, "skips", head, next);
      return;
    }
    const bool repeats = connector.upper > 1 && (!tries_ || code_.exceptions().mayContinueAfter(site));
    const Repetition repetition(code_, step_, connector, repeats);
    Activation child = activate(code_, site, &step_, step_.carrier);
    Surroundings around{code_.location(child, "posted"), [&](Rule& rule) { repetition.count(rule); }};
    postOrSkip(child, repetition, head, around.posted, next);
    if (connector.isOptional()) {
      Rule declined = optOut(code_, child, around.posted, next);
      declined.guard = !repetition.isDue();
      repetition.clear(declined);
      code_.add(std::move(declined), step_.carrier);
    }
    const Id again = repeats ? head : next;
    around.exits[completion] = tries_ ? doneLocation(code_, step_) : again;
    perform(code_, child, around);
    addRaises(around.exits, again, raises_);
  }

  void postOrSkip(const Activation& child, const Repetition& repetition, Id head, Id posted, Id next) {
    const Connector& connector = *child.site.connector;
    const auto isWanted = [&](Rule& rule) {
      return repetition.isAllowed() && asksForInstance(code_, rule, step_, connector, repetition.isDue());
    };
    Rule skip = code_.rule(child, "is passed", head, next);
    skip.guard = !isWanted(skip);
    repetition.clear(skip);
    code_.add(std::move(skip), step_.carrier);

    Rule posting = code_.rule(child, "posted", head, posted);
    posting.guard = isWanted(posting);
    waitOnceWanted(code_, posting, child);
    post(code_, posting, child);
    code_.add(std::move(posting), step_.carrier);
  }

  Code& code_;
  Activation& step_;
  bool tries_;
  std::vector<Raise> raises_;
};

} // namespace

void runInOrder(Code& code, Activation& step, Id started) {
  InOrder(code, step).run(started);
}

} // namespace lowerc::jil
