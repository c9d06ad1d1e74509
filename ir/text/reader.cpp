#include "ir/analysis/verifier.h"
#include "ir/core/ranges.h"
#include "ir/core/spelling.h"
#include "ir/semantics/views.h"
#include "ir/text/expr_reader.h"
#include "ir/text/lir.h"
#include "ir/text/words.h"

#include <llvm/ADT/StringRef.h>

#include <unordered_map>

namespace lowerc::ir {
namespace {

/// Declarations may come in any order, except that a predicate precedes the predicates that use it.
class Reader {
public:
  explicit Reader(const Source& source) : parse_(source), names_(parse_, model_) {}

  Model run() {
    checkVersion();
    Lir::FileContext* file = parse_.parser().file();
    model_.name = names_.name(file->name());
    model_.haltsWhenStuck = file->halts != nullptr;
    declarations_ = file->declaration();
    each(&Lir::DeclarationContext::sourceFile, &Reader::sourceFile);
    each(&Lir::DeclarationContext::note, &Reader::note);
    each(&Lir::DeclarationContext::outline, &Reader::outline);
    each(&Lir::DeclarationContext::eventRole, &Reader::eventRole);
    each(&Lir::DeclarationContext::enumeration, &Reader::enumeration);
    each(&Lir::DeclarationContext::classDeclaration, &Reader::classDeclaration);
    each(&Lir::DeclarationContext::object, &Reader::singletonClass);
    each(&Lir::DeclarationContext::object, &Reader::object);
    fields();
    each(&Lir::DeclarationContext::agent, &Reader::agent);
    each(&Lir::DeclarationContext::agent, &Reader::peer);
    each(&Lir::DeclarationContext::object, &Reader::agentOfObject);
    each(&Lir::DeclarationContext::group, &Reader::group);
    each(&Lir::DeclarationContext::port, &Reader::port);
    each(&Lir::DeclarationContext::predicate, &Reader::predicate);
    each(&Lir::DeclarationContext::initially, &Reader::initially);
    each(&Lir::DeclarationContext::fair, &Reader::fair);
    each(&Lir::DeclarationContext::ruleDeclaration, &Reader::rule);
    each(&Lir::DeclarationContext::monitor, &Reader::monitor);
    each(&Lir::DeclarationContext::query, &Reader::query);
    if (file->version->getText() == "1") {
      migrateFromVersion1(model_);
    }
    observeMovedClasses(model_);
    locatedAt(parse_.place(file), [&] { verify(model_); });
    return std::move(model_);
  }

private:
  template <class Context>
  void each(Context* (Lir::DeclarationContext::*select)(), void (Reader::*read)(Context*)) {
    for (Lir::DeclarationContext* declaration : declarations_) {
      if (Context* context = (declaration->*select)()) {
        names_.scope().clear();
        (this->*read)(context);
      }
    }
  }

  /// Before parsing, since a later format need not fit this grammar.
  void checkVersion() {
    const antlr4::Token* version = parse_.tokens().LT(2);
    if (parse_.tokens().LT(1)->getText() == "lir" && version->getType() == Lir::NUMBER && version->getText() != "1" &&
        version->getText() != std::to_string(formatVersion)) {
      throw Error(code::formatVersion, parse_.place(version),
                  "this is IR format " + version->getText() + ", and this lowerc reads formats 1 to " +
                      std::to_string(formatVersion));
    }
  }

  void sourceFile(Lir::SourceFileContext* context) {
    sources_[names_.text(context->STRING(0))] = wholeFile(names_.text(context->STRING(1))).file;
  }

  void note(Lir::NoteContext* context) { model_.notes.push_back(names_.text(context->STRING())); }

  /// The place that `written` names, or else the declaration's own.
  Place place(antlr4::tree::TerminalNode* written, antlr4::ParserRuleContext* declaration) {
    if (written == nullptr) {
      return parse_.place(declaration);
    }
    const std::string text = written->getText();
    const auto [alias, position] = llvm::StringRef(text).drop_front().split(':');
    const auto [line, column] = position.split(':');
    Place found{sources_.try_emplace(alias.str(), wholeFile(alias.str()).file).first->second};
    if (line.getAsInteger(10, found.line) || column.getAsInteger(10, found.column) || found.line < 1 ||
        found.column < 1 || found.line == std::numeric_limits<int>::max()) {
      throw Error(code::syntax, parse_.place(written->getSymbol()), "this is no line and column");
    }
    return found;
  }

