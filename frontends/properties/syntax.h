// The parse tree of a `.props` file. Only the implementation files beside this include it.
#pragma once

#include "frontends/properties/events.h"
#include "frontends/properties/path_lexer.h"
#include "grammars/parse.h"

#include <PropsParser.h>

namespace lowerc::props {

using Grammar = grammars::PropsParser;
using Parse = grammars::Parse<PathLexer, Grammar>;

inline std::string unquoted(const std::string& text) {
  return text.substr(1, text.size() - 2);
}

inline std::string nameOf(Grammar::NameContext* context) {
  const std::string name = context->QUOTED() != nullptr ? unquoted(context->getText()) : context->getText();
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

std::vector<std::string> parameterNames(const Parse& parse, Grammar::ParametersContext* context);

/// `arguments` may be null. Those that are among the `parameters` are variables.
WrittenEvent readEvent(const Parse& parse, Grammar::NameContext* name, Grammar::ArgumentsContext* arguments,
                       const std::vector<Grammar::NarrowingContext*>& narrowings,
                       const std::vector<std::string>& parameters);

/// What the events of a file can refer to.
struct EventScope {
  const Events& events;
  const NamedEvents& named;
  /// Whether an event of the model may be given arguments, an agent or an exception that it never has.
  bool isContract;
};

/// What the event means where these `parameters` are declared. A mistake in it is an error.
std::vector<Selection> select(const EventScope& scope, const WrittenEvent& written,
                              const std::vector<std::string>& parameters);

} // namespace lowerc::props
