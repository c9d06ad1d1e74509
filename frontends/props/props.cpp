#include "frontends/props/props.h"

#include "frontends/props/monitors.h"
#include "frontends/props/terms.h"
#include "ir/formulas.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <filesystem>
#include <numeric>

namespace lowerc::props {

using namespace ir;

namespace {

std::string subjectOf(Grammar::UnaryContext* test) {
  return test->subject != nullptr ? nameOf(test->subject) : unquoted(test->quoted->getText());
}

std::vector<std::string> parametersAround(const Parse& parse, antlr4::tree::ParseTree* node) {
  for (; node != nullptr; node = node->parent) {
    if (auto* property = dynamic_cast<Grammar::PropertyContext*>(node)) {
      return parameterNames(parse, property->parameters());
    }
  }
  return {};
}

class Resolver {
public:
  Resolver(const Parse& parse, Model& model, NamedEvents& named)
      : parse_(parse), model_(model), terms_(model), named_(named) {}

  void run(Grammar::FileContext* file) {
    for (Grammar::GroupContext* each : file->group()) {
      group(each);
    }
    for (Grammar::PredicateContext* each : file->predicate()) {
      if (!declared_.emplace(nameOf(each->name()), each).second) {
        refuseRepeat("predicate", each->name());
      }
    }
    for (Grammar::PredicateContext* each : file->predicate()) {
      predicate(each);
    }
    for (Grammar::EventNameContext* each : file->eventName()) {
      eventName(each);
    }
    for (Grammar::FairContext* each : file->fair()) {
      fairness_.push_back(aboutState(formula(each->formula())));
    }
    const std::size_t earlier = model_.queries.size();
    for (antlr4::tree::ParseTree* each : file->children) {
      if (auto* named = dynamic_cast<Grammar::PropertyContext*>(each)) {
        property(named);
      } else if (auto* bare = dynamic_cast<Grammar::QuantifiedContext*>(each)) {
        const std::string stem = std::filesystem::path(parse_.place(bare).file->name()).stem().string();
        addMonitor(readMonitor(scope(), bare, bareNames_.take(stem)));
      }
    }
    const auto isFormula = [](const Query& query) { return query.kind == Query::Kind::Formula; };
    if (!fairness_.empty() && llvm::none_of(llvm::drop_begin(model_.queries, earlier), isFormula)) {
      throw Error(code::invalidModel, parse_.place(file->fair(0)),
                  "a fairness condition applies to the formulas of its own file, and this one has none");
    }
  }

private:
  MonitorScope scope() {
    const auto condition = [this](antlr4::ParserRuleContext* context, const std::vector<Parameter>& parameters) {
      parameters_ = parameters;
      auto* restriction = dynamic_cast<Grammar::ComparisonsContext*>(context);
      Expr read =
          restriction != nullptr ? comparisons(restriction) : formula(dynamic_cast<Grammar::FormulaContext*>(context));
      parameters_.clear();
      if (read.isModal()) {
        throw Error(code::sortMismatch, parse_.place(context),
                    "a guard is about one state, so it can have no temporal operator");
      }
      return read;
    };
    return {parse_, model_, terms_.events(), named_, condition};
  }

  void eventName(Grammar::EventNameContext* context) {
    NamedEvent declared{parameterNames(parse_, context->parameters())};
    declared.events = writtenEvents(parse_, context->events(), declared.parameters, named_);
    for (const WrittenEvent& each : declared.events) {
      terms_.events().select(each);
    }
    if (!named_.emplace(nameOf(context->name()), std::move(declared)).second) {
      refuseRepeat("event", context->name());
    }
  }

  void property(Grammar::PropertyContext* context) {
    const std::string name = nameOf(context->name());
    const bool isAssumed = context->kind->getText() == "assume";
    const Origin origin{parse_.place(context)};
    if (findNamed(model_.queries, name) != none) {
      refuseRepeat(isAssumed ? "assumption" : "property", context->name());
    }
    if (context->formula() == nullptr) {
      Monitor monitor = readMonitor(scope(), context);
      if (isAssumed && monitor.kind == Monitor::Kind::Accept) {
        throw Error(code::unsupported, origin.place,
                    "an assumption can only rule out what has happened so far, but this one also says how a run must "
                    "end; let it accept every beginning of what it accepts");
      }
      monitor.kind = isAssumed ? Monitor::Kind::Assume : monitor.kind;
      addMonitor(std::move(monitor));
      return;
    }
    if (context->parameters() != nullptr || context->restriction != nullptr) {
      throw Error(code::syntax, parse_.place(context->name()),
                  "only automata, expressions and patterns have parameters");
    }
    const Expr body = aboutState(formula(context->formula()));
    if (!isAssumed) {
      std::vector<Expr> parts = fairness_;
      parts.insert(parts.begin(), body);
      model_.queries.push_back(
          {name, Query::Kind::Formula, none, fairness_.empty() ? body : apply(context, Op::Fairly, parts), origin});
    } else if (body.isPlain(Op::AG)) {
      addMonitor({name, Monitor::Kind::Assume, {}, {"kept", "broken"}, {1}, {}, {{0, 1, "", {}, !body[0]}}, origin});
    } else {
      throw Error(code::unsupported, origin.place,
                  "the only formula that can be assumed is AG with a condition on one state");
    }
  }