  Id elementNamed(Lir::NameContext* label) const {
    if (label == nullptr) {
      return none;
    }
    const auto found = labels_.find(names_.name(label));
    return found != labels_.end() ? found->second : names_.find(model_.outline, label, "outline element");
  }

  Origin origin(Lir::OriginContext* context) {
    return {place(context->PLACE(), &dynamic_cast<antlr4::ParserRuleContext&>(*context->parent)),
            elementNamed(context->name())};
  }

  void outline(Lir::OutlineContext* context) {
    for (Lir::ElementContext* root : context->element()) {
      element(root, none);
    }
  }

  void element(Lir::ElementContext* context, Id parent) {
    const std::string label = names_.name(context->label);
    Element read{names_.name(context->kind), context->STRING() != nullptr ? names_.text(context->STRING()) : label,
                 label, place(context->PLACE(), context), parent};
    if (context->shape != nullptr) {
      read.shape = shapeWords()[names_.find(shapeWords(), context->shape, "shape")].meaning;
    }
    for (Lir::AttributeContext* attribute : context->attribute()) {
      read.attributes.emplace_back(names_.name(attribute->name()), names_.text(attribute->STRING()));
    }
    const Id id = append(model_.outline, std::move(read));
    labels_.emplace(label, id);
    for (Lir::ElementContext* child : context->element()) {
      element(child, id);
    }
  }

  std::vector<std::string> nameList(Lir::NamesContext* context) const {
    return mapToVector(context->name(), [&](Lir::NameContext* name) { return names_.name(name); });
  }

  void eventRole(Lir::EventRoleContext* context) {
    const EventRole role = roleWords()[names_.find(roleWords(), context->role, "role")].meaning;
    if (!model_.eventRoles.emplace(names_.name(context->own), role).second) {
      throw Error(code::duplicateName, parse_.place(context), "this event has a role already");
    }
  }

  void enumeration(Lir::EnumerationContext* context) {
    Enumeration read{names_.name(context->own), nameList(context->names()), context->sites != nullptr};
    if (context->absent != nullptr) {
      read.absent = names_.find(read.members, context->absent, "member");
    }
    model_.enumerations.push_back(std::move(read));
  }

  void addClass(Lir::NameContext* name, Lir::FramingContext* framing, Lir::OriginContext* from,
                Lir::MembersContext* members) {
    Class read{.name = names_.name(name),
               .origin = origin(from),
               .framing = framing != nullptr ? names_.name(framing->name()) : ""};
    for (Lir::LocationContext* location : members->location()) {
      read.locations.push_back(
          {names_.name(location->own), location->isFinal != nullptr, elementNamed(location->within)});
    }
    model_.classes.push_back(std::move(read));
    members_.push_back(members);
  }

  void classDeclaration(Lir::ClassDeclarationContext* context) {
    addClass(context->name(), context->framing(), context->origin(), context->members());
  }

  void singletonClass(Lir::ObjectContext* context) {
    if (context->members() != nullptr) {
      addClass(context->own, context->framing(), context->origin(), context->members());
    }
  }

  void object(Lir::ObjectContext* context) {
    const Id owner = names_.find(model_.classes, context->owner != nullptr ? context->owner : context->own, "class");
    const Id start = context->first != nullptr ? names_.findLocation(owner, context->first) : 0;
    model_.objects.push_back({names_.name(context->own), owner, start, {}, origin(context->origin())});
    objects_.push_back(context);
  }

  void agentOfObject(Lir::ObjectContext* context) {
    if (context->by != nullptr) {
      const Id object = names_.find(model_.objects, context->own, "object");
      model_.objects[object].agent = names_.find(model_.agents, context->by, "agent");
    }
  }

  std::string presenceOf(Lir::PresenceContext* context) const {
    return context != nullptr ? names_.text(context->STRING()) : "";
  }

  /// All fields are declared before any value is read, since values and conditions may name later ones.
  void fields() {
    std::vector<Lir::FieldContext*> contexts;
    for (Id owner = 0; owner < countOf(model_.classes); ++owner) {
      for (Lir::FieldContext* context : members_[owner]->field()) {
        const Sort sort = names_.sort(context->sort());
        const Field field{names_.name(context->name()),
                          owner,
                          sort,
                          Value::defaultOf(sort),
                          context->any != nullptr,
                          {},
                          origin(context->origin()),
                          presenceOf(context->presence())};
        model_.classes[owner].fields.push_back(append(model_.fields, field));
        contexts.push_back(context);
      }
    }
    for (Id id = 0; id < countOf(contexts); ++id) {
      if (Lir::SumContext* initial = contexts[id]->initial) {
        model_.fields[id].initial = names_.constant(names_.sum(initial), initial);
      }
      model_.fields[id].definedWhen = condition(contexts[id]->defined);
    }
    for (Id id = 0; id < countOf(objects_); ++id) {
      for (const Effect& given : initializers(objects_[id]->initializers(), model_.objectExpr(id))) {
        model_.objects[id].values.emplace_back(given.field, names_.constant(given.value, objects_[id]));
      }
    }
  }

