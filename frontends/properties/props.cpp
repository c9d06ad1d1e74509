#include "frontends/properties/props.h"

#include "frontends/properties/computation.h"
#include "frontends/properties/monitors.h"
#include "frontends/properties/paths.h"
#include "ir/build/builder.h"
#include "ir/core/ranges.h"
#include "ir/logic/formulas.h"

#include <llvm/ADT/STLExtras.h>

#include <filesystem>

namespace lowerc::props {

using namespace ir;

namespace {

/// `p --> q` would be read as `p` and a comment.
void refuseLongArrows(Parse& parse) {
  std::size_t line = 0;
  for (const antlr4::Token* token : parse.tokens().getTokens()) {
    if (token->getType() == grammars::PropsLexer::LONG_ARROW && token->getLine() == line) {
      throw Error(code::syntax, parse.place(token), "'-->' would start a comment; write '->' or '#'");
    }
    line = token->getLine();
  }
}

class Resolver {
public:
  Resolver(const Parse& parse, Model& model, NamedEvents& named, bool isContract)
      : parse_(parse), model_(model), builder_(model), terms_(model), computation_(model, terms_, parameters_),
        events_(model), history_(model), named_(named), eventScope_{events_, named, isContract} {}

  void run(Grammar::FileContext* file) {
    for (Grammar::GroupContext* each : file->group()) {
      group(each);
    }
    for (Grammar::EventNameContext* each : file->eventName()) {
      eventName(each);
    }
    for (Grammar::PredicateContext* each : file->predicate()) {
      if (!declared_.emplace(nameOf(each->name()), each).second) {
        refuseRepeat("predicate", each->name());
      }
    }
    for (Grammar::PredicateContext* each : file->predicate()) {
      predicate(each);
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
    const auto isFormula = [](const Query& query) { return std::holds_alternative<FairFormula>(query.claim); };
    if (!fairness_.empty() && llvm::none_of(llvm::drop_begin(model_.queries, earlier), isFormula)) {
      throw Error(code::invalidModel, parse_.place(file->fair(0)),
                  "a fairness condition applies to the formulas of its own file, and this one has none");
    }
  }

private:
  MonitorScope scope() {
    const auto condition = [this](antlr4::ParserRuleContext* context, const std::vector<Term>& parameters) {
      parameters_ = parameters;
      auto* restriction = dynamic_cast<Grammar::ComparisonsContext*>(context);
      const Formula read =
          restriction != nullptr ? comparisons(restriction) : formula(dynamic_cast<Grammar::FormulaContext*>(context));
      parameters_.clear();
      if (!read.isAtom()) {
        throw Error(code::sortMismatch, parse_.place(context),
                    "a guard is about one state, so it can have no temporal operator");
      }
      return read.condition();
    };
    return {eventScope_, parse_, history_, condition};
  }

  void eventName(Grammar::EventNameContext* context) {
    NamedEvent declared{parameterNames(parse_, context->parameters())};
    for (Grammar::EventContext* each : context->events()->event()) {
      const WrittenEvent written =
          readEvent(parse_, each->name(), each->arguments(), each->narrowing(), declared.parameters);
      select(eventScope_, written, declared.parameters);
      llvm::append_range(declared.events, expand(written, named_));
      requireFewEvents(declared.events.size(), written.place);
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
      if (isAssumed) {
        monitor.kind = Monitor::Kind::Assume;
      }
      addMonitor(std::move(monitor));
      return;
    }
    if (context->parameters() != nullptr || context->restriction != nullptr) {
      throw Error(code::syntax, parse_.place(context->name()),
                  "only automata, expressions and patterns have parameters");
    }
    const Formula body = aboutState(formula(context->formula()));
    if (!isAssumed) {
      model_.queries.push_back({name, FairFormula{body, fairness_}, origin});
    } else if (body.isPlain(AG)) {
      addMonitor({.name = name,
                  .kind = Monitor::Kind::Assume,
                  .states = {"kept", "broken"},
                  .marked = {1},
                  .edges = {{.from = 0, .to = 1, .guard = !body[0].condition()}},
                  .origin = origin});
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
    props::addMonitor(events_, std::move(monitor), model_);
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
    const auto agentNamed = [&](Grammar::NameContext* member) { return find(model_.agents, member, "agent"); };
    model_.groups.push_back({nameOf(context->own), mapToVector(context->members, agentNamed)});
  }

  /// A declared group; failing that, `all` is every agent, and an agent's name is a group of one.
  Id groupNamed(Grammar::NameContext* context) {
    const std::string name = nameOf(context);
    if (const Id declared = findNamed(model_.groups, name); declared != none) {
      return declared;
    }
    const Id agent = findNamed(model_.agents, name);
    if (agent == none && name != "all") {
      std::vector<std::string> known = namesOf(model_.groups);
      known.emplace_back("all");
      llvm::append_range(known, namesOf(model_.agents));
      throw Error(code::unknownName, parse_.place(context), unknownNameMessage("group", name, known));
    }
    return append(model_.groups, {name, agent != none ? std::vector{agent} : idsOf(model_.agents)});
  }

  /// Predicates may be declared in any order, so each is resolved when it is first needed.
  Formula predicate(Grammar::PredicateContext* context) {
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
    const Formula body = formula(context->formula());
    open_.erase(name);
    // The IR's predicates are about one state; a named formula is written out where it is used.
    return resolved_[name] =
               !body.isAtom() ? body : builder_.addPredicate(name, body.condition(), {parse_.place(context)});
  }

  Formula apply(antlr4::ParserRuleContext* context, const Operator& op, std::vector<Formula> operands,
                Id id = none) const {
    return locatedAt(parse_.place(context), [&] { return Formula::apply(op, std::move(operands), id); });
  }

  Formula formula(Grammar::FormulaContext* context) {
    std::vector<Formula> alternatives;
    for (Grammar::ConjunctionContext* conjunction : context->disjunction()->conjunction()) {
      const std::vector<Formula> parts = mapToVector(conjunction->unary(), [&](auto* part) { return unary(part); });
      alternatives.push_back(apply(conjunction, Connective::And, parts));
    }
    const Formula premise = apply(context, Connective::Or, alternatives);
    return context->formula() == nullptr ? premise
                                         : apply(context, Connective::Implies, {premise, formula(context->formula())});
  }

  /// An operator of CTL over a formula about a run is one of CTL*, and knowledge is about all runs.
  Formula modality(Grammar::UnaryContext* context, const Operator& op, std::vector<Formula> operands,
                   Id subject) const {
    if (std::holds_alternative<Connective>(op) || llvm::none_of(operands, isPathFormula)) {
      return apply(context, op, std::move(operands), subject);
    }
    if (std::holds_alternative<Strategic>(op)) {
      throw Error(code::unsupported, parse_.place(context),
                  "the goal of a strategy is about states; put A or E before each X, F, G or U within it");
    }
    if (std::holds_alternative<Epistemic>(op)) {
      return apply(context, op, {aboutState(operands.front())}, subject);
    }
    return asQuantifierOverRuns(apply(context, op, std::move(operands)));
  }

  bool isEvent(const std::string& name) const { return named_.contains(name) || events_.has(name); }

  /// That the event has happened at least once.
  Expr happened(const WrittenEvent& written) {
    for (const WrittenEvent::Argument& argument : written.argumentsAndAgent()) {
      if (argument.isVariable()) {
        throw Error(code::unsupported, argument.place,
                    "an event in a condition cannot have a parameter; wait for the event with an edge of its own");
      }
    }
    const std::vector<Selection> selections = select(eventScope_, written, namesOf(parameters_));
    return locatedAt(written.place, [&] {
      return history_.hasHappened(written.str(), written.place, [&](const Rule& rule, const Event& event) {
        return anyOf(mapToVector(selections, [&](const auto& each) { return events_.isSelected(each, rule, event); }));
      });
    });
  }

  Expr isPresent(const WrittenTerm& written) const {
    const std::string& subject = written.text;
    std::optional<Term> found = computation_.presenceOf(written);
    if (!found && !isEvent("present")) {
      found = terms_.deletableObject(subject);
    }
    if (!found) {
      throw Error(code::unknownName, {}, terms_.unknownName(subject, parameters_, {}));
    }
    return terms_.isPresent(*found);
  }

  /// `at` or `present`. Nothing if that is meant as an event, which a model may have by either name.
  std::optional<Expr> builtInTest(Grammar::UnaryContext* context, const std::string& name) const {
    Grammar::TermContext* subject = subjectOf(context);
    try {
      if (subject == nullptr || !context->narrowing().empty()) {
        throw Error(code::syntax, parse_.place(context),
                    inQuotes(name) + " is no event, so it takes one argument, and neither 'by' nor 'with' nor 'on'");
      }
      const WrittenTerm written = readSubject(parse_, subject);
      return locatedAt(written.place,
                       [&] { return name == "at" ? events_.activities().at(written.text) : isPresent(written); });
    } catch (const Error&) {
      if (!isEvent(name)) {
        throw;
      }
      return std::nullopt;
    }
  }

  /// Whatever looks like an event with arguments, as `F(done)`, `at(Check)` and `contains(a, b)` do too.
  Formula test(Grammar::UnaryContext* context) {
    const std::string name = nameOf(context->test);
    const std::optional<Operator> op = prefixOfCtlStar(context->test->getText());
    if (op && subjectOf(context) != nullptr && context->narrowing().empty() && !isEvent(name)) {
      return apply(context, *op, {condition(readTerm(parse_, subjectOf(context)))});
    }
    if (name == "at" || name == "present") {
      if (const std::optional<Expr> builtIn = builtInTest(context, name)) {
        return *builtIn;
      }
    }
    if (isCallOfFunction(context) && !isEvent(name)) {
      return condition(sidesOf(parse_, context).front());
    }
    return happened(readEvent(parse_, context->test, context->arguments(), context->narrowing(), namesOf(parameters_)));
  }

  Formula unary(Grammar::UnaryContext* context) {
    if (context->linear != nullptr) {
      const Operator op = prefixOfCtlStar(context->linear->getText()).value_or(Temporal::Next);
      return apply(context, op, {unary(context->unary())});
    }
    if (context->test != nullptr) {
      return test(context);
    }
    if (Grammar::FactorContext* brackets = bracketsOf(context)) {
      const Formula first = formula(brackets->formula(0));
      return brackets->isUntil == nullptr ? first
                                          : apply(context, Temporal::Until, {first, formula(brackets->formula(1))});
    }
    if (context->prefix == nullptr && context->coalition == nullptr) {
      const std::vector<WrittenTerm> sides = sidesOf(parse_, context);
      return context->op != nullptr ? comparison(sides[0], context->op, sides[1]) : condition(sides[0]);
    }
    const std::string word = context->prefix != nullptr ? context->prefix->getText() : "U";
    Operator op = modalitySpelled(word).value_or(Connective::Not);
    if (context->knower != nullptr) {
      const Id knower = op == Operator(Epistemic::Knows) ? find(model_.agents, context->knower, "agent")
                                                         : groupNamed(context->knower);
      return modality(context, op, {formula(context->formula())}, knower);
    }
    Id group = none;
    if (context->coalition != nullptr) {
      group = groupNamed(context->coalition);
      op = Strategic{std::get<Temporal>(op)};
    } else if (context->until() != nullptr) {
      op = Ctl{std::get<Quantifier>(op), Temporal::Until};
    }
    if (Grammar::UntilContext* until = context->until()) {
      return modality(context, op, {formula(until->formula(0)), formula(until->formula(1))}, group);
    }
    return modality(context, op, {unary(context->unary())}, group);
  }

  [[noreturn]] void refuseUnknown(const WrittenTerm& name, std::vector<std::string> others) const {
    llvm::append_range(others, llvm::make_first_range(declared_));
    throw Error(code::unknownName, name.place, terms_.unknownName(name.text, parameters_, std::move(others)));
  }

  /// The text of an xsd:boolean is a string where its spelling can show.
  std::optional<Term> truthSpelledBy(const Term& data) const {
    return terms_.find(nameOfCall("boolean", data.name), parameters_);
  }

  Expr comparison(const WrittenTerm& first, const antlr4::Token* sign, const WrittenTerm& second) const {
    const Op op = operatorSpelled(sign->getText(), Op::Equal, Op::GreaterEqual).value_or(Op::NotEqual);
    const std::optional<Term> left = second.isNone() ? computation_.presenceOf(first) : computation_.valueOf(first);
    const std::optional<Term> right = first.isNone() ? computation_.presenceOf(second) : computation_.valueOf(second);
    if (left && right) {
      const std::optional<Term> one = truthSpelledBy(*left);
      const std::optional<Term> other = truthSpelledBy(*right);
      if (one && other && isEquality(op)) {
        return terms_.compare(op, *one, *other);
      }
      return locatedAt(parse_.place(sign), [&] { return terms_.compare(op, *left, *right); });
    }
    const std::optional<Term>& known = left ? left : right;
    const WrittenTerm& word = left ? second : first;
    if (!known || !word.isWord()) {
      refuseUnknown(word, {});
    }
    const std::optional<Expr> compared =
        locatedAt(parse_.place(sign), [&] { return terms_.compareWithWord(op, *known, word.text); });
    if (!compared) {
      std::vector<std::string> words = wordsFor(model_, known->value.sort());
      if (known->value.sort().is(Sort::Kind::Ref)) {
        words.emplace_back(noneWord);
      }
      refuseUnknown(word, known->value.isConstant() ? std::vector<std::string>() : words);
    }
    return *compared;
  }

  Expr comparisons(Grammar::ComparisonsContext* context) const {
    Expr all;
    for (std::size_t index = 0; index < context->ops.size(); ++index) {
      all = all && comparison(readTerm(parse_, context->term(2 * index)), context->ops[index],
                              readTerm(parse_, context->term(2 * index + 1)));
    }
    return all;
  }

  /// A predicate, a truth value, that a message or element is there, or else that an event has happened.
  Formula condition(const WrittenTerm& written) {
    const bool isWord = written.isWord();
    const std::string& name = written.text;
    const bool mayBeDeclared = isWord && findNamed(parameters_, name) == none;
    if (const auto own = declared_.find(name); mayBeDeclared && own != declared_.end()) {
      return predicate(own->second);
    }
    if (const Id earlier = findNamed(model_.predicates, name); mayBeDeclared && earlier != none) {
      return Expr::predicate(earlier);
    }
    const std::optional<Term> data = computation_.valueOf(written);
    if (mayBeDeclared && !(data && data->value.sort().is(Sort::Kind::Bool)) && isEvent(name)) {
      return happened({name, written.place});
    }
    if (!data) {
      std::vector<std::string> events = events_.names();
      llvm::append_range(events, llvm::make_first_range(named_));
      refuseUnknown(written, isWord ? events : std::vector<std::string>());
    }
    const Term read = truthSpelledBy(*data).value_or(*data);
    if (!read.value.sort().is(Sort::Kind::Bool)) {
      throw Error(code::sortMismatch, written.place,
                  inQuotes(written.str()) + " is not a condition; compare it with a value" +
                      (written.isName() ? ", or write present(" + written.str() + ")" : ""));
    }
    return read.defined && read.value;
  }

  const Parse& parse_;
  Model& model_;
  Builder builder_;
  Terms terms_;
  /// Those of the monitor whose guard is being read.
  std::vector<Term> parameters_;
  Computation computation_;
  Events events_;
  History history_;
  NamedEvents& named_;
  EventScope eventScope_;
  UniqueNames bareNames_;
  std::vector<Formula> fairness_;
  std::map<std::string, Grammar::PredicateContext*> declared_;
  std::map<std::string, Formula> resolved_;
  std::set<std::string> open_;
};

} // namespace

struct PropertyFile::Parsed {
  explicit Parsed(const Source& source) : parse(source), file(parse.parser().file()) { refuseLongArrows(parse); }

