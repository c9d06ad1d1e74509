#include "frontends/conversation/lower/lowering.h"

#include "frontends/conversation/lower/evaluator.h"
#include "frontends/conversation/lower/sending.h"
#include "ir/build/expressions.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::conversation {

using namespace ir;

namespace {

/// How often an element that rules mention may be repeated, or nested in itself.
constexpr int defaultRepeats = 3;

class ProtocolLowering {
public:
  ProtocolLowering(const Protocol& protocol, const RuleSet& rules, const frontends::Request& request,
                   Automaton& automaton)
      : protocol_(protocol), rules_(rules), request_(request), graph_(protocol), automaton_(automaton),
        model_(automaton.model), builder_(automaton.builder), guards_(graph_.edges.size()) {}

  void run(xml::Contents& contents, const Recorded& recorded, Warnings& warnings) {
    model_.name = protocol_.name;
    addConversation();
    automaton_.histories = std::make_unique<Histories>(builder_, automaton_.conversation, contents,
                                                       request_.bound("repeats", defaultRepeats), recorded != nullptr);
    addMessageTypes(recorded);
    lowerConstraints(warnings);
    for (History& history : histories().all()) {
      arguments_[&history] = leadingParts(histories(), history, lookupOr(request_.eventArities, history.type->name, 0));
    }
    reflections_ = reflect(request_.namedData, histories(), builder_, automaton_.conversation, warnings);
    for (History& history : histories().all()) {
      validity_[&history] = recorded == nullptr ? validityOf(histories(), history) : Validity();
    }
    for (std::size_t index = 0; index < graph_.edges.size(); ++index) {
      addRules(index);
    }
    if (recorded == nullptr) {
      addBounds();
    }
    addQueries();
    addNotes();
  }

private:
  Histories& histories() const { return *automaton_.histories; }
  History* historyOf(const Exchange* exchange) const {
    return exchange != nullptr ? &histories().of(*exchange->document->type) : nullptr;
  }
  Expr isAt(Id stage) const { return Expr::at(model_.objectExpr(automaton_.conversation), stage); }

  Origin addElement(const std::string& kind, const std::string& name, const Place& place, Id parent,
                    std::vector<std::pair<std::string, std::string>> attributes = {}) {
    const Id element = builder_.addElement(kind, name, place, parent);
    std::erase_if(attributes, [](const auto& each) { return each.second.empty(); });
    model_.outline[element].attributes = std::move(attributes);
    return {place, element};
  }

  void addConversation() {
    const Sort messages = builder_.addEnumeration("Message", {"none"});
    const Sort transitions = builder_.addEnumeration("Transition", {"none"});
    origin_ = addElement("conversation", protocol_.name, protocol_.place, none);
    automaton_.conversation = builder_.addSingleton("conversation", origin_);
    for (const Interaction& each : protocol_.interactions) {
      interactions_.push_back(addElement("interaction", each.name, each.place, origin_.element, {{"type", each.kind}}));
    }
    for (const Transition& each : protocol_.transitions) {
      const Interaction& source = protocol_.interactions[each.from];
      const std::string& target = protocol_.interactions[each.to].name;
      const Expr member = builder_.addMember(transitions, source.name + " -> " + target);
      const std::string condition = each.condition != none ? source.closings()[each.condition].id : "";
      transitions_.emplace_back(member, addElement("transition", model_.enumerations[transitions.id].members.back(),
                                                   each.place, origin_.element,
                                                   {{"from", source.name}, {"to", target}, {"condition", condition}}));
    }
    for (const Stage& stage : graph_.stages) {
      builder_.addLocation(automaton_.conversation, stage.name,
                           stage.interaction != none ? interactions_[stage.interaction].element : origin_.element,
                           stage.isFinal);
    }
    lastMessage_ = builder_.addField(automaton_.conversation, "message", messages, {protocol_.place});
    lastTransition_ = builder_.addField(automaton_.conversation, "transition", transitions, {protocol_.place});
    client_ = builder_.addAgent("client", {protocol_.place});
    service_ = builder_.addAgent("service", {protocol_.place});
    model_.agents[client_].peer = service_;
    model_.agents[service_].peer = client_;
  }

  void addMessageTypes(const Recorded& recorded) {
    for (const Interaction& interaction : protocol_.interactions) {
      for (const Exchange& exchange : llvm::concat<const Exchange>(interaction.openings, interaction.replies)) {
        History& history = histories().add(*exchange.document);
        if (!members_.contains(&history)) {
          members_[&history] = builder_.addMember(lastMessage_.sort(), history.type->name);
          model_.outline[history.message.element].attributes = {{"direction", exchange.isInbound ? "in" : "out"},
                                                                {"operation", exchange.operation->name}};
        }
        if (recorded != nullptr) {
          llvm::append_range(history.message.recorded, recorded(*exchange.document));
        }
      }
    }
  }