  std::vector<Effect> initializers(Lir::InitializersContext* context, const Expr& object) {
    std::vector<Effect> effects;
    if (context != nullptr) {
      for (Lir::InitializerContext* given : context->initializer()) {
        effects.push_back({Effect::Kind::Assign, object, names_.findField(object.sort().id, given->name()),
                           names_.expr(given->expr())});
      }
    }
    return effects;
  }

  void requireCondition(const Expr& read, Lir::ExprContext* context) const {
    if (!read.sort().is(Sort::Kind::Bool)) {
      throw Error(code::sortMismatch, parse_.place(context), "a condition is needed here");
    }
  }

  Expr condition(Lir::ExprContext* context) {
    Expr read = context != nullptr ? names_.expr(context) : Expr();
    requireCondition(read, context);
    return read;
  }

  Formula formula(Lir::ExprContext* context) {
    Formula read = names_.formula(context);
    requireCondition(read.condition(), context);
    return read;
  }

  void observeClass(Lir::ObservationContext* context, std::vector<ClassView>& views) {
    const Id owner = names_.find(model_.classes, context->target, "class");
    auto seen = std::find_if(views.begin(), views.end(), [&](const ClassView& each) { return each.owner == owner; });
    if (seen == views.end()) {
      seen = views.insert(seen, {owner});
    }
    if (context->member != nullptr) {
      seen->fields.push_back(names_.findField(owner, context->member));
    } else if (context->isLocation == nullptr) {
      seen->fields = model_.classes[owner].fields;
    }
  }

  void agent(Lir::AgentContext* context) {
    Agent read{.name = names_.name(context->own), .origin = origin(context->origin())};
    for (Lir::ObservationContext* observation : context->observation()) {
      if (observation->isClass != nullptr) {
        observeClass(observation, read.observesClasses);
        continue;
      }
      const Id object = names_.find(model_.objects, observation->target, "object");
      if (observation->member != nullptr) {
        read.observes.push_back({object, names_.findField(model_.objects[object].owner, observation->member)});
      } else if (observation->isLocation != nullptr) {
        read.observes.push_back({object, none});
      } else {
        llvm::append_range(read.observes, model_.cellsOf(object));
      }
    }
    if (Agent& first = model_.agents[environment]; read.name == first.name && first.observesAll) {
      first = std::move(read);
    } else {
      model_.agents.push_back(std::move(read));
    }
  }

  void peer(Lir::AgentContext* context) {
    if (context->peer != nullptr) {
      const Id agent = names_.find(model_.agents, context->own, "agent");
      model_.agents[agent].peer = names_.find(model_.agents, context->peer, "agent");
    }
  }

  void port(Lir::PortContext* context) {
    model_.ports.push_back({names_.find(model_.objects, context->partner, "object"), names_.name(context->operation),
                            context->inbound != nullptr, names_.text(context->STRING(0)),
                            names_.text(context->STRING(1))});
  }

  void group(Lir::GroupContext* context) {
    Group read{.name = names_.name(context->name()), .isUniform = context->isUniform != nullptr};
    if (context->names() != nullptr) {
      for (auto* member : context->names()->name()) {
        read.agents.push_back(names_.find(model_.agents, member, "agent"));
      }
    }
    model_.groups.push_back(std::move(read));
  }

  void predicate(Lir::PredicateContext* context) {
    model_.predicates.push_back({names_.name(context->name()), condition(context->expr()), origin(context->origin())});
  }

  void initially(Lir::InitiallyContext* context) { model_.initially = model_.initially && condition(context->expr()); }

  void fair(Lir::FairContext* context) { model_.fairness.push_back(formula(context->expr())); }

  std::vector<Parameter> parameters(Lir::ParametersContext* context) {
    std::vector<Parameter> list;
    if (context != nullptr) {
      for (Lir::ParameterContext* each : context->parameter()) {
        list.push_back({names_.name(each->own), names_.sort(each->sort()),
                        each->by != nullptr ? names_.find(model_.agents, each->by, "agent") : none,
                        approximation(each->approximation()), each->uniform != nullptr, presenceOf(each->presence()),
                        each->length != nullptr});
        names_.scope().push_back(list.back().expr());
      }
    }
    return list;
  }

