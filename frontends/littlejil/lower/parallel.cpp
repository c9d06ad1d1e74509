// A parallel step has a thread for each instance of a substep. The first exception halts it: a sibling that is still
// posted counts as retracted and stays where it is, so that `continue` can post it again.
#include "frontends/littlejil/lower/lowering.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::jil {

using namespace ir;

namespace {

class Parallel {
public:
  Parallel(Code& code, Activation& step) : code_(code), step_(step) {}

  void run(Id started) {
    for (const Site* child : step_.body().substeps()) {
      addBranches(*child);
    }
    if (!raised_.most.empty()) {
      code_.grow(step_.site, branches_.size() * branches_.size() / eventsPerStep);
      isHalted_ = code_.scratchField(step_, "halted", Sort::boolean());
    }
    waiting_ = code_.location(step_, "waiting");
    fork(started);
    for (Branch& branch : branches_) {
      runBranch(branch);
    }
    Rule join = code_.rule(step_, "joins", waiting_, doneLocation(code_, step_), !isHalted_);
    for (const Branch& branch : branches_) {
      release(join, branch, branch.ended);
    }
    code_.add(std::move(join), step_.carrier);
    if (!raised_.most.empty()) {
      handleExceptions();
    }
  }

private:
  struct Branch {
    Activation step;
    /// Which instance of its substep it is, from 0.
    int number;
    /// Whether it lies beyond the bound on instances, and so is posted but cannot start.
    bool isCut;
    /// Where it waits to post itself; `none` if its parent posts it.
    Id pending = none;
    /// Where it then waits for its channels, if it has a location for that.
    Id wanted = none;
    Id posted = none;
    Id ended = none;
    /// That the instance before it has made way, and that no further instance will come.
    Expr mayFollow;
    std::optional<Expr> isOver;
    /// The next instance's `mayFollow`.
    std::optional<Expr> hasMadeWay;

    const Connector& connector() const { return *step.site.connector; }
    bool isOptional() const { return connector().isOptional() && number >= connector().lower; }
  };

  void addBranches(const Site& site) {
    constexpr int usualInstances = 3;
    constexpr int mostUnasked = 32;
    const Connector& connector = *site.connector;
    const int spare = connector.upper - connector.lower;
    const int allowed = code_.options().instances.value_or(spare > mostUnasked ? usualInstances : spare);
    const std::int64_t count = std::int64_t{connector.lower} + std::min(spare, allowed + 1);
    raised_.add(site.thrown, connector.upper);
    std::optional<Expr> isOver;
    for (int number = 0; number < count; ++number) {
      Branch branch{activate(code_, site, &step_, code_.addThread(site)), number, number - connector.lower >= allowed};
      const bool postsItself = connector.isConditional() || readsChannel(site) || number > connector.lower;
      if (postsItself && number > 0) {
        if (!isOver) {
          isOver = code_.scratchField(step_, "no more " + site.step->name, Sort::boolean());
        }
        branch.mayFollow = code_.scratchField(step_, "next " + site.step->name, Sort::boolean());
        branches_.back().hasMadeWay = branch.mayFollow;
        branches_.back().isOver = branch.isOver = isOver;
      }
      branch.pending = postsItself ? code_.location(branch.step, "pending") : none;
      branch.posted = code_.location(branch.step, "posted");
      branch.ended = code_.builder().addLocation(branch.step.carrier.thread->object, "ended");
      branches_.push_back(std::move(branch));
    }
  }

  void fork(Id started) {
    Rule rule = code_.rule(step_, "forks", started, waiting_);
    for (const Branch& branch : branches_) {
      const Carrier& thread = branch.step.carrier;
      rule.moves.push_back({thread.self, thread.thread->idle, branch.pending != none ? branch.pending : branch.posted});
      if (branch.pending == none) {
        post(code_, rule, branch.step);
      }
    }
    code_.add(std::move(rule), step_.carrier);
  }

  static void release(Rule& rule, const Branch& branch, Id from) {
    rule.moves.push_back({branch.step.carrier.self, from, branch.step.carrier.thread->idle});
  }

  static void set(Rule& rule, const std::optional<Expr>& flag) {
    if (flag) {
      assign(rule, *flag, Expr());
    }
  }

