// A reaction runs on a thread of its own beside the started step, which waits for it before it completes or terminates.
#include "frontends/littlejil/lower/lowering.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::jil {

using namespace ir;

namespace {

/// The leaves that can send what the reaction waits for. If there are none, it comes from outside.
std::set<const Step*> sendersFor(const Tree& tree, const Connector& reaction) {
  const auto matches = [&](const Declaration& each) {
    return each.kind == Declaration::Kind::Message && covers({reaction.subject.type}, each.object);
  };
  std::set<const Step*> senders;
  for (const Site& site : tree) {
    if (site.step->isLeaf() && llvm::any_of(site.step->declarations, matches)) {
      senders.insert(site.written);
    }
  }
  return senders;
}

} // namespace

Reactions::Reactions(Code& code, Activation& step) : code_(code), step_(step), bag_{step.carrier.thread->object} {
  if (step.step().has(Connector::Role::Reaction)) {
    listens_ = code.field(step, "listens", Sort::boolean());
  }
}

void Reactions::open(Rule& rule) const {
  if (listens_) {
    assign(rule, *listens_, Expr());
  }
}

void Reactions::react(const Connector& connector) {
  const Site& site = *step_.body().child(connector);
  thrown_.add(site.thrown, Thrown::many);
  const Expr arrives = code_.builder().addPredicate(code_.labelOf(site) + " is called for", Expr(), {connector.place});
  code_.messages.emplace_back(arrives.id(), &connector);
  // The first idle thread takes the message.
  Expr isNext = listens_.value_or(Expr()) && arrives;
  for (int number = 0; number < code_.options().handlers; ++number) {
    Activation child = activate(code_, site, &step_, code_.addThread(site));
    const Id idle = child.carrier.thread->idle;
    Surroundings around{.posted = code_.location(child, "posted"), .after = idle};
    around.onEnding = [&](Rule& rule, Outcome outcome) { collect(code_, rule, child, outcome, bag_); };
    code_.add(postingRule(code_, child, idle, around.posted, isNext), child.carrier);
    perform(code_, child, around);
    isNext = isNext && !child.carrier.at(idle);
    allIdle_ = allIdle_ && child.carrier.at(idle);
  }
  const std::string bound = std::to_string(code_.options().handlers);
  code_.addBound({.name = code_.labelOf(site), .guard = isNext, .origin = Code::originOf(site)}, step_.carrier,
                 Bound::raisedBy("handlers", code_.options().handlers,
                                 "more than " + bound + " instances of the reaction " + inQuotes(site.step->name) +
                                     " would run at once"));
}

Id Reactions::stopListening(const Ending& way) {
  const Id closing = code_.location(step_, "closing");
  Rule rule = code_.rule(step_, "stops listening", way.from, closing, way.guard);
  rule.agent = way.isAgentsChoice ? code_.agentOf(step_.site) : environment;
  rule.approximate = way.approximate;
  reset(rule, listens_.value_or(Expr()));
  code_.add(std::move(rule), step_.carrier);
  return closing;
}

std::map<Outcome, Id> Reactions::joinFailed(Id closing, Outcome own, const Thrown& possible) {
  if (thrown_.most.empty()) {
    return {};
  }
  const Id joined = code_.location(step_, "reaction failed");
  Rule rule = code_.rule(step_, "joins its reactions", closing, joined, allIdle_ && !isEmpty(code_, thrown_, bag_));
  pour(code_, rule, thrown_, bag_, step_.carrier.thread->bag);
  if (own >= 0) {
    raise(rule, code_.countIn(step_.carrier.thread->bag, own), Expr::number(1));
  }
  code_.add(std::move(rule), step_.carrier);
  return sortOut(code_, step_, joined, possible);
}

void Reactions::close() {
  if (!listens_) {
    return;
  }
  for (const Connector& connector : step_.step().connectors) {
    if (connector.role == Connector::Role::Reaction) {
      react(connector);
    }
  }
  const Expr wentWell = allIdle_ && isEmpty(code_, thrown_, bag_);
  for (const Ending& ending : std::exchange(step_.endings, {})) {
    const Id closing = stopListening(ending);
    step_.endings.push_back({closing, ending.outcome, wentWell});
    step_.passOn(joinFailed(closing, ending.outcome, step_.site.thrown));
  }
  if (step_.done != none) {
    const Id closing = stopListening({std::exchange(step_.done, none), completion});
    code_.jump(step_, "joins its reactions", closing, doneLocation(code_, step_), wentWell);
    std::vector<Raise> raises;
    addRaises(joinFailed(closing, completion, thrown_), step_.done, raises);
    handle(code_, step_, raises);
  }
}

void connectMessages(Code& code) {
  for (const auto& [predicate, reaction] : code.messages) {
    const std::set<const Step*> senders = sendersFor(code.tree(), *reaction);
    std::vector<Expr> isAtWork;
    for (const Step* sender : llvm::map_range(code.tree(), std::mem_fn(&Site::written))) {
      if (senders.contains(sender)) {
        llvm::append_range(isAtWork, code.starts[sender]);
      }
    }
    code.model().predicates[predicate].body = senders.empty() ? Expr() : anyOf(isAtWork);
  }
}

} // namespace lowerc::jil