  void addMonitor(Monitor monitor) {
    if (findNamed(model_.queries, monitor.name) != none || findNamed(model_.monitors, monitor.name) != none) {
      throw Error(code::duplicateName, monitor.origin.place,
                  inQuotes(monitor.name) + " needs a name that is not taken");
    }
    if (monitor.kind != Monitor::Kind::Assume) {
      model_.queries.push_back({monitor.name, Query::Kind::Monitor, countOf(model_.monitors), {}, monitor.origin});
    }
    model_.monitors.push_back(std::move(monitor));
  }

  [[noreturn]] void refuseRepeat(const std::string& kind, Grammar::NameContext* name) const {
    throw Error(code::duplicateName, parse_.place(name),
                "the " + kind + " " + inQuotes(nameOf(name)) + " needs a name that is not taken");
  }

  template <class Entity>
  Id find(const std::vector<Entity>& list, Grammar::NameContext* name, const std::string& kind) const {
    const Id id = findNamed(list, nameOf(name));
    if (id == none) {
      throw Error(code::unknownName, parse_.place(name), unknownNameMessage(kind, nameOf(name), namesOf(list)));
    }
    return id;
  }

  void group(Grammar::GroupContext* context) {
    if (findNamed(model_.groups, nameOf(context->own)) != none) {
      refuseRepeat("group", context->own);
    }
    Group made{nameOf(context->own)};
    for (Grammar::NameContext* member : context->members) {
      made.agents.push_back(find(model_.agents, member, "agent"));
    }
    model_.groups.push_back(std::move(made));
  }

  /// A declared group; failing that, `all` is every agent, and an agent's name is a group of one.
  Id groupNamed(Grammar::NameContext* context) {
    const std::string name = nameOf(context);
    const Id agent = findNamed(model_.agents, name);
    if (findNamed(model_.groups, name) == none && (agent != none || name == "all")) {
      std::vector<Id> members(agent != none ? 1 : model_.agents.size());
      std::iota(members.begin(), members.end(), std::max(agent, environment));
      model_.groups.push_back({name, members});
    }
    if (findNamed(model_.groups, name) == none) {
      std::vector<std::string> known = namesOf(model_.groups);
      known.emplace_back("all");
      std::transform(model_.agents.begin(), model_.agents.end(), std::back_inserter(known), std::mem_fn(&Agent::name));
      throw Error(code::unknownName, parse_.place(context), unknownNameMessage("group", name, known));
    }
    return findNamed(model_.groups, name);
  }

  /// Predicates may be declared in any order, so each is resolved when it is first needed.
  Expr predicate(Grammar::PredicateContext* context) {
    const std::string name = nameOf(context->name());
    if (const auto done = resolved_.find(name); done != resolved_.end()) {
      return done->second;
    }
    if (findNamed(model_.predicates, name) != none || findNamed(model_.objects, name) != none) {
      refuseRepeat("predicate", context->name());
    }
    if (open_.size() >= limits::nesting || !open_.insert(name).second) {
      throw Error(code::invalidModel, parse_.place(context->name()),
                  "the predicate " + inQuotes(name) + " depends on itself, or on too long a chain of others");
    }
    const Expr body = formula(context->formula());
    open_.erase(name);
    // The IR's predicates are about one state; a named formula is written out where it is used.
    return resolved_[name] = body.isModal() ? body : terms_.builder().addPredicate(name, body, {parse_.place(context)});
  }

  Expr apply(antlr4::ParserRuleContext* context, Op op, std::vector<Expr> operands, Id id = none) const {
    return locatedAt(parse_.place(context), [&] { return Expr::apply(op, std::move(operands), id); });
  }

  Expr formula(Grammar::FormulaContext* context) {
    std::vector<Expr> alternatives;
    for (Grammar::ConjunctionContext* conjunction : context->disjunction()->conjunction()) {
      std::vector<Expr> parts;
      for (Grammar::UnaryContext* part : conjunction->unary()) {
        parts.push_back(unary(part));
      }
      alternatives.push_back(apply(conjunction, Op::And, parts));
    }
    const Expr premise = apply(context, Op::Or, alternatives);
    return context->formula() == nullptr ? premise
                                         : apply(context, Op::Implies, {premise, formula(context->formula())});
  }