  void postItself(Branch& branch) {
    const Activation& child = branch.step;
    const Expr isDue = Expr::boolean(branch.number < branch.connector().lower);
    const auto isWanted = [&](Rule& rule) { return asksForInstance(code_, rule, step_, branch.connector(), isDue); };
    Rule skip = code_.rule(child, "is passed", branch.pending, branch.ended);
    skip.guard = !isHalted_ && (branch.isOver.value_or(Expr::boolean(false)) || (branch.mayFollow && !isWanted(skip)));
    set(skip, branch.isOver);
    code_.add(std::move(skip), child.carrier);

    Rule posting = code_.rule(child, "posted", branch.pending, branch.posted);
    posting.guard = !isHalted_ && branch.mayFollow && isWanted(posting);
    branch.wanted = waitOnceWanted(code_, posting, child);
    if (branch.wanted != none) {
      posting.guard = !isHalted_;
    }
    post(code_, posting, child);
    if (!branch.isOptional()) {
      set(posting, branch.hasMadeWay);
    }
    code_.add(std::move(posting), child.carrier);
  }

  void runBranch(Branch& branch) {
    const Carrier& thread = branch.step.carrier;
    if (branch.pending != none) {
      postItself(branch);
    }
    if (branch.isOptional()) {
      Rule declined = optOut(code_, branch.step, branch.posted, branch.ended);
      declined.guard = !isHalted_;
      set(declined, branch.isOver);
      code_.add(std::move(declined), thread);
    }
    if (branch.isCut) {
      const int allowed = branch.number - branch.connector().lower;
      code_.addBound(code_.rule(branch.step, "instances", branch.posted, branch.posted, !isHalted_), thread,
                     Bound::raisedBy("instances", allowed,
                                     "more than " + std::to_string(allowed) + " optional instances of " +
                                         inQuotes(branch.step.step().name) + " would start"));
      return;
    }
    Surroundings around{.posted = branch.posted, .after = branch.ended};
    around.onLeaving = [&](Rule& rule) {
      rule.guard = rule.guard && !isHalted_;
      if (branch.isOptional()) {
        set(rule, branch.hasMadeWay);
      }
    };
    around.onEnding = [&](Rule& rule, Outcome outcome) {
      if (outcome != completion) {
        halt(rule, branch, outcome);
      }
    };
    perform(code_, branch.step, around);
  }

  void halt(Rule& rule, const Branch& failed, Outcome outcome) {
    assign(rule, isHalted_, Expr());
    collect(code_, rule, failed.step, outcome, step_.carrier.thread->bag);
    for (const Branch& other : branches_) {
      if (&other != &failed) {
        rule.events.push_back(code_.event("retracted", other.step, !isHalted_ && other.step.carrier.at(other.posted)));
      }
    }
  }

  void releaseAll(Id from, Id to) {
    Rule rule = code_.rule(step_, "releases", from, to);
    for (const Branch& branch : branches_) {
      release(rule, branch, none);
      rule.effects.push_back(Effect::assign(branch.step.instance, defaultFor(branch.step.instance)));
    }
    code_.add(std::move(rule), step_.carrier);
  }

  void handleExceptions() {
    std::vector<Expr> allRest = {isHalted_};
    const Id resume = code_.location(step_, "continuing");
    Rule repost = code_.rule(step_, "continues", resume, waiting_);
    reset(repost, isHalted_);
    for (const Branch& branch : branches_) {
      const Carrier& thread = branch.step.carrier;
      const auto isAt = [&](Id location) { return location != none ? thread.at(location) : Expr::boolean(false); };
      allRest.push_back(anyOf({isAt(branch.ended), isAt(branch.posted), isAt(branch.pending), isAt(branch.wanted)}));
      postAgain(code_, repost, branch.step, thread.at(branch.posted));
    }
    const auto mayContinue = [&](const Branch& each) { return code_.exceptions().mayContinueAfter(each.step.site); };
    if (llvm::any_of(branches_, mayContinue)) {
      code_.add(std::move(repost), step_.carrier);
    }
    std::vector<Raise> raises;
    const Id halted = code_.location(step_, "halted");
    code_.jump(step_, "comes to rest", waiting_, halted, allOf(allRest));
    addRaises(sortOut(code_, step_, halted, raised_), resume, raises);

    // The handlers' ways out are made afresh, so that each can pass through the release of the threads.
    const Id done = std::exchange(step_.done, none);
    const std::size_t known = step_.endings.size();
    handle(code_, step_, raises);
    if (const Id completes = std::exchange(step_.done, done); completes != none) {
      releaseAll(completes, done);
    }
    if (const Id restarts = std::exchange(step_.restart, none); restarts != none) {
      releaseAll(restarts, restartLocation(code_, step_));
    }
    for (Ending& ending : llvm::drop_begin(step_.endings, known)) {
      const Id released = code_.location(step_, "failing");
      releaseAll(std::exchange(ending.from, released), released);
    }
  }

  Code& code_;
  Activation& step_;
  std::deque<Branch> branches_;
  Thrown raised_;
  Expr isHalted_ = Expr::boolean(false);
  Id waiting_ = none;
};

} // namespace

void runParallel(Code& code, Activation& step, Id started) {
  Parallel(code, step).run(started);
}

} // namespace lowerc::jil
