// Lowers activities by the translation of the MCWS paper, extended with data and faults: an activity is a piece of its
// thread's automaton between two locations, and each branch of a flow is a thread of its own.
#include "frontends/bpel/activities.h"

#include "frontends/bpel/alarms.h"
#include "frontends/bpel/built_in_properties.h"
#include "frontends/bpel/contents.h"
#include "frontends/bpel/copy.h"
#include "frontends/bpel/expressions.h"
#include "frontends/bpel/links.h"
#include "frontends/bpel/messaging.h"

#include <algorithm>

namespace lowerc::bpel {

using namespace ir;
using Kind = Activity::Kind;

namespace {

/// What is initialised after whichever of several alternatives runs.
class Meet {
public:
  void add(const Initialised& alternative) { common_ = common_ ? *common_ & alternative : alternative; }
  Initialised result() const { return common_.value_or(Initialised()); }

private:
  std::optional<Initialised> common_;
};

/// Each function takes what is initialised before the activity, and returns what is after it.
class Lowering {
public:
  explicit Lowering(Round& round)
      : round_(round), builder_(round.builder), control_(round), partners_(round),
        messaging_(round, control_, partners_), links_(round, control_) {
    for (const Variable& variable : round.process.variables) {
      variableNames_[&variable] = uniqueVariables_.take(variable.name);
    }
  }

  void run() {
    const Activity& root = *round_.process.root;
    const Context context{round_.object, round_.origin.element};
    const Site site{
        context, round_.origin, root.name, {builder_.addLocation(round_.object, "start", round_.origin.element)}};
    control_.addEndings();
    scope(root, site, {}, {control_.doneLocation()});
    partners_.finish();
    control_.finish();
    addBuiltInProperties(round_, control_, partners_.owesReply(), starts_);
  }

private:
  Id addLocation(const Site& site, const std::string& suffix) {
    return builder_.addLocation(site.context.thread, site.label + " " + suffix, site.origin.element);
  }

  /// A location for an activity to start from, named after the first thing that happens there.
  Point startOf(const Activity& activity, const Context& context) {
    const Activity* first = &activity;
    while (first->kind == Kind::Sequence && first->targets.empty()) {
      first = first->children.front().get();
    }
    return {builder_.addLocation(context.thread, first->name + (first->targets.empty() ? "" : " joining"),
                                 context.element)};
  }

  Id addElement(const Activity& activity, const Context& context) {
    const Id element = builder_.addElement(activity.word, activity.name, activity.place, context.element);
    describe(element, activity.exchange, activity.kind == Kind::Invoke);
    return element;
  }

  void describe(Id element, const Exchange& exchange, bool isInvoke) {
    if (exchange.operation == nullptr) {
      return;
    }
    auto& attributes = round_.model().outline[element].attributes;
    attributes = {{"partnerLink", exchange.partnerLink->name},
                  {"portType", exchange.operation->portType},
                  {"operation", exchange.operation->name}};
    if (exchange.sent != nullptr) {
      attributes.emplace_back(isInvoke ? "inputVariable" : "variable", exchange.sent->name);
    }
    if (exchange.received != nullptr) {
      attributes.emplace_back(isInvoke ? "outputVariable" : "variable", exchange.received->name);
    }
  }

  /// The activity with its links.
  Initialised lower(const Activity& activity, Context context, Point from, const Point& to, const Initialised& before) {
    context.element = addElement(activity, context);
    Site site{
        context, {activity.place, context.element}, round_.model().outline[context.element].label, std::move(from)};
    return locatedAt(activity.place, [&] {
      Initialised running = before;
      if (!activity.targets.empty()) {
        const Point run{builder_.addLocation(context.thread, site.label)};
        running = links_.join(site, activity, before, run, to);
        site.from = run;
      }
      noteStart(site);
      Point end = activity.sources.empty() ? to : Point{addLocation(site, "completed")};
      end.events.insert(end.events.begin(), event("completed", {site.label}));
      const Initialised after = perform(activity, site, running, end);
      if (!activity.sources.empty()) {
        links_.evaluate(site.at(end.location), activity, after, to);
      }
      return activity.targets.empty() || !activity.suppressesJoinFailure ? after : before;
    });
  }

  void noteStart(Site& site) {
    const Id thread = site.context.thread;
    round_.model().classes[round_.model().objects[thread].owner].locations[site.from.location].element =
        site.origin.element;
    site.from.events.push_back(event("started", {site.label}));
    if (!site.context.inHandler) {
      starts_.push_back({site.origin, round_.at(thread, site.from.location)});
    }
  }