  /// An operator of CTL over a formula about a run is one of CTL*, and knowledge is about all runs.
  Expr modality(Grammar::UnaryContext* context, Op op, std::vector<Expr> operands, Id subject) const {
    if (op == Op::Not || llvm::none_of(operands, isPathFormula)) {
      return apply(context, op, std::move(operands), subject);
    }
    if (isStrategic(op)) {
      throw Error(code::unsupported, parse_.place(context),
                  "the goal of a strategy is about states; put A or E before each X, F, G or U within it");
    }
    if (isEpistemic(op)) {
      return apply(context, op, {aboutState(operands.front())}, subject);
    }
    return asQuantifierOverRuns(apply(context, op, std::move(operands)));
  }

  /// The operator, if what looks like an event, such as `F(done)`, is none.
  std::optional<Op> operatorBefore(Grammar::UnaryContext* test) const {
    const std::string name = test->test->getText();
    const auto emitsIt = [&](const Rule& rule) { return findNamed(rule.events, name) != none; };
    const bool isPlain = test->subject != nullptr && test->narrowing().empty();
    const std::optional<Op> op = isPlain ? operatorSpelled(name, Op::AllPaths, Op::Always) : std::nullopt;
    return op && llvm::none_of(model_.rules, emitsIt) ? op : std::nullopt;
  }

  Expr unary(Grammar::UnaryContext* context) {
    if (context->linear != nullptr) {
      const Op op = operatorSpelled(context->linear->getText(), Op::AllPaths, Op::Always).value_or(Op::Next);
      return apply(context, op, {unary(context->unary())});
    }
    if (const std::optional<Op> op = context->test != nullptr ? operatorBefore(context) : std::nullopt) {
      return apply(context, *op, {condition(context->subject)});
    }
    if (context->test != nullptr) {
      const Place place = context->subject != nullptr ? parse_.place(context->subject) : parse_.place(context->quoted);
      WrittenEvent written{
          nameOf(context->test), place, {{WrittenEvent::Argument::Kind::Constant, subjectOf(context), place}}};
      narrow(parse_, context->narrowing(), written);
      return locatedAt(place, [&] { return terms_.test(written); });
    }
    if (context->term(0) != nullptr) {
      return context->op != nullptr ? comparison(context->term(0), context->op, context->term(1))
                                    : condition(context->term(0));
    }
    if (context->prefix == nullptr && context->coalition == nullptr) {
      const Expr first = formula(context->formula(0));
      return context->isUntil == nullptr ? first : apply(context, Op::Until, {first, formula(context->formula(1))});
    }
    const std::string word = context->prefix != nullptr ? context->prefix->getText() : "U";
    const Op op = operatorSpelled(word, Op::AX, Op::CanUntil).value_or(Op::Not);
    Id subject = none;
    if (isEpistemic(op) || isStrategic(op)) {
      subject = op == Op::Knows ? find(model_.agents, context->knower, "agent")
                                : groupNamed(isEpistemic(op) ? context->knower : context->coalition);
    }
    if (Grammar::UntilContext* until = context->until()) {
      return modality(context, op, {formula(until->formula(0)), formula(until->formula(1))}, subject);
    }
    return modality(context, op, {isEpistemic(op) ? formula(context->formula(0)) : unary(context->unary())}, subject);
  }

  Term term(Grammar::NameContext* context) const {
    if (const Id parameter = findNamed(parameters_, nameOf(context)); parameter != none) {
      return {parameters_[parameter].expr()};
    }
    const auto predicates = llvm::make_first_range(declared_);
    return locatedAt(parse_.place(context),
                     [&] { return terms_.data(nameOf(context), {predicates.begin(), predicates.end()}); });
  }

  Term term(Grammar::TermContext* context) const {
    const std::string text = context->getText();
    return locatedAt(parse_.place(context), [&]() -> Term {
      if (context->name() != nullptr) {
        return term(context->name());
      }
      if (context->NUMBER() != nullptr) {
        return {Expr::number(Number::parse(text).value_or(0))};
      }
      return {context->truth != nullptr ? Expr::boolean(text == "true")
                                        : Expr::string(text.substr(1, text.size() - 2))};
    });
  }

  Expr comparison(Grammar::TermContext* first, const antlr4::Token* sign, Grammar::TermContext* second) const {
    const Op op = operatorSpelled(sign->getText(), Op::Equal, Op::GreaterEqual).value_or(Op::NotEqual);
    const Term left = term(first);
    const Term right = term(second);
    return locatedAt(parse_.place(sign), [&] { return compare(model_, op, left, right); });
  }

