// Makes whole messages of the few parts that a step chooses.
#pragma once

#include "frontends/conversation/automaton/parts.h"
#include "frontends/conversation/messages/markup.h"
#include "frontends/xml/xsd/arrangement.h"
#include "ir/state.h"

namespace lowerc::conversation {

class Renderer {
public:
  explicit Renderer(Histories& histories) : histories_(histories), contents_(histories.contents()) {}

  /// `choices` are the parameters of the step. What they leave open is the least that the schema asks for.
  std::string render(const Document& document, const ir::Bindings& choices, ir::Warnings& warnings);

private:
  struct Layout {
    const xml::Type* variant;
    xml::Children children;
  };

  /// One whose other children need no more than `depth` levels.
  std::optional<Layout> layoutOf(const xml::Type& type, const xml::Counts& counts, int depth);
  std::optional<Layout> layoutOfNil(const xml::Type& type, const xml::Counts& counts);
  xml::Counts chosenCounts(const Part& part) const;
  bool fitsIn(const xml::Type& type, int depth);
  bool isChosen(const ir::Expr& condition) const;
  std::string textOf(const xml::Type& type, const Part* part);
  /// `part` is null for an element that the model leaves out, which must do with `depth` levels.
  Markup element(const xml::QName& name, const xml::Type& type, const Part* part, int depth);
  void addChildren(const xml::Children& children, const Part* part, int depth, Markup& parent);

  Histories& histories_;
  xml::Contents& contents_;
  ir::Bindings choices_;
  std::map<std::pair<const xml::Type*, int>, bool> fits_;
  std::map<const xml::Type*, std::string> examples_;
  /// The identity constraints around the element at hand, within which the texts of one declaration are made to differ.
  int constraints_ = 0;
  std::map<const xml::Type*, std::set<std::string>> taken_;
  int identifiers_ = 0;
  int elements_ = 0;
};

} // namespace lowerc::conversation