  std::string reason(antlr4::tree::TerminalNode* quotation) const {
    const std::string given = names_.text(quotation);
    return given.empty() ? "no reason is given" : given;
  }

  Approximation approximation(Lir::ApproximationContext* context) const {
    if (context == nullptr) {
      return {};
    }
    return {reason(context->STRING(0)), context->advice != nullptr ? names_.text(context->STRING(1)) : ""};
  }

  Bound bound(Lir::BoundMarkContext* context) const {
    if (context == nullptr) {
      return {};
    }
    Bound read{reason(context->STRING())};
    if (context->option != nullptr) {
      read.option = names_.name(context->option);
      if (llvm::StringRef(context->NUMBER()->getText()).getAsInteger(10, read.value)) {
        throw Error(code::limit, parse_.place(context), "the value of a bound is a 32-bit integer");
      }
    }
    return read;
  }

  std::string excerptBefore(antlr4::ParserRuleContext* context) {
    const std::vector<antlr4::Token*> comments =
        parse_.tokens().getHiddenTokensToLeft(context->getStart()->getTokenIndex());
    const std::string last = comments.empty() ? "" : comments.back()->getText();
    return last.starts_with("//> ") ? last.substr(4) : "";
  }

  void rule(Lir::RuleDeclarationContext* context) {
    Rule read{.name = names_.name(context->own),
              .parameters = parameters(context->parameters()),
              .approximate = approximation(context->approximation()),
              .bound = bound(context->boundMark()),
              .origin = origin(context->origin()),
              .excerpt = excerptBefore(context),
              .mayHalt = context->halts != nullptr,
              .isJoint = context->joint != nullptr};
    if (context->by != nullptr) {
      read.agentParameter = read.findParameter(names_.name(context->by));
      read.agent = read.agentParameter == none ? names_.find(model_.agents, context->by, "agent") : environment;
    }
    for (Lir::MoveContext* move : context->move()) {
      const Expr object = names_.path(move->path());
      const Id owner = names_.classOf(object, move);
      read.moves.push_back({object, move->from != nullptr ? names_.findLocation(owner, move->from) : none,
                            names_.findLocation(owner, move->to)});
    }
    read.guard = allOf(mapToVector(context->expr(), [&](Lir::ExprContext* part) { return condition(part); }));
    read.effects = effects(context->effect());
    for (Lir::EventContext* event : context->event()) {
      read.events.push_back({.name = names_.name(event->name()),
                             .isMissingReply = event->unanswered != nullptr,
                             .isRelayed = event->relayed != nullptr});
      for (Lir::ExprContext* argument : event->arguments) {
        read.events.back().arguments.push_back(names_.expr(argument));
      }
      if (event->condition != nullptr) {
        read.events.back().condition = names_.expr(event->condition);
      }
    }
    model_.rules.push_back(std::move(read));
  }

  std::vector<Effect> effects(const std::vector<Lir::EffectContext*>& contexts) {
    return mapToVector(contexts, [&](Lir::EffectContext* context) { return effect(context); });
  }

  /// Names that a block binds end with it.
  std::vector<Effect> block(Lir::BlockContext* context) {
    const std::size_t outer = names_.scope().size();
    std::vector<Effect> list = effects(context->effect());
    names_.scope().resize(outer);
    return list;
  }

  Effect creation(Effect::Kind kind, Lir::CreationContext* context) {
    Effect read{
        .kind = kind, .name = names_.name(context->own), .owner = names_.find(model_.classes, context->owner, "class")};
    names_.scope().push_back(Expr::variable(read.name, Sort::ref(read.owner)));
    read.body = initializers(context->initializers(), Expr(names_.scope().back()));
    return read;
  }

  Effect call(Lir::CallEffectContext* context) {
    const Expr caller = names_.path(context->path());
    const Id owner = names_.classOf(caller, context->path());
    Effect read = creation(Effect::Kind::Call, context->creation());
    read.object = caller;
    for (Lir::ResumptionContext* resumption : context->resumption()) {
      read.exits.emplace_back(names_.name(resumption->exit), names_.findLocation(owner, resumption->to));
    }
    return read;
  }

