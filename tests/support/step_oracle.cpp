#include "tests/support/step_oracle.h"

#include <algorithm>
#include <functional>

namespace lowerc::test {
namespace {

using Phase = StepInstance::Phase;

struct Transition {
  std::string events;
  StepInstance after;
  int posted;
};

bool hasEnded(const StepInstance& instance) {
  return instance.phase >= Phase::Completed;
}

/// The moves of one instance, with those of all that are under it.
class Mover {
public:
  Mover(const JilProcess& process, const StepInstance& self, int posted, bool isOptional)
      : process_(process), self_(self), step_(process[self.step]), posted_(posted), isOptional_(isOptional) {}

  std::vector<Transition> run() {
    switch (self_.phase) {
    case Phase::Posted:
      leavePosting();
      break;
    case Phase::Starting:
      requisites("pre", "started", Phase::Working);
      break;
    case Phase::Working:
      work();
      break;
    case Phase::Handling:
      handle();
      break;
    case Phase::Done:
      enter(begin(), "completing", Phase::Completing);
      break;
    case Phase::Completing:
      requisites("post", "completed", Phase::Completed);
      break;
    case Phase::Failing:
      terminate(begin(), self_.leaving);
      break;
    default:
      break;
    }
    return std::move(moves_);
  }

private:
  Transition begin() const { return {"", self_, posted_}; }

  void say(Transition& move, const std::string& event, const StepInstance& about, const std::string& more = "") const {
    move.events += event + "(" + process_[about.step].name + "#" + std::to_string(about.id) + more + ") ";
  }

  void enter(Transition move, const std::string& event, Phase phase) {
    say(move, event, self_);
    move.after = {self_.step, self_.id, self_.link, self_.number, phase};
    moves_.push_back(std::move(move));
  }

  void terminate(Transition move, const std::multiset<std::string>& exceptions) {
    std::string names;
    for (const std::string& each : std::set(exceptions.begin(), exceptions.end())) {
      names += "," + each;
    }
    say(move, "terminated", self_, names);
    move.after = {.step = self_.step,
                  .id = self_.id,
                  .link = self_.link,
                  .number = self_.number,
                  .phase = Phase::Terminated,
                  .leaving = exceptions};
    moves_.push_back(std::move(move));
  }

  void turn(Transition move, Phase phase) {
    move.after.phase = phase;
    moves_.push_back(std::move(move));
  }

  StepInstance post(Transition& move, int link, int number) const {
    const StepInstance child{step_.links[link].step, ++move.posted, link, number};
    say(move, "posted", child);
    return child;
  }

  void leavePosting() {
    enter(begin(), "starting", Phase::Starting);
    if (isOptional_) {
      enter(begin(), "optedout", Phase::OptedOut);
    }
    if (step_.hasDeadline) {
      terminate(begin(), {"DeadlineExpired"});
    }
  }

  /// Calls `see` with each move of one child, already put in its place.
  void moveChild(std::vector<StepInstance> StepInstance::* list, std::size_t index,
                 const std::function<void(Transition, const StepInstance&)>& see) const {
    const StepInstance& child = (self_.*list)[index];
    const JilStep::Link& link = step_.links[child.link];
    for (const Transition& inner :
         Mover(process_, child, posted_, link.role == "sub" && child.number >= link.lower).run()) {
      Transition move{inner.events, self_, inner.posted};
      (move.after.*list)[index] = inner.after;
      see(std::move(move), inner.after);
    }
  }

  int nextLink(const std::string& role) const {
    int link = self_.next;
    while (link < static_cast<int>(step_.links.size()) && step_.links[link].role != role) {
      ++link;
    }
    return link < static_cast<int>(step_.links.size()) ? link : -1;
  }

  void requisites(const std::string& role, const std::string& event, Phase then) {
    if (!self_.children.empty()) {
      moveChild(&StepInstance::children, 0, [&](Transition move, const StepInstance& child) {
        move.after.leaving = child.phase == Phase::Terminated ? child.leaving : self_.leaving;
        move.after.children.resize(hasEnded(child) ? 0 : 1);
        turn(move, child.phase == Phase::Terminated ? Phase::Failing : self_.phase);
      });
    } else if (const int link = nextLink(role); link >= 0) {
      Transition move = begin();
      move.after.children.push_back(post(move, link, 0));
      move.after.next = link + 1;
      moves_.push_back(move);
    } else {
      enter(begin(), event, then);
    }
  }

