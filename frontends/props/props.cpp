#include "frontends/props/props.h"

#include "frontends/props/terms.h"
#include "grammars/parse.h"

#include <PropsLexer.h>
#include <PropsParser.h>

#include <algorithm>
#include <numeric>

namespace lowerc::props {

using namespace ir;
using Grammar = grammars::PropsParser;
using Parse = grammars::Parse<grammars::PropsLexer, Grammar>;

namespace {

std::string nameOf(Grammar::NameContext* context) {
  const std::string text = context->getText();
  const std::string name = context->QUOTED() != nullptr ? text.substr(1, text.size() - 2) : text;
  return name.starts_with('$') ? name.substr(1) : name;
}

template <class Context, class See>
void forEachNode(antlr4::tree::ParseTree* tree, const See& see) {
  if (auto* context = dynamic_cast<Context*>(tree)) {
    see(context);
  }
  for (antlr4::tree::ParseTree* child : tree->children) {
    forEachNode<Context>(child, see);
  }
}

class Resolver {
public:
  Resolver(const Parse& parse, Model& model) : parse_(parse), model_(model), terms_(model) {}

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
    for (Grammar::PropertyContext* each : file->property()) {
      if (findNamed(model_.queries, nameOf(each->name())) != none) {
        refuseRepeat("property", each->name());
      }
      const Expr body = formula(each->formula());
      model_.queries.push_back({nameOf(each->name()), Query::Kind::Formula, none, body, {parse_.place(each)}});
    }
  }

private:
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

  Expr unary(Grammar::UnaryContext* context) {
    if (context->test != nullptr) {
      return locatedAt(parse_.place(context->subject),
                       [&] { return terms_.test(nameOf(context->test), nameOf(context->subject)); });
    }
    if (context->term(0) != nullptr) {
      return context->op != nullptr ? comparison(context) : condition(context->term(0));
    }
    if (context->prefix == nullptr && context->coalition == nullptr) {
      return formula(context->formula());
    }
    const std::string word = context->prefix != nullptr ? context->prefix->getText() : "U";
    const Op op = operatorSpelled(word, Op::AX, Op::CanUntil).value_or(Op::Not);
    Id subject = none;
    if (isEpistemic(op) || isStrategic(op)) {
      subject = op == Op::Knows ? find(model_.agents, context->knower, "agent")
                                : groupNamed(isEpistemic(op) ? context->knower : context->coalition);
    }
    if (Grammar::UntilContext* until = context->until()) {
      return apply(context, op, {formula(until->formula(0)), formula(until->formula(1))}, subject);
    }
    return apply(context, op, {isEpistemic(op) ? formula(context->formula()) : unary(context->unary())}, subject);
  }

  Term term(Grammar::TermContext* context) const {
    const std::string text = context->getText();
    return locatedAt(parse_.place(context), [&]() -> Term {
      if (context->name() != nullptr) {
        std::vector<std::string> predicates;
        std::transform(declared_.begin(), declared_.end(), std::back_inserter(predicates),
                       [](const auto& entry) { return entry.first; });
        return terms_.data(nameOf(context->name()), predicates);
      }
      if (context->NUMBER() != nullptr) {
        return {Expr::number(Number::parse(text).value_or(0))};
      }
      return {context->truth != nullptr ? Expr::boolean(text == "true")
                                        : Expr::string(text.substr(1, text.size() - 2))};
    });
  }

  Expr comparison(Grammar::UnaryContext* context) const {
    const Op op = operatorSpelled(context->op->getText(), Op::Equal, Op::GreaterEqual).value_or(Op::NotEqual);
    const Term left = term(context->term(0));
    const Term right = term(context->term(1));
    return locatedAt(parse_.place(context->op), [&] { return compare(model_, op, left, right); });
  }

  /// A predicate, a truth value, or that a message or element is there.
  Expr condition(Grammar::TermContext* context) {
    if (context->name() != nullptr && !context->getText().starts_with('$')) {
      const std::string name = nameOf(context->name());
      if (const auto own = declared_.find(name); own != declared_.end()) {
        return predicate(own->second);
      }
      if (const Id earlier = findNamed(model_.predicates, name); earlier != none) {
        return Expr::predicate(earlier);
      }
    }
    const Term read = term(context);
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
    if (context->test != nullptr && nameOf(context->test) == "present") {
      names.push_back(nameOf(context->subject));
    }
    for (Grammar::TermContext* term : context->term()) {
      const bool isPredicate = context->op == nullptr &&
                               std::find(predicates.begin(), predicates.end(), term->getText()) != predicates.end();
      if (term->name() != nullptr && !isPredicate) {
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

bool PropertyFile::asksKnowledge() const {
  bool asks = false;
  forEachNode<Grammar::UnaryContext>(
      parsed_->file, [&](Grammar::UnaryContext* context) { asks = asks || context->knower != nullptr; });
  return asks;
}

bool PropertyFile::isEmpty() const {
  return parsed_->file->children.size() == 1;
}

void PropertyFile::addTo(Model& model) const {
  Resolver(parsed_->parse, model).run(parsed_->file);
}

} // namespace lowerc::props