  Expr comparisons(Grammar::ComparisonsContext* context) const {
    Expr all;
    for (std::size_t index = 0; index < context->ops.size(); ++index) {
      all = all && comparison(context->term(2 * index), context->ops[index], context->term(2 * index + 1));
    }
    return all;
  }

  /// A predicate, or that a message or element is there.
  Expr condition(Grammar::NameContext* context) {
    if (!context->getText().starts_with('$')) {
      const std::string name = nameOf(context);
      if (const auto own = declared_.find(name); own != declared_.end()) {
        return predicate(own->second);
      }
      if (const Id earlier = findNamed(model_.predicates, name); earlier != none) {
        return Expr::predicate(earlier);
      }
    }
    return truthOf(term(context), context);
  }

  Expr condition(Grammar::TermContext* context) {
    return context->name() != nullptr ? condition(context->name()) : truthOf(term(context), context);
  }

  Expr truthOf(const Term& read, antlr4::ParserRuleContext* context) const {
    if (!read.value.sort().is(Sort::Kind::Bool)) {
      throw Error(code::sortMismatch, parse_.place(context),
                  inQuotes(context->getText()) + " is not a condition; compare it with a value" +
                      (read.name.empty() ? "" : ", or write present(" + context->getText() + ")"));
    }
    return read.defined && read.value;
  }

  const Parse& parse_;
  Model& model_;
  Terms terms_;
  NamedEvents& named_;
  UniqueNames bareNames_;
  std::vector<Expr> fairness_;
  /// Those of the monitor whose guard is being read.
  std::vector<Parameter> parameters_;
  std::map<std::string, Grammar::PredicateContext*> declared_;
  std::map<std::string, Expr> resolved_;
  std::set<std::string> open_;
};

} // namespace

struct PropertyFile::Parsed {
  explicit Parsed(const Source& source) : parse(source), file(parse.parser().file()) {}

  Parse parse;
  Grammar::FileContext* file;
};

PropertyFile::PropertyFile(const Source& source) : parsed_(std::make_unique<Parsed>(source)) {}
PropertyFile::PropertyFile(PropertyFile&& other) noexcept = default;
PropertyFile& PropertyFile::operator=(PropertyFile&& other) noexcept = default;
PropertyFile::~PropertyFile() = default;

std::vector<std::string> PropertyFile::valueNames(const std::vector<std::string>& predicates) const {
  std::vector<std::string> names;
  forEachNode<Grammar::UnaryContext>(parsed_->file, [&](Grammar::UnaryContext* context) {
    const std::vector<std::string> parameters = parametersAround(parsed_->parse, context);
    const bool mayBeOperand = context->subject != nullptr &&
                              !llvm::is_contained(predicates, context->subject->getText()) &&
                              operatorSpelled(context->test->getText(), Op::AllPaths, Op::Always);
    if (mayBeOperand || (context->test != nullptr && nameOf(context->test) == "present")) {
      names.push_back(subjectOf(context));
    }
    for (Grammar::TermContext* term : context->term()) {
      const bool isPredicate = context->op == nullptr &&
                               std::find(predicates.begin(), predicates.end(), term->getText()) != predicates.end();
      if (term->name() != nullptr && !isPredicate && !llvm::is_contained(parameters, nameOf(term->name()))) {
        names.push_back(nameOf(term->name()));
      }
    }
  });
  return names;
}

std::vector<std::string> PropertyFile::predicateNames() const {
  std::vector<std::string> names;
  for (Grammar::PredicateContext* predicate : parsed_->file->predicate()) {
    names.push_back(predicate->name()->getText());
  }
  return names;
}

std::vector<std::pair<std::string, std::size_t>> PropertyFile::eventUses() const {
  std::vector<std::pair<std::string, std::size_t>> uses;
  forEachNode<Grammar::EventContext>(parsed_->file, [&](Grammar::EventContext* event) {
    uses.emplace_back(nameOf(event->name()), event->term().size());
  });
  forEachNode<Grammar::UnaryContext>(parsed_->file, [&](Grammar::UnaryContext* context) {
    if (context->test != nullptr) {
      uses.emplace_back(nameOf(context->test), 1);
    }
  });
  return uses;
}

bool PropertyFile::asksKnowledge() const {
  bool asks = false;
  forEachNode<Grammar::UnaryContext>(
      parsed_->file, [&](Grammar::UnaryContext* context) { asks = asks || context->knower != nullptr; });
  return asks;
}

bool PropertyFile::isEmpty() const {
  return parsed_->file->children.size() == 1;
}

void PropertyFile::addTo(Model& model, NamedEvents& named) const {
  Resolver(parsed_->parse, model, named).run(parsed_->file);
}

} // namespace lowerc::props
