#include "frontends/littlejil/lower/code.h"

#include "ir/core/walk.h"

#include <array>

namespace lowerc::jil {

using namespace ir;

namespace {

constexpr const char* frameVariable = "frame";

/// What the notation writes on the line from a step's parent.
std::string labelOfConnector(const Connector& connector) {
  constexpr std::array<const char*, 5> badges = {"", " ▽ before", " △ after", " ✕", " ↯"};
  constexpr std::array<const char*, 4> continuations = {"continue", "complete", "restart", "rethrow"};
  std::string label = badges[static_cast<int>(connector.role)];
  if (!connector.subject.type.empty()) {
    label += " " + connector.subject.simpleName();
  }
  if (connector.lower != 1 || connector.upper != 1) {
    const std::string upper = connector.upper == Connector::unbounded ? "*" : std::to_string(connector.upper);
    label += " " + std::to_string(connector.lower) + ".." + upper;
  }
  if (connector.role == Connector::Role::Handler) {
    label += std::string("\n then ") + continuations[static_cast<int>(connector.continuation)];
  }
  return label;
}

std::vector<std::pair<std::string, std::string>> attributesOf(const Site& site) {
  constexpr std::array<const char*, 5> roles = {"", "pre-requisite", "post-requisite", "handler", "reaction"};
  constexpr std::array<const char*, 6> badges = {"", "→ sequential", "= parallel", "○ choice", "⇸ try", ""};
  const Connector plain;
  const Connector& connector = site.connector != nullptr ? *site.connector : plain;
  std::vector<std::pair<std::string, std::string>> attributes = {
      {attribute::agent, site.agent()},
      {attribute::badge, badges[static_cast<int>(site.step->kind)]},
      {attribute::role, roles[static_cast<int>(connector.role)]},
      {attribute::connector, labelOfConnector(connector)},
      {"labels", site.step->labels}};
  std::erase_if(attributes, [](const auto& each) { return each.second.empty(); });
  return attributes;
}

std::map<std::string, EventRole> rolesOfEvents() {
  using enum EventRole;
  return {{"posted", Stage},       {"starting", Start},   {"started", Stage},   {"completing", Stage},
          {"completed", Complete}, {"terminated", Stage}, {"retracted", Stage}, {"optedout", Stage}};
}

} // namespace

Expr Carrier::someAt(Id location) const {
  return isFrame() ? Expr::quantifier(Op::Exists, self.name(), self.sort().id, at(location)) : at(location);
}

void Activation::passOn(const std::map<Outcome, Id>& exits) {
  for (const auto& [outcome, location] : exits) {
    if (outcome != completion) {
      endings.push_back({location, outcome});
    }
  }
}

Code::Code(const Program& program, const Step& root, const StepNames& names, const Options& options, Warnings& warnings)
    : tree_(expand(root, names)), exceptions_(tree_), sorts_(tree_), options_(options), warnings_(warnings) {
  model_.name = root.name;
  model_.eventRoles = rolesOfEvents();
  addOutline(program);
  const Sort sites = builder_.addEnumeration("Site", {});
  model_.enumerations[sites.id].namesSites = true;
  for (const Site& site : tree_) {
    if (site.recursesTo == nullptr) {
      siteValues_.emplace(site.element, builder_.addMember(sites, labelOf(site)));
    }
  }
  const Sort thrown = builder_.addEnumeration("Exception", {});
  exceptionValues_[completion] = builder_.addMember(thrown, "none");
  model_.enumerations[thrown.id].absent = 0;
  exceptionValues_[severalExceptions] = builder_.addMember(thrown, "several");
  for (Id exception = 0; exception < countOf(exceptions_.all()); ++exception) {
    exceptionValues_[exception] = builder_.addMember(thrown, exceptions_.all()[exception].simpleName());
  }
  instanceClass_ = builder_.addClass("Instance", {root.place});
}

void Code::addOutline(const Program& program) {
  constexpr std::array<const char*, 6> kinds = {"leaf", "sequential", "parallel", "choice", "try", "opaque"};
  std::set<const Step*> used;
  for (Site& site : tree_) {
    used.insert(site.step);
    if (!agents_.contains(site.agent())) {
      agents_.emplace(site.agent(), builder_.addAgent(site.agent(), {site.step->place}));
    }
    if (site.recursesTo != nullptr) {
      site.element = site.recursesTo->element;
      model_.outline[site.parent->element].attributes.emplace_back(attribute::recursion,
                                                                   model_.outline[site.element].label);
      continue;
    }
    site.element = builder_.addElement(kinds[static_cast<int>(site.step->kind)], site.step->name, site.written->place,
                                       site.parent != nullptr ? site.parent->element : none, Shape::Step);
    model_.outline[site.element].attributes = attributesOf(site);
  }
  for (const Step& step : program.steps) {
    if (step.kind != Step::Kind::Reference && !used.contains(&step)) {
      builder_.addElement("unused", step.name, step.place, none, Shape::Unused);
    }
  }
}

std::string Code::nameOf(Outcome outcome) const {
  if (outcome < 0) {
    return outcome == completion ? "completed" : "several exceptions";
  }
  const EnumMember member = exceptionValue(outcome).value().member();
  return "threw " + model_.enumerations[member.enumeration].members[member.index];
}

Carrier Code::addThread(const Site& site) {
  const Id object = builder_.addSingleton(labelOf(site), originOf(site));
  const Id idle = builder_.addLocation(object, "idle", none, !threads_.empty());
  return {model_.objectExpr(object), &threads_.emplace_back(Thread{object, idle, {object}})};
}

Carrier Code::addFrames(const Site& site, Thread* thread) {
  const Id owner = thread->frameClasses.emplace_back(builder_.addClass(labelOf(site) + " frame", originOf(site)));
  return {Expr::variable(frameVariable, Sort::ref(owner)), thread};
}

void Code::grow(const Site& site, std::size_t steps) {
  size_ += steps;
  if (size_ > mostSteps) {
    throw Error(code::limit, site.written->place,
                "with its cardinalities, handlers and recursion unrolled, the process has more than " +
                    std::to_string(mostSteps) + " steps; a lower --bound may help");
  }
}

Id Code::location(const Activation& of, const std::string& name) {
  return builder_.addLocationTo(of.carrier.self.sort().id, labelOf(of.site) + "." + name, of.site.element);
}

Id Code::location(Id& known, const Activation& of, const std::string& name) {
  if (known == none) {
    known = location(of, name);
  }
  return known;
}

Expr Code::holderFor(const Activation& of) const {
  return of.site.spansCall || of.body().isProcedure ? of.carrier.self : model_.objectExpr(of.carrier.thread->object);
}

Expr Code::field(const Activation& of, const std::string& name, const Sort& sort) {
  return builder_.addFieldTo(holderFor(of), labelOf(of.site) + " " + name, sort, {of.site.written->place});
}

Expr Code::threadField(Id thread, const std::string& name, const Sort& sort) {
  return builder_.addField(thread, name, sort, {model_.objects[thread].origin.place});
}

Expr Code::scratchField(Activation& of, const std::string& name, const Sort& sort) {
  return of.scratch.emplace_back(field(of, name, sort));
}

Expr Code::parameterField(const Activation& of, const Declaration& parameter, const Sort& sort) {
  const Id element = getOrCreate(parameterElements_, {of.site.element, &parameter}, [&] {
    return builder_.addElement("variable", parameter.name, parameter.place, of.site.element, Shape::Variable);
  });
  return builder_.addFieldTo(holderFor(of), parameterNames_.take(of.step().name + "." + parameter.name), sort,
                             {parameter.place, element});
}

Expr Code::countIn(Bag& bag, Id exception) {
  return getOrCreate(bag.counts, exception, [&] {
    const Sort counts = Sort::range(0, exceptions_.mostAtOnce(exception, options_.handlers));
    return threadField(bag.object, nameOf(exception), counts);
  });
}

Rule Code::rule(const Activation& of, const std::string& name, Id from, Id to, const Expr& guard) const {
  Rule made{.name = labelOf(of.site) + " " + name, .guard = guard, .origin = originOf(of.site)};
  made.moves.push_back({of.carrier.self, from, to});
  return made;
}

Rule Code::agentsRule(const Activation& of, const std::string& name, Id from, Id to) const {
  Rule made = rule(of, name, from, to);
  made.agent = agentOf(of.site);
  return made;
}

Event Code::event(const std::string& name, const Activation& of, const Expr& condition) const {
  return {name, {Expr::string(of.step().name), of.instance, siteValues_.at(of.site.element)}, condition};
}

void Code::add(Rule rule, const Carrier& carrier) {
  std::optional<Expr> frame;
  forEachRuleExpr(rule, [&](const Expr& expr) {
    expr.visit([&](const Expr& node) {
      if (node.is(Op::Variable) && node.name() == frameVariable) {
        frame = node;
      }
    });
  });
  if (frame) {
    rule.parameters.insert(rule.parameters.begin(), {frameVariable, frame->sort()});
  }
  if (const std::optional<Move>& waiting = carrier.thread->waitingFrame; frame && waiting && !carrier.isFrame()) {
    if (!rule.marksBound()) {
      rule.moves.push_back(*waiting);
    } else {
      rule.guard = Expr::at(waiting->object, waiting->from) && rule.guard;
    }
  }
  std::erase_if(rule.events, [](const Event& each) { return each.condition.isFalse(); });
  builder_.addRule(std::move(rule));
}

void Code::addBound(Rule rule, const Carrier& carrier, const Bound& why) {
  for (const Move& move : rule.moves) {
    rule.guard = Expr::at(move.object, move.from) && rule.guard;
  }
  add({.name = rule.name + " bound",
       .parameters = rule.parameters,
       .guard = rule.guard,
       .bound = why,
       .origin = rule.origin},
      carrier);
}

void Code::jump(const Activation& of, const std::string& name, Id from, Id to, const Expr& guard) {
  add(rule(of, name, from, to, guard), of.carrier);
}

void raise(Rule& rule, const Expr& count, const Expr& amount) {
  const Expr top = Expr::number(count.sort().high);
  const Expr sum = Expr::apply(Op::Add, {pendingValue(rule, count), amount});
  const bool fillsAtOnce = amount.isConstant() && amount.value().number() >= count.sort().high;
  assign(rule, count, fillsAtOnce ? top : ifThenElse(Expr::apply(Op::Less, {sum, top}), sum, top));
}

} // namespace lowerc::jil