  Effect forAll(Lir::ForallEffectContext* context) {
    Effect read{.kind = Effect::Kind::ForAll,
                .name = names_.name(context->own),
                .owner = names_.find(model_.classes, context->owner, "class")};
    names_.scope().push_back(Expr::variable(read.name, Sort::ref(read.owner)));
    read.value = condition(context->expr());
    read.body = block(context->block());
    names_.scope().pop_back();
    return read;
  }

  Effect effect(Lir::EffectContext* context) {
    if (auto* assign = dynamic_cast<Lir::AssignEffectContext*>(context)) {
      const Expr target = names_.path(assign->path());
      if (!target.is(Op::Field)) {
        throw Error(code::invalidModel, parse_.place(context), "only a field can be assigned");
      }
      return Effect::assign(target, names_.expr(assign->expr()));
    }
    if (auto* made = dynamic_cast<Lir::NewEffectContext*>(context)) {
      return creation(Effect::Kind::New, made->creation());
    }
    if (auto* deletion = dynamic_cast<Lir::DeleteEffectContext*>(context)) {
      return {Effect::Kind::Delete, names_.path(deletion->path())};
    }
    if (auto* all = dynamic_cast<Lir::ForallEffectContext*>(context)) {
      return forAll(all);
    }
    if (auto* choose = dynamic_cast<Lir::ChooseEffectContext*>(context)) {
      Effect read{Effect::Kind::Choose};
      for (Lir::ChoiceContext* choice : choose->choice()) {
        read.body.push_back(
            {.kind = Effect::Kind::Case, .value = condition(choice->expr()), .body = block(choice->block())});
      }
      return read;
    }
    if (auto* exit = dynamic_cast<Lir::ReturnEffectContext*>(context)) {
      return {.kind = Effect::Kind::Return, .object = names_.path(exit->path()), .name = names_.name(exit->name())};
    }
    return call(&dynamic_cast<Lir::CallEffectContext&>(*context));
  }

  void monitor(Lir::MonitorContext* context) {
    static const std::map<std::string, Monitor::Kind> kinds = {{"never", Monitor::Kind::Never},
                                                               {"accept", Monitor::Kind::Accept},
                                                               {"exclude", Monitor::Kind::Assume},
                                                               {"reach", Monitor::Kind::Goal}};
    Monitor read{.name = names_.name(context->name()),
                 .kind = kinds.at(context->kind->getText()),
                 .parameters = parameters(context->parameters()),
                 .states = nameList(context->states),
                 .condition = condition(context->expr()),
                 .origin = origin(context->origin())};
    for (Lir::NameContext* state : context->marked->name()) {
      read.marked.push_back(names_.find(read.states, state, "state"));
    }
    if (context->offending != nullptr) {
      for (Lir::NameContext* state : context->offending->name()) {
        read.offending.push_back(names_.find(read.states, state, "state"));
      }
    }
    for (Lir::EdgeContext* edge : context->edge()) {
      read.edges.push_back({names_.find(read.states, edge->from, "state"),
                            names_.find(read.states, edge->to, "state"),
                            edge->trigger != nullptr ? names_.name(edge->trigger) : "",
                            {},
                            condition(edge->expr())});
      for (Lir::PatternContext* pattern : edge->pattern()) {
        read.edges.back().arguments.push_back(pattern->sum() != nullptr ? std::optional(names_.sum(pattern->sum()))
                                                                        : std::nullopt);
      }
    }
    model_.monitors.push_back(std::move(read));
  }

  void query(Lir::QueryContext* context) {
    Query read{names_.name(context->own), DeadlockFreedom(), origin(context->origin())};
    if (context->watcher != nullptr) {
      read.claim = MonitorClaim{names_.find(model_.monitors, context->watcher, "monitor")};
    } else if (Lir::FairFormulaContext* written = context->fairFormula()) {
      FairFormula& claim = read.claim.emplace<FairFormula>(FairFormula{formula(written->expr(0))});
      for (std::size_t index = 1; index < written->expr().size(); ++index) {
        claim.conditions.push_back(formula(written->expr(index)));
      }
    }
    read.isBuiltIn = context->builtin != nullptr;
    read.asksConsistency = context->consistency != nullptr;
    model_.queries.push_back(std::move(read));
  }

  LirParse parse_;
  Model model_;
  ExprReader names_;
  std::vector<Lir::DeclarationContext*> declarations_;
  std::vector<Lir::MembersContext*> members_;
  std::vector<Lir::ObjectContext*> objects_;
  std::map<std::string, Source> sources_;
  std::unordered_map<std::string, Id> labels_;
};

} // namespace

Model readModel(const Source& source) {
  return Reader(source).run();
}

} // namespace lowerc::ir
