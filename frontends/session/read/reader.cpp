#include "frontends/session/read/syntax.h"
#include "grammars/parse.h"
#include "ir/core/ranges.h"

#include <SessionLexer.h>
#include <SessionParser.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <map>

namespace lowerc::session {

using namespace ir;
using Grammar = grammars::SessionParser;
using Parse = grammars::Parse<grammars::SessionLexer, Grammar>;

namespace {

class Reader {
public:
  explicit Reader(const Parse& parse) : parse_(parse) {}

  Syntax run(Grammar::FileContext* file) {
    if (file->version != nullptr && file->version->getText() != "1") {
      throw Error(code::formatVersion, parse_.place(file->version), "this lowerc reads session systems of version 1");
    }
    for (Grammar::DeclarationContext* each : file->declaration()) {
      declaration(each);
    }
    return std::move(syntax_);
  }

private:
  Name name(Grammar::NameContext* context) const { return {context->getText(), parse_.place(context)}; }

  /// The names that are the context's own children. It may be null.
  Names namesIn(antlr4::ParserRuleContext* context) const {
    if (context == nullptr) {
      return {};
    }
    return mapToVector(context->getRuleContexts<Grammar::NameContext>(), [&](auto* each) { return name(each); });
  }

  Names path(Grammar::PathContext* context) const {
    Names names = namesIn(context);
    if (context->self != nullptr) {
      names.insert(names.begin(), {"self", parse_.place(context)});
    }
    return names;
  }

  template <class Context>
  Term chain(Term::Kind kind, const std::vector<Context*>& parts) const {
    std::vector<Term> operands = mapToVector(parts, [&](Context* part) { return term(part); });
    return parts.size() == 1 ? std::move(operands.front())
                             : Term{kind, parse_.place(parts.front()), {}, std::move(operands)};
  }

  /// An absent condition is true.
  Term term(Grammar::TermContext* context) const {
    return context == nullptr ? Term() : chain(Term::Kind::Or, context->conjunction());
  }

  Term term(Grammar::WhereContext* context) const { return context == nullptr ? Term() : term(context->term()); }
  Term term(Grammar::ConjunctionContext* context) const { return chain(Term::Kind::And, context->negation()); }

  Term term(Grammar::NegationContext* context) const {
    if (Grammar::ComparisonContext* comparison = context->comparison()) {
      const bool differs = comparison->sign != nullptr && comparison->sign->getText() == "!=";
      return chain(differs ? Term::Kind::NotEqual : Term::Kind::Equal, comparison->primary());
    }
    Term negated{Term::Kind::Not, parse_.place(context)};
    negated.operands.push_back(term(context->negation()));
    return negated;
  }

  Term term(Grammar::PrimaryContext* context) const {
    static const std::map<std::string, Term::Kind> literals = {
        {"true", Term::Kind::True}, {"false", Term::Kind::False}, {"none", Term::Kind::None}};
    if (context->literal != nullptr) {
      return {literals.at(context->literal->getText()), parse_.place(context)};
    }
    return context->path() != nullptr ? Term{Term::Kind::Path, parse_.place(context), path(context->path())}
                                      : term(context->term());
  }

  std::optional<Term> termIfAny(Grammar::TermContext* context) const {
    return context != nullptr ? std::optional(term(context)) : std::nullopt;
  }

  Arrow arrow(Grammar::ArrowContext* context, Grammar::EffectsContext* effects) const {
    Arrow read{namesIn(context->names()), name(context->name()), term(context->term())};
    if (effects != nullptr) {
      for (Grammar::AssignmentContext* each : effects->assignment()) {
        read.assignments.push_back({path(each->path()), termIfAny(each->term())});
      }
    }
    return read;
  }

  template <class Context>
  Operation operationHead(Context* context) const {
    static const std::map<std::string, Operation::Kind> verbs = {{"spawn", Operation::Kind::Spawn},
                                                                 {"join", Operation::Kind::Join},
                                                                 {"bjoin", Operation::Kind::BlockingJoin},
                                                                 {"query", Operation::Kind::Query},
                                                                 {"kill", Operation::Kind::Kill}};
    return {verbs.at(context->verb->getText()), name(context->subject),
            context->role != nullptr ? name(context->role) : Name()};
  }

  Names states(const std::vector<Grammar::StatesContext*>& lists) const {
    Names names;
    for (Grammar::StatesContext* list : lists) {
      llvm::append_range(names, namesIn(list->names()));
    }
    return names;
  }