  void lowerConstraints(Warnings& warnings) {
    if (rules_.constraints.empty()) {
      return;
    }
    Evaluator evaluator(histories(), rules_, warnings);
    const Id switches = builder_.addSingleton("rules", {rules_.constraints.front().place});
    for (const Constraint& each : rules_.constraints) {
      const Origin origin = addElement("constraint", each.name, each.place, none,
                                       {{"message", join(each.messages.names, " ")},
                                        {"from", join(each.from.names, " ")},
                                        {"to", join(each.to.names, " ")},
                                        {"at", each.isAtEnd ? "end" : ""},
                                        {"description", each.description}});
      model_.outline[origin.element].shape = Shape::Constraint;
      switches_[&each] = builder_.addField(switches, each.name, Sort::boolean(), origin);
      model_.fields.back().initial = Value(true);
      if (!each.isAttached()) {
        invariants_.emplace_back(&each, evaluator.lower(each.formula, {.isStep = false}));
        continue;
      }
      for (const std::size_t index : edgesGuardedBy(each, protocol_, graph_)) {
        const Edge& edge = graph_.edges[index];
        History* request = edge.isReply ? historyOf(protocol_.interactions[edge.interaction].openings.data()) : nullptr;
        guards_[index].emplace_back(&each, evaluator.lower(each.formula, {historyOf(edge.exchange), request}));
      }
    }
    evaluator.finish();
  }

  void addSending(History& history, Rule& rule) {
    const Expr made = Expr::variable("m", Sort::ref(history.owner));
    Effect creation{.kind = Effect::Kind::New, .name = made.name(), .owner = history.owner};
    std::vector<Effect> copies;
    for (const Datum& datum : history.data) {
      const Expr value = &datum == history.position ? histories().positionOf({}, history) : datum.parameter();
      if (&datum != history.position) {
        rule.parameters.push_back({datum.name, datum.sort});
      }
      creation.body.push_back(Effect::assign(Expr::field(made, datum.field, datum.sort), value));
      if (datum.last) {
        copies.push_back(Effect::assign(*datum.last, value));
      }
    }
    rule.effects = {creation};
    llvm::append_range(rule.effects, copies);
    if (const std::optional<Expr>& length = histories().length()) {
      assign(rule, *length, histories().positionOf({}, history));
    }
    for (const auto& [total, addend] : history.totals) {
      assign(rule, total, Expr::apply(Op::Add, {total, addend}));
    }
    for (const Reflection& each : reflections_) {
      if (each.history == &history) {
        assign(rule, each.field, each.value);
      }
    }
    rule.events = {{history.type->name, arguments_.at(&history)}};
  }

  Rule skeletonOf(const Edge& edge) {
    History* history = historyOf(edge.exchange);
    Rule rule{.moves = {{model_.objectExpr(automaton_.conversation), edge.from, edge.to}}};
    rule.origin = edge.transition != none ? transitions_[edge.transition].second : interactions_[edge.interaction];
    rule.name = model_.outline[rule.origin.element].name;
    if (history != nullptr) {
      rule.name += ": " + history->type->name;
      rule.agent = edge.exchange->isInbound ? client_ : service_;
      if (edge.transition == none) {
        rule.origin.place = edge.exchange->place;
      }
      addSending(*history, rule);
    }

    assign(rule, lastMessage_, history != nullptr ? members_.at(history) : blankOf(lastMessage_));
    assign(rule, lastTransition_,
           edge.transition != none ? transitions_[edge.transition].first : blankOf(lastTransition_));
    return rule;
  }

  void addRules(std::size_t index) {
    const Edge& edge = graph_.edges[index];
    Rule rule = skeletonOf(edge);
    RuleSource source{edge.exchange, guards_[index]};
    for (const auto& [constraint, invariant] : invariants_) {
      if (edge.exchange != nullptr) {
        const Expr& formula = invariant;
        source.guards.emplace_back(constraint,
                                   locatedAt(constraint->place, [&] { return guardKeeping(model_, formula, rule); }));
      }
    }
    llvm::sort(source.guards, llvm::less_first());
    Expr allowed;
    for (const auto& [constraint, formula] : source.guards) {
      allowed = allowed && (!switches_.at(constraint) || formula);
    }
    const Validity validity = edge.exchange != nullptr ? validity_.at(historyOf(edge.exchange)) : Validity();
    const auto add = [&](const Expr& isValid) {
      rule.guard = isValid && allowed;
      builder_.addRule(rule);
      automaton_.sources.resize(model_.rules.size(), source);
    };
    add(validity.sure);
    // The values that are in doubt have a rule of their own, so that a run without them is exact.
    if (validity.sure != validity.possible) {
      rule.approximate = validity.whyInexact;
      add(validity.possible && !validity.sure);
    }
  }

