// The steps of XPath, without their predicates, in the document whose root has all messages so far.
#pragma once

#include "frontends/conversation/automaton/nodes.h"
#include "frontends/xml/xpath/syntax.h"

namespace lowerc::conversation {

class Axes {
public:
  /// `noteUse` hears of each family whose slots a step goes through.
  using NoteUse = std::function<void(const Holder& holder, Family& family, const xml::XPathStep& step)>;

  Axes(Histories& histories, NodeOrder& order, ir::Warnings& warnings, NoteUse noteUse)
      : histories_(histories), order_(order), warnings_(warnings), noteUse_(std::move(noteUse)) {}

  /// From a node that is bound. The conditions take for granted that it is there.
  NodeSet follow(const Member& from, const xml::XPathStep& step, const ir::Place& place);
  /// The node and those within it from which the step, of the child or attribute axis, can select something.
  NodeSet holdersFor(const Member& from, const xml::XPathStep& step, const ir::Place& place);
  /// Throws for a name that has been looked for in vain wherever it was, which can only be a mistake.
  void requireNamesFound() const;

private:
  struct Search {
    ir::Place place;
    std::string name;
    bool hasFound = false;
    bool hasMetWildcard = false;
    std::set<std::string> seen;
  };

  Search& searchOf(const xml::XPathStep& step, const ir::Place& place);
  bool passes(const xml::QName& name, const xml::XPathStep& step);
  bool passes(const History& history, const xml::XPathStep& step);
  bool passes(const Member& node, const xml::XPathStep& step);
  bool selects(const xml::Particle& leaf, const xml::XPathStep& step);
  NodeSet messages(const xml::XPathStep& step);
  NodeSet children(const Member& from, const xml::XPathStep& step,
                   const std::function<bool(const xml::Particle&)>& isWanted);
  NodeSet siblings(const Member& from, const xml::XPathStep& step);
  NodeSet upwards(const Member& from, const xml::XPathStep& step);
  NodeSet text(const Member& from);

  Histories& histories_;
  NodeOrder& order_;
  ir::Warnings& warnings_;
  NoteUse noteUse_;
  std::map<const xml::XPathStep*, std::size_t> searchIndex_;
  /// In the order in which they began, so that a wrong name comes before the steps that it starves.
  std::deque<Search> searches_;
};

} // namespace lowerc::conversation