  Initialised perform(const Activity& activity, const Site& site, const Initialised& before, const Point& to) {
    switch (activity.kind) {
    case Kind::Receive:
      return messaging_.take(messaging_.listen(site, {activity.exchange}, round_.begin()), activity.exchange,
                             round_.begin(before), to);
    case Kind::Reply:
      return messaging_.reply(site, activity, before, to);
    case Kind::Invoke:
    case Kind::Scope:
      return scope(activity, site, before, to);
    case Kind::Exit:
      control_.exit(site);
      return before;
    case Kind::Throw:
      return raise(activity, site, before);
    case Kind::Sequence:
      return sequence(activity, site, before, to);
    case Kind::If:
      return conditional(activity, site, before, to);
    case Kind::Pick:
      return pick(activity, site, before, to);
    case Kind::While:
    case Kind::RepeatUntil:
      return loop(activity, site, before, to);
    case Kind::Flow:
      return flow(activity, site, before, to);
    case Kind::Assign:
    case Kind::Empty:
    case Kind::Wait:
      break;
    }
    return atomic(activity, site, before, to);
  }

  Initialised atomic(const Activity& activity, const Site& site, const Initialised& before, const Point& to) {
    Transaction transaction = round_.begin(before);
    for (const Copy& copy : activity.copies) {
      performCopy(copy, transaction, round_.variables, round_.schemas);
    }
    for (const Branch& alarm : activity.branches) {
      evaluateAlarm(alarm, transaction, round_.variables);
    }
    control_.step(site, "", transaction, {}, event(activity.word, {site.label}), to);
    control_.failures(site, transaction);
    return transaction.initialised();
  }

  Initialised raise(const Activity& activity, const Site& site, const Initialised& before) {
    Transaction transaction = round_.begin(before);
    Store* data = activity.faultVariable != nullptr ? &round_.variables[activity.faultVariable] : nullptr;
    if (data != nullptr) {
      Contents(transaction, round_.schemas).requireWhole(*data, activity.place);
    }
    control_.noteAccesses(site, transaction);
    control_.raise(site, transaction, transaction.succeeds(), {activity.faultName, data});
    control_.failures(site, transaction);
    return before;
  }

  Initialised sequence(const Activity& activity, const Site& site, Initialised initialised, const Point& to) {
    Point from = site.from;
    for (std::size_t index = 0; index < activity.children.size(); ++index) {
      const bool isLast = index + 1 == activity.children.size();
      const Point next = isLast ? to : startOf(*activity.children[index + 1], site.context);
      initialised = lower(*activity.children[index], site.context, from, next, initialised);
      from = next;
    }
    return initialised;
  }

  /// The site of a step into a branch, which the outline lists unless it is the activity's own first one.
  Site siteOf(const Branch& branch, const Activity& activity, Site site) {
    if (branch.kind != activity.word) {
      const std::string name =
          branch.exchange.operation != nullptr ? branch.kind + "." + branch.exchange.operation->name : branch.kind;
      site.context.element = builder_.addElement(branch.kind, name, branch.place, site.context.element);
      site.origin = {branch.place, site.context.element};
      describe(site.context.element, branch.exchange, false);
    }
    return site;
  }

  /// `transaction`, with the links out of every branch but `taken` dead.
  Transaction choosing(const Branch* taken, const Activity& activity, Transaction transaction) const {
    for (const Branch& branch : activity.branches) {
      if (&branch != taken) {
        links_.kill(*branch.body, transaction);
      }
    }
    return transaction;
  }

  Initialised conditional(const Activity& activity, const Site& site, const Initialised& before, const Point& to) {
    Meet after;
    Initialised initialised = before;
    Site deciding = site;
    // Each condition has a step of its own, which keeps a long chain of cases linear in size.
    for (const Branch& branch : activity.branches) {
      const Site own = siteOf(branch, activity, deciding);
      Transaction transaction = round_.begin(initialised);
      const Expr condition =
          branch.condition ? Evaluator(transaction, round_.variables, *branch.condition).condition() : Expr();
      initialised = transaction.initialised();
      const Point body = startOf(*branch.body, own.context);
      control_.step(own, branch.condition ? "is true" : "else", choosing(&branch, activity, transaction), condition,
                    event("branch", {site.label, branch.kind == "if" ? "then" : branch.kind}), body);
      control_.failures(own, transaction);
      if (&branch == &activity.branches.back()) {
        control_.step(own, "is false", choosing(nullptr, activity, transaction), !condition,
                      event("branch", {site.label, "none"}), to);
        if (branch.condition) {
          after.add(initialised);
        }
      } else {
        deciding = site.at(addLocation(site, "otherwise"));
        control_.step(own, "is false", transaction, !condition, event("branch", {site.label, "next"}), deciding.from);
      }
      after.add(lower(*branch.body, own.context, body, to, initialised));
    }
    return after.result();
  }