  void work() {
    if (step_.kind == "leaf") {
      turn(begin(), Phase::Done);
      for (const std::string& exception : step_.exceptions) {
        terminate(begin(), {exception});
      }
      if (step_.hasDeadline) {
        terminate(begin(), {"DeadlineExpired"});
      }
    } else if (step_.kind == "parallel") {
      parallel();
    } else if (step_.kind == "choice") {
      choice();
    } else {
      inOrder();
    }
  }

  int madeOf(int link) const { return self_.made.contains(link) ? self_.made.at(link) : 0; }

  /// A sequential, try or choice step reacts to its one running substep.
  void follow(Transition move, const StepInstance& child) {
    move.after.children.assign(hasEnded(child) ? 0 : 1, child);
    move.after.raised = child.phase == Phase::Terminated ? child.leaving : self_.raised;
    const bool isDone = child.phase == Phase::Completed && step_.kind != "sequential";
    turn(move, isDone ? Phase::Done : child.phase == Phase::Terminated ? Phase::Handling : Phase::Working);
  }

  void exhaust() {
    Transition move = begin();
    move.after.leaving = {"NoMoreAlternatives"};
    turn(move, Phase::Failing);
  }

  void inOrder() {
    const int link = nextLink("sub");
    Transition move = begin();
    if (!self_.children.empty()) {
      moveChild(&StepInstance::children, 0, [&](Transition each, const StepInstance& child) {
        each.after.next = child.phase == Phase::OptedOut ? link + 1 : self_.next;
        follow(each, child);
      });
    } else if (link < 0) {
      step_.kind == "try" ? exhaust() : turn(move, Phase::Done);
    } else if (madeOf(link) == step_.links[link].upper) {
      move.after.next = link + 1;
      moves_.push_back(move);
    } else {
      move.after.children.push_back(post(move, link, move.after.made[link]++));
      moves_.push_back(move);
    }
  }

  void choice() {
    Transition offer = begin();
    for (int link = 0; link < static_cast<int>(step_.links.size()); ++link) {
      if (step_.links[link].role == "sub" && madeOf(link) < step_.links[link].upper && !self_.declined.contains(link)) {
        offer.after.children.push_back(post(offer, link, madeOf(link)));
      }
    }
    if (self_.children.empty()) {
      offer.events.empty() ? exhaust() : moves_.push_back(offer);
    }
    for (std::size_t index = 0; index < self_.children.size(); ++index) {
      moveChild(&StepInstance::children, index, [&](Transition move, const StepInstance& child) {
        if (child.phase == Phase::OptedOut) {
          move.after.declined.insert(child.link);
          std::erase(move.after.children, child);
          moves_.push_back(move);
          return;
        }
        move.after.made[child.link] = child.number + 1;
        for (const StepInstance& other : self_.children) {
          if (other.id != child.id) {
            say(move, "retracted", other);
          }
        }
        follow(move, child);
      });
    }
  }

  void fork() {
    Transition move = begin();
    move.after.next = 1;
    for (int link = 0; link < static_cast<int>(step_.links.size()); ++link) {
      const JilStep::Link& each = step_.links[link];
      for (int number = 0; each.role == "sub" && number <= each.lower && number < each.upper; ++number) {
        move.after.children.push_back(post(move, link, number));
      }
    }
    moves_.push_back(move);
  }

  /// An optional instance that has left its posting, other than by opting out, is followed by another.
  bool postFollower(std::size_t index) {
    const StepInstance& child = self_.children[index];
    const JilStep::Link& link = step_.links[child.link];
    const bool isLast = index + 1 == self_.children.size() || self_.children[index + 1].link != child.link;
    if (self_.isHalted || !isLast || child.number + 1 >= link.upper || child.phase == Phase::Posted ||
        child.phase == Phase::OptedOut) {
      return false;
    }
    Transition move = begin();
    const StepInstance follower = post(move, child.link, child.number + 1);
    move.after.children.insert(move.after.children.begin() + static_cast<int>(index) + 1, follower);
    moves_.push_back(move);
    return true;
  }

