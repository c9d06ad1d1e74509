#include "frontends/bpel/lower/control/groups.h"

#include "ir/core/ranges.h"

namespace lowerc::bpel {

using namespace ir;

Group::Group(Round& round, Threads& threads, Faults& faults, const Site& site, std::optional<Expr> isCutShort)
    : threads_(threads), faults_(faults), site_(site), isCutShort_(std::move(isCutShort)), inside_(site.context) {
  Catcher& catcher = *site.context.catcher;
  const bool isOwn = catcher.site.context.thread == site.context.thread;
  hasFault_ = isOwn ? faults.isSignalled(catcher) : Expr::boolean(false);
  const Expr own = hasFault_ || isCutShort_.value_or(Expr::boolean(false));
  inside_.stop = site.context.stop || own;
  if (!site.context.stop.isFalse() && !own.isFalse()) {
    inside_.stop = round.builder.addPredicate(site.label + " stops", inside_.stop, {site.origin.place});
  }
}

Context Group::addThread(const std::string& name, const Place& place) {
  Context context = threads_.addThread(name, place, inside_);
  members_.push_back(context.thread);
  return context;
}

Site Group::addWaiting(const std::string& suffix, const std::vector<Expr>& held) {
  const Site closing = site_.at(threads_.addLocation(site_.shielded(), suffix)).shielded();
  for (const Expr& field : held) {
    threads_.releaseAt(closing, field);
  }
  waiting_.emplace_back(closing, held);
  Site site = closing.within(inside_);
  site.context.isSupervising = true;
  return site;
}

void Group::close(const Point& next) {
  const std::vector<Move> moves =
      mapToVector(members_, [&](const Id member) { return threads_.move(member, none, Threads::idle); });
  const Expr areQuiet = threads_.areQuiet(members_);
  const Expr& outerStop = site_.context.stop;
  for (const auto& [waiting, held] : waiting_) {
    Transaction transaction = threads_.releasing(members_);
    transaction.reset(held);
    if (isCutShort_) {
      transaction.write(*isCutShort_, Expr::boolean(false));
    }
    const auto terminate = [&, &waiting = waiting](const Expr& cause, const Point& to) {
      threads_.step(waiting.awaiting(cause && areQuiet), "is terminated", transaction, {},
                    event("terminate", {site_.label}), to, moves);
    };
    if (!hasFault_.isFalse()) {
      terminate(hasFault_, faults_.landingOf(*site_.context.catcher).from);
    }
    if (!outerStop.isFalse()) {
      terminate(outerStop && !hasFault_, {threads_.terminated(site_.context)});
    }
    if (isCutShort_) {
      terminate(*isCutShort_ && !outerStop && !hasFault_, next);
    }
  }
}

} // namespace lowerc::bpel