  Initialised pick(const Activity& activity, const Site& site, const Initialised& before, const Point& to) {
    Transaction start = round_.begin(before);
    std::vector<Exchange> exchanges;
    for (const Branch& branch : activity.branches) {
      evaluateAlarm(branch, start, round_.variables);
      if (branch.exchange.operation != nullptr) {
        exchanges.push_back(branch.exchange);
      }
    }
    const Site waiting = messaging_.listen(site, exchanges, start);
    Meet after;
    for (const Branch& branch : activity.branches) {
      const Site own = siteOf(branch, activity, waiting);
      const Point body = startOf(*branch.body, own.context);
      const Transaction transaction = choosing(&branch, activity, round_.begin(before));
      Initialised initialised = before;
      if (branch.exchange.operation != nullptr) {
        initialised = messaging_.take(own, branch.exchange, transaction, body);
      } else {
        messaging_.giveUp(own, exchanges, transaction, body);
      }
      after.add(lower(*branch.body, own.context, body, to, initialised));
    }
    return after.result();
  }

  Initialised loop(const Activity& activity, const Site& site, const Initialised& before, const Point& to) {
    const Branch& branch = activity.branches.front();
    const bool testsFirst = activity.kind == Kind::While;
    const Site testing = site.at(addLocation(site, "testing"));
    const Point body = startOf(*branch.body, site.context);
    control_.step(site, "begins", round_.begin(), {}, event(activity.word, {site.label}),
                  testsFirst ? testing.from : body);
    Context inside = site.context;
    inside.inLoop = true;
    const Initialised afterBody = lower(*branch.body, inside, body, testing.from, before);
    Transaction transaction = round_.begin(testsFirst ? before : afterBody);
    const Expr condition =
        branch.condition ? Evaluator(transaction, round_.variables, *branch.condition).condition() : Expr();
    control_.step(testing, "repeats", transaction, testsFirst ? condition : !condition,
                  event("loop", {site.label, "again"}), body);
    control_.step(testing, "ends", transaction, testsFirst ? !condition : condition,
                  event("loop", {site.label, "done"}), to);
    control_.failures(testing, transaction);
    return transaction.initialised();
  }

  Initialised flow(const Activity& activity, const Site& site, const Initialised& before, const Point& to) {
    Transaction start = round_.begin();
    links_.declare(activity, site.context, start);
    const Site running = site.at(addLocation(site, "running"));
    FlowFrame frame = control_.openFlow(site.context, running.from.location);
    std::vector<Context> contexts;
    std::vector<Move> forks;
    std::vector<Move> joins;
    for (const std::unique_ptr<Activity>& child : activity.children) {
      Context& context = contexts.emplace_back(site.context);
      context.flow = &frame;
      context.thread = control_.addBranch(child->name, {child->place, site.origin.element});
      const Expr thread = round_.model().objectExpr(context.thread);
      forks.push_back({thread, 0, startOf(*child, context).location});
      joins.push_back({thread, builder_.addLocation(context.thread, "done", site.origin.element), 0});
    }
    control_.step(site, "forks", start, {}, event("flow", {site.label}), running.from, forks);
    Initialised after = before;
    for (std::size_t index = 0; index < contexts.size(); ++index) {
      after |= lower(*activity.children[index], contexts[index], {forks[index].to}, {joins[index].from}, before);
    }
    control_.step(running, "completes", round_.begin(), {}, event("endflow", {site.label}), to, joins);
    control_.closeFlow(frame, site);
    return after;
  }

  Store& declare(const Variable& variable, const Context& context) {
    const Origin origin{variable.place,
                        builder_.addElement("variable", variable.name, variable.place, context.element)};
    Store& store = round_.pieces.variable(variable, variableNames_.at(&variable), round_.object, origin);
    round_.variables.stores[&variable] = &store;
    return store;
  }