  void parallel() {
    if (self_.next == 0) {
      fork();
      return;
    }
    bool isOver = true;
    for (std::size_t index = 0; index < self_.children.size(); ++index) {
      isOver = !postFollower(index) && isOver && hasEnded(self_.children[index]);
      moveChild(&StepInstance::children, index, [&](Transition move, const StepInstance& child) {
        if (child.phase == Phase::Terminated) {
          move.after.isHalted = true;
          move.after.raised.insert(child.leaving.begin(), child.leaving.end());
          for (StepInstance& other : move.after.children) {
            if (other.phase == Phase::Posted) {
              say(move, "retracted", other);
              other.phase = Phase::Retracted;
            }
          }
        }
        moves_.push_back(move);
      });
    }
    if (isOver) {
      turn(begin(), self_.isHalted ? Phase::Handling : Phase::Done);
    }
  }

  static void earn(StepInstance& owner, const JilStep::Link& handler) {
    if (handler.role == "rethrow") {
      owner.leaving.insert(handler.exception);
    } else {
      owner.continuations.insert(handler.role);
    }
  }

  void startHandler(const std::string& exception) {
    Transition taken = begin();
    taken.after.raised.erase(taken.after.raised.find(exception));
    bool isHandled = false;
    for (int link = 0; link < static_cast<int>(step_.links.size()); ++link) {
      Transition move = taken;
      if (step_.links[link].exception != exception) {
        continue;
      }
      isHandled = true;
      step_.links[link].step < 0 ? earn(move.after, step_.links[link])
                                 : move.after.handlers.push_back(post(move, link, 0));
      moves_.push_back(move);
    }
    if (!isHandled) {
      taken.after.leaving.insert(exception);
      taken.after.continuations.insert("must fail");
      moves_.push_back(taken);
    }
  }

  void handle() {
    for (const std::string& exception : std::set(self_.raised.begin(), self_.raised.end())) {
      startHandler(exception);
    }
    for (std::size_t index = 0; index < self_.handlers.size(); ++index) {
      moveChild(&StepInstance::handlers, index, [&](Transition move, const StepInstance& child) {
        if (child.phase == Phase::Completed) {
          earn(move.after, step_.links[child.link]);
        } else if (child.phase == Phase::Terminated) {
          move.after.leaving.insert(child.leaving.begin(), child.leaving.end());
          move.after.continuations.insert("must fail");
        }
        std::erase_if(move.after.handlers, hasEnded);
        moves_.push_back(move);
      });
    }
    if (self_.raised.empty() && self_.handlers.empty()) {
      goOn();
    }
  }

  void goOn() {
    if (self_.continuations.contains("restart") && !self_.continuations.contains("must fail")) {
      enter(begin(), "starting", Phase::Starting);
    }
    if (!self_.leaving.empty()) {
      turn(begin(), Phase::Failing);
      return;
    }
    if (self_.continuations.contains("complete")) {
      turn(begin(), Phase::Done);
    }
    if (self_.continuations.contains("continue")) {
      Transition move = begin();
      move.after.continuations.clear();
      move.after.isHalted = false;
      for (StepInstance& child : move.after.children) {
        if (child.phase == Phase::Retracted) {
          child = post(move, child.link, child.number);
        }
      }
      turn(move, Phase::Working);
    }
  }

  const JilProcess& process_;
  const StepInstance& self_;
  const JilStep& step_;
  int posted_;
  bool isOptional_;
  std::vector<Transition> moves_;
};

} // namespace

std::strong_ordering StepInstance::operator<=>(const StepInstance& other) const {
  const auto key = [](const StepInstance& of) {
    return std::tie(of.step, of.id, of.link, of.number, of.phase, of.next, of.made, of.declined, of.isHalted, of.raised,
                    of.leaving, of.continuations);
  };
  const auto compare = [](const std::vector<StepInstance>& left, const std::vector<StepInstance>& right) {
    return std::lexicographical_compare_three_way(left.begin(), left.end(), right.begin(), right.end());
  };
  std::strong_ordering order = key(*this) <=> key(other);
  if (std::is_eq(order)) {
    order = compare(children, other.children);
  }
  return std::is_eq(order) ? compare(handlers, other.handlers) : order;
}

std::vector<std::pair<std::string, OracleState>> oracleSteps(const JilProcess& process, const OracleState& state) {
  if (state.second == 0) {
    return {{"posted(" + process.front().name + "#1) ", {{0, 1}, 1}}};
  }
  std::vector<std::pair<std::string, OracleState>> steps;
  for (Transition& move : Mover(process, state.first, state.second, false).run()) {
    steps.emplace_back(std::move(move.events), OracleState(std::move(move.after), move.posted));
  }
  return steps;
}

} // namespace lowerc::test