  void addBounds() {
    std::set<Id> kept;
    for (const Rule& rule : model_.rules) {
      rule.guard.visit([&](const Expr& node) { kept.insert(node.is(Op::Field) ? node.id() : none); });
    }
    for (const History& history : histories().all()) {
      const std::vector<Expr> places = mapToVector(graph_.edges, [&](const Edge& edge) {
        return historyOf(edge.exchange) == &history ? isAt(edge.from) : Expr::boolean(false);
      });
      for (const auto& [why, place] : shortagesOf(histories(), history, kept)) {
        builder_.addRule({.name = "longer " + history.type->name,
                          .guard = anyOf(places),
                          .bound = why,
                          .origin = {place, history.message.element}});
      }
    }
  }

  ir::Formula addGoal(const std::string& name, const Expr& condition, const Origin& origin) {
    return ir::Formula::apply(EF, {builder_.addPredicate(name, condition, origin)});
  }

  void addQueries() {
    const std::vector<bool> reached = graph_.reachableStages();
    std::vector<ir::Formula> messages;
    std::vector<ir::Formula> possible;
    for (const History& history : histories().all()) {
      messages.push_back(addGoal(history.type->name + " occurs", equal(lastMessage_, members_.at(&history)),
                                 {history.type->place, history.message.element}));
      if (llvm::any_of(graph_.edges,
                       [&](const Edge& edge) { return reached[edge.from] && historyOf(edge.exchange) == &history; })) {
        possible.push_back(messages.back());
      }
    }
    std::vector<ir::Formula> transitions;
    transitions.reserve(transitions_.size());
    for (const auto& [member, origin] : transitions_) {
      transitions.push_back(
          addGoal(model_.outline[origin.element].name + " fires", equal(lastTransition_, member), origin));
    }
    const auto last = llvm::find_if(protocol_.interactions, std::mem_fn(&Interaction::isFinal));
    const ir::Formula ends =
        addGoal("the conversation ends", model_.allFinal(), interactions_[last - protocol_.interactions.begin()]);
    if (llvm::any_of(llvm::enumerate(graph_.stages),
                     [&](const auto& each) { return each.value().isFinal && reached[each.index()]; })) {
      possible.push_back(ends);
    }
    const Origin whole{protocol_.place};
    model_.queries = {{"every-message-occurs", FairFormula{ir::Formula::all(messages)}, whole},
                      {"every-transition-fires", FairFormula{ir::Formula::all(transitions)}, whole},
                      {"can-finish", FairFormula{ends}, whole},
                      {"deadlock-free", DeadlockFreedom(), whole},
                      {"rules-consistent", FairFormula{ir::Formula::all(possible)},
                       addElement("consistency", "consistency", protocol_.place, none)}};
    model_.queries.back().isBuiltIn = true;
    model_.queries.back().asksConsistency = true;
  }

  void addNotes() {
    std::set<std::string> notes;
    for (const History& history : histories().all()) {
      forEachSlot(history.message, [&](const Part& part) {
        const xml::Domain domain = part.value != nullptr ? xml::domainOf(part.textType()) : xml::Domain::Text;
        if (domain == xml::Domain::Float) {
          notes.insert("A float or double is taken for an exact number; INF and NaN are approximate.");
        } else if (xml::isMoment(domain)) {
          notes.insert("Dates lie in the years 1 to 9999, and times without a zone are in UTC.");
        }
      });
    }
    llvm::append_range(model_.notes, notes);
  }

  const Protocol& protocol_;
  const RuleSet& rules_;
  const frontends::Request& request_;
  Graph graph_;
  Automaton& automaton_;
  Model& model_;
  Builder& builder_;
  Origin origin_;
  Id client_ = none;
  Id service_ = none;
  Expr lastMessage_;
  Expr lastTransition_;
  std::vector<Origin> interactions_;
  /// Each with its member of the enumeration.
  std::vector<std::pair<Expr, Origin>> transitions_;
  std::map<const History*, Expr> members_;
  std::map<const History*, std::vector<Expr>> arguments_;
  std::map<const History*, Validity> validity_;
  std::map<const Constraint*, Expr> switches_;
  /// For each edge, the rules that are attached to it.
  std::vector<std::vector<std::pair<const Constraint*, Expr>>> guards_;
  std::vector<std::pair<const Constraint*, Expr>> invariants_;
  std::vector<Reflection> reflections_;
};

} // namespace

std::unique_ptr<Automaton> lowerProtocol(const Protocol& protocol, const RuleSet& rules, xml::Contents& contents,
                                         const frontends::Request& request, const Recorded& recorded,
                                         Warnings& warnings) {
  auto automaton = std::make_unique<Automaton>();
  ProtocolLowering(protocol, rules, request, *automaton).run(contents, recorded, warnings);
  return automaton;
}

} // namespace lowerc::conversation