  /// Declares a scope's variables, and returns the site from which its activity starts.
  Site initialise(const Activity& activity, const Site& site, Initialised& initialised) {
    Transaction transaction = round_.begin(initialised);
    for (const Variable* variable : activity.variables) {
      Store& store = declare(*variable, site.context);
      if (site.context.inLoop) {
        Contents(transaction, round_.schemas).clear(store);
      }
    }
    if (activity.copies.empty() && (activity.variables.empty() || !site.context.inLoop)) {
      return site;
    }
    for (const Copy& copy : activity.copies) {
      performCopy(copy, transaction, round_.variables, round_.schemas);
    }
    Site started = site.at(startOf(*activity.children.front(), site.context).location);
    control_.step(site, "initialises", transaction, {}, event("initialise", {site.label}), started.from);
    control_.raise(site, transaction.rolledBack(), !transaction.succeeds(),
                   {{bpelNamespace, "scopeInitializationFailure"}});
    initialised = transaction.initialised();
    return started;
  }

  /// A scope, the process, or an invoke with the handlers that make it one.
  Initialised scope(const Activity& activity, Site site, Initialised before, const Point& to) {
    site = initialise(activity, site, before);
    site.context.exitsOnStandardFault = activity.exitsOnStandardFault;
    ScopeFrame frame{site.context.scope};
    std::vector<Site> catches;
    for (const Branch& handler : activity.branches) {
      Site& own = catches.emplace_back(siteOf(handler, activity, site));
      own.label = round_.model().outline[own.origin.element].label;
      own.from = {addLocation(own, "pending")};
      own.context.inHandler = true;
      frame.handlers.push_back({site.context.thread, own.from.location, &handler});
      if (handler.faultVariable != nullptr) {
        declare(*handler.faultVariable, own.context);
      }
    }
    const Site outside = site;
    site.context.scope = &frame;
    const bool isProcess = activity.parent == nullptr;
    const auto hasLinks = [](const Branch& handler) { return !Links::leaving(*handler.body).empty(); };
    const bool hasEpilogue = isProcess || std::any_of(activity.branches.begin(), activity.branches.end(), hasLinks);
    const Point end = hasEpilogue ? Point{addLocation(site, "ending")} : to;
    Meet after;
    after.add(activity.kind == Kind::Invoke ? messaging_.invoke(site, activity.exchange, before, end)
                                            : lower(*activity.children.front(), site.context, site.from, end, before));
    const Point handled = isProcess && !catches.empty() ? Point{addLocation(site, "handled")} : to;
    for (std::size_t index = 0; index < catches.size(); ++index) {
      after.add(handle(activity.branches[index], activity, catches[index], before, handled));
    }
    if (hasEpilogue) {
      epilogue(activity, site.at(end.location), to);
    }
    if (isProcess && !catches.empty()) {
      epilogue(activity, outside.at(handled.location), to);
    }
    return after.result();
  }

  Initialised handle(const Branch& handler, const Activity& activity, const Site& site, Initialised initialised,
                     const Point& to) {
    Transaction transaction = choosing(&handler, activity, round_.begin());
    for (const std::unique_ptr<Activity>& child : activity.children) {
      links_.killUnset(*child, transaction);
    }
    if (handler.faultVariable != nullptr) {
      const Piece& root = *round_.variables[handler.faultVariable].root;
      initialised.set(root.id);
      for (const auto& [step, part] : root.children) {
        initialised.set(part->id);
      }
    }
    const Point body = startOf(*handler.body, site.context);
    control_.step(site, "", transaction, {},
                  handler.faultName.empty() ? event("catch", {}) : event("catch", {handler.faultName.local}), body);
    return lower(*handler.body, site.context, body, to, initialised);
  }

  /// Ends a scope: no handler will run now, and the process may not end with a request open.
  void epilogue(const Activity& activity, const Site& site, const Point& to) {
    Transaction transaction = choosing(nullptr, activity, round_.begin());
    if (activity.parent == nullptr) {
      transaction.failIf(partners_.owesReply(), "missingReply", "", activity.place);
    }
    control_.step(site, "ends", transaction, {}, event("end", {site.label}), to);
    control_.failures(site, transaction);
  }

  Round& round_;
  Builder& builder_;
  Control control_;
  Partners partners_;
  Messaging messaging_;
  Links links_;
  UniqueNames uniqueVariables_;
  std::map<const Variable*, std::string> variableNames_;
  std::vector<Start> starts_;
};

} // namespace

void lowerActivities(Round& round) {
  Lowering(round).run();
}

} // namespace lowerc::bpel