  Archetype archetype(Grammar::ArchetypeContext* context) const {
    Archetype read{name(context->name()), states(context->states())};
    for (Grammar::VariableContext* line : context->variable()) {
      for (const Name& each : namesIn(line->names())) {
        read.variables.push_back(
            {each, line->kind->getText() == "ref", namesIn(line->types()), termIfAny(line->term())});
      }
    }
    for (Grammar::MoveContext* move : context->move()) {
      read.moves.push_back({arrow(move->arrow(), move->effects())});
      if (Grammar::OperationContext* written = move->operation()) {
        Operation& operation = read.moves.back().operation = operationHead(written);
        operation.states = namesIn(written->at());
        operation.constraint = term(written->where());
      }
    }
    return read;
  }

  Protocol protocol(Grammar::ProtocolContext* context) const {
    Protocol read{name(context->name()), states(context->states())};
    for (Grammar::RolesContext* line : context->roles()) {
      for (Grammar::PlayerContext* role : line->player()) {
        read.roles.push_back({name(role->name()), namesIn(role->types())});
      }
    }
    for (Grammar::ActionContext* action : context->action()) {
      read.actions.push_back({arrow(action->arrow(), action->effects()), name(action->name())});
      for (Grammar::ParticipantContext* each : action->participant()) {
        read.actions.back().participants.push_back({name(each->name()), each->leaves != nullptr});
      }
    }
    return read;
  }

  /// The names are its own, its type's, its owner's if it has one, and perhaps its state's.
  Resident resident(const Names& names, bool hasOwner, Grammar::SettingsContext* settings) const {
    Resident read{.name = names[0], .type = names[1]};
    read.owner = hasOwner ? std::optional(names[2]) : std::nullopt;
    read.state = names.size() > (hasOwner ? 3 : 2) ? std::optional(names.back()) : std::nullopt;
    if (settings != nullptr) {
      for (Grammar::SettingContext* each : settings->setting()) {
        read.settings.emplace_back(name(each->name()), term(each->term()));
      }
    }
    return read;
  }

  Resident agent(Grammar::AgentContext* context) const {
    constexpr int mostCopies = 1000;
    Resident read = resident(namesIn(context), false, context->settings());
    if (antlr4::tree::TerminalNode* number = context->NUMBER()) {
      int copies = 0;
      if (llvm::StringRef(number->getText()).getAsInteger(10, copies) || copies < 1 || copies > mostCopies) {
        throw Error(code::limit, parse_.place(number),
                    "the number of agents is from 1 to " + std::to_string(mostCopies) +
                        "; for any number, write 'arrive " + read.type.text + "'");
      }
      read.copies = copies;
    }
    return read;
  }

  Shape shape(Grammar::ShapeContext* context) const {
    Shape read{parse_.place(context)};
    for (Grammar::NodeContext* line : context->node()) {
      Shape::Node node{.types = namesIn(line->types()), .states = namesIn(line->at())};
      node.request = line->request() != nullptr ? operationHead(line->request()) : Operation();
      node.by = line->name() != nullptr ? std::optional(name(line->name())) : std::nullopt;
      for (const Name& each : namesIn(line->names())) {
        node.name = each;
        read.nodes.push_back(node);
      }
    }
    read.conditions = mapToVector(context->where(), [&](auto* condition) { return term(condition); });
    return read;
  }

  void declaration(Grammar::DeclarationContext* context) {
    if (Grammar::EnumerationContext* enumeration = context->enumeration()) {
      syntax_.enumerations.push_back({name(enumeration->name()), namesIn(enumeration->names())});
    } else if (context->archetype() != nullptr) {
      syntax_.archetypes.push_back(archetype(context->archetype()));
    } else if (context->protocol() != nullptr) {
      syntax_.protocols.push_back(protocol(context->protocol()));
    } else if (context->arrival() != nullptr) {
      llvm::append_range(syntax_.arrivals, namesIn(context->arrival()->names()));
    } else if (context->agent() != nullptr) {
      syntax_.agents.push_back(agent(context->agent()));
    } else if (Grammar::SessionContext* session = context->session()) {
      syntax_.sessions.push_back(resident(namesIn(session), true, session->settings()));
    } else if (Grammar::PatternContext* pattern = context->pattern()) {
      syntax_.properties.push_back({name(pattern->name()), shape(pattern->shape())});
    } else {
      Grammar::WallContext* wall = context->wall();
      syntax_.properties.push_back({name(wall->name()), shape(wall->shape(0)), shape(wall->shape(1))});
    }
  }

  const Parse& parse_;
  Syntax syntax_;
};

} // namespace

Syntax readSystem(const Source& source) {
  Parse parse(source);
  return Reader(parse).run(parse.parser().file());
}

} // namespace lowerc::session
