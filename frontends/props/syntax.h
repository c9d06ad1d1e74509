// The parse tree of a `.props` file. Only the implementation files beside this include it.
#pragma once

#include "frontends/props/events.h"
#include "grammars/parse.h"

#include <PropsLexer.h>
#include <PropsParser.h>

namespace lowerc::props {

using Grammar = grammars::PropsParser;
using Parse = grammars::Parse<grammars::PropsLexer, Grammar>;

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

inline void narrow(const Parse& parse, const std::vector<Grammar::NarrowingContext*>& narrowings, WrittenEvent& event) {
  for (Grammar::NarrowingContext* each : narrowings) {
    WrittenEvent::Argument& wanted = each->how->getText() == "by" ? event.agent : event.exception;
    if (wanted.kind == WrittenEvent::Argument::Kind::Constant) {
      throw ir::Error(ir::code::syntax, parse.place(each),
                      "an event has only one " + ir::inQuotes(each->how->getText()));
    }
    wanted = {WrittenEvent::Argument::Kind::Constant,
              each->name() != nullptr ? nameOf(each->name()) : unquoted(each->STRING()->getText()),
              parse.place(each->getStop())};
  }
}

} // namespace lowerc::props