  Parse parse;
  Grammar::FileContext* file;
};

PropertyFile::PropertyFile(const Source& source) : parsed_(std::make_shared<Parsed>(source)) {}

std::vector<std::string> PropertyFile::valueNames(const std::vector<std::string>& predicates) const {
  return dataNamedIn(parsed_->parse, parsed_->file, predicates);
}

std::vector<std::string> PropertyFile::predicateNames() const {
  return mapToVector(parsed_->file->predicate(), [](auto* predicate) { return predicate->name()->getText(); });
}

std::vector<std::pair<std::string, std::size_t>> PropertyFile::eventUses() const {
  std::vector<std::pair<std::string, std::size_t>> uses;
  const auto add = [&](Grammar::NameContext* name, Grammar::ArgumentsContext* arguments) {
    if (name != nullptr && arguments != nullptr) {
      uses.emplace_back(nameOf(name), arguments->term().size());
    }
  };
  forEachNode<Grammar::EventContext>(parsed_->file, [&](auto* event) { add(event->name(), event->arguments()); });
  forEachNode<Grammar::UnaryContext>(parsed_->file, [&](auto* unary) { add(unary->test, unary->arguments()); });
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

void PropertyFile::warnOfComments(Warnings& warnings) const {
  Parse& parse = parsed_->parse;
  for (const antlr4::Token* name : parse.tokens().getTokens()) {
    if (isBeforeDoubtfulComment(*name)) {
      warnings.add(code::precedence, parse.place(name),
                   "the '//' after " + inQuotes(name->getText()) +
                       " starts a comment; put a path with '//' in parentheses, or a blank before a comment");
    }
  }
}

void PropertyFile::addTo(Model& model, NamedEvents& named, bool isContract) const {
  Resolver(parsed_->parse, model, named, isContract).run(parsed_->file);
}

} // namespace lowerc::props
