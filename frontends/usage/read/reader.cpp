#include "frontends/usage/read/syntax.h"
#include "grammars/parse.h"

#include <UsageLexer.h>
#include <UsageParser.h>

#include <unordered_map>

namespace lowerc::usage {

using namespace ir;
using Grammar = grammars::UsageParser;
using Parse = grammars::Parse<grammars::UsageLexer, Grammar>;

namespace {

class Reader {
public:
  explicit Reader(const Parse& parse) : parse_(parse) {}

  Usage run(Grammar::ChoiceContext* whole) {
    choice(whole);
    return std::move(usage_);
  }

private:
  using Binders = std::unordered_map<std::string, std::vector<Id>>;

  Id open(Term::Kind kind, const antlr4::Token* token, std::string name = "") {
    return append(usage_.terms, {kind, std::move(name), parse_.place(token)});
  }

  Id close(Id term) {
    usage_.terms[term].end = countOf(usage_.terms);
    return term;
  }

  void addPart(Id term, Id part) { usage_.terms[term].parts.push_back(part); }

  /// The parts stand at the even positions, between their signs.
  template <class Context>
  Id list(antlr4::ParserRuleContext* context, Term::Kind kind, Id (Reader::*read)(Context*)) {
    const auto partAt = [&](std::size_t index) {
      return (this->*read)(dynamic_cast<Context*>(context->children[index]));
    };
    if (context->children.size() == 1) {
      return partAt(0);
    }
    const Id term = open(kind, context->getStart());
    for (std::size_t index = 0; index < context->children.size(); index += 2) {
      addPart(term, partAt(index));
    }
    return close(term);
  }

  Id choice(Grammar::ChoiceContext* context) { return list(context, Term::Kind::Choice, &Reader::sequence); }
  Id sequence(Grammar::SequenceContext* context) { return list(context, Term::Kind::Sequence, &Reader::item); }

  static Id innermost(const Binders& binders, const std::string& name) {
    const auto found = binders.find(name);
    return found == binders.end() || found->second.empty() ? none : found->second.back();
  }

  Id item(Grammar::ItemContext* context) {
    if (context->own == nullptr) {
      return context->nothing != nullptr ? close(open(Term::Kind::Empty, context->nothing)) : choice(context->choice());
    }
    const std::string name = context->own->getText();
    if (context->binder != nullptr) {
      const bool isNu = context->binder->getText() == "nu";
      const Id term = open(isNu ? Term::Kind::Nu : Term::Kind::Mu, context->binder, name);
      (isNu ? names_ : variables_)[name].push_back(term);
      addPart(term, choice(context->choice()));
      (isNu ? names_ : variables_)[name].pop_back();
      return close(term);
    }
    if (context->framing != nullptr) {
      const Id term = open(Term::Kind::Framing, context->own, name);
      addPart(term, choice(context->choice()));
      return close(term);
    }
    const Id binder = context->event == nullptr ? innermost(variables_, name) : none;
    const Id term = open(binder != none ? Term::Kind::Again : Term::Kind::Event, context->own, name);
    usage_.terms[term].binder = binder;
    // After the name and the bracket, with commas between them.
    for (std::size_t index = 2; index + 1 < context->children.size(); index += 2) {
      usage_.terms[term].arguments.push_back(
          argument(dynamic_cast<Grammar::ArgumentContext&>(*context->children[index]).getStart()->getText()));
    }
    return close(term);
  }

  Argument argument(const std::string& text) {
    if (const Id binder = innermost(names_, text); binder != none) {
      return {binder};
    }
    const auto [entry, isNew] =
        resources_.try_emplace(text.starts_with('"') ? grammars::withoutQuotes(text) : text, countOf(usage_.resources));
    if (isNew) {
      usage_.resources.push_back(entry->first);
    }
    return {none, entry->second};
  }

  const Parse& parse_;
  Usage usage_;
  Binders names_;
  Binders variables_;
  std::unordered_map<std::string, Id> resources_;
};

} // namespace

Usage readUsage(const Source& source) {
  // Programs that print usages put brackets around every pair.
  constexpr int deepestNesting = 120'000;
  constexpr int rulesPerLevel = 3;
  Parse parse(source);
  parse.allowDepth(deepestNesting * rulesPerLevel);
  Usage usage = Reader(parse).run(parse.parser().file()->choice());
  requireCreations(usage);
  return usage;
}

} // namespace lowerc::usage
