// The document whose root has all messages so far, for XPath. Its nodes have the values of their schema types, and what
// would need an approximate value is refused.
#pragma once

#include "frontends/common/xpath/host.h"
#include "frontends/conversation/lower/parts.h"

#include <deque>

namespace lowerc::conversation {

/// A part of one message.
class PartTree : public xml::Tree {
public:
  PartTree(Histories& histories, Holder holder, Part& part)
      : histories_(histories), holder_(std::move(holder)), part_(part) {}

  const Holder& holder() const { return holder_; }
  Part& part() const { return part_; }

  /// The value, in the sort of the part's type.
  xml::Lexical text(xml::Use use) override;
  xml::ListPtr list(const xml::QName& name) override;
  std::vector<xml::QName> names() override;
  bool mayHaveElements() override { return !part_.type->text && !part_.type->opaque; }
  bool mayPrecede(const xml::QName& first, const xml::QName& second) override;
  bool mayHold(const xml::NameTest& test) override;

private:
  Histories& histories_;
  Holder holder_;
  Part& part_;
};

class HistoryDocument : public xpath::Host {
public:
  HistoryDocument(Histories& histories, ir::Warnings& warnings)
      : histories_(histories), warnings_(warnings), document_(xpath::documentOf(xml::emptyTree(), this)) {}

  /// Throws for a name that has been looked for in vain wherever it was, which can only be a mistake.
  void requireNamesFound() const;

  xml::Choices& choices() override { return refusal_; }
  int width() override { return xml::unbounded; }
  xpath::NodePtr defaultContext() override { return document_; }
  void fail(const ir::Expr& condition, const std::string& why) override;
  void mayFail(const ir::Expr& condition, const std::string& why) override;
  xpath::Atom valueOf(const xpath::NodePtr& node) override;
  bool hasTypedNodes() const override { return true; }
  const std::vector<std::string>& membersOf(const ir::Sort& enumeration) override {
    return histories_.model().enumerations[enumeration.id].members;
  }
  xpath::Sequence children(const xpath::NodePtr& parent, const xml::XPathStep& step, bool leadOn,
                           const xpath::Context& context) override;
  ir::Expr hasName(const xpath::NodePtr& node, const xml::XPathStep& step) override;
  ir::Expr areSameRoots(const xpath::Node& left, const xpath::Node& right) override;
  ir::Expr rootPrecedes(const xpath::Node& left, const xpath::Node& right, bool orIsSame) override;
  xpath::Range renamed(const xpath::Range& range) override;
  std::optional<xpath::Member> lastOf(const xpath::Member& member) override;
  ir::Expr sumOver(const xpath::Member& member, const ir::Expr& term) override;

protected:
  xpath::NodePtr messageOf(const Holder& holder, History& history);
  /// Lets each formula number its variables from 1.
  void restartNames() { variables_ = 0; }

  /// The references to global variables that are being expanded, which tell the uses of one step apart.
  std::vector<const void*>& expansions() { return expansions_; }

private:
  class Refusal : public xml::Choices {
  public:
    ir::Expr choose(const std::string& name, const ir::Sort& sort) override { return approximate(sort, {name}); }
    ir::Expr approximate(const ir::Sort& sort, const xml::Unknown& unknown) override;
    void assume(const ir::Expr& /*condition*/) override {}
  };

  struct Search {
    ir::Place place;
    std::string name;
    bool hasFound = false;
    bool hasMetWildcard = false;
    std::set<std::string> seen;
    /// Whether the step tests only nodes that others have found, of which a recording may have none.
    bool isUpwards = false;
  };

  Search& searchOf(const xml::XPathStep& step);
  bool passes(const xml::QName& name, const xml::XPathStep& step);
  bool passes(const History& history, const xml::XPathStep& step);
  bool selects(const xml::Particle& leaf, const xml::XPathStep& step);
  bool leadsOn(const xml::Type& type, const xml::XPathStep& step);
  /// Every message of the type so far.
  xpath::Member anyMessage(History& history);
  xpath::Sequence messages(const xml::XPathStep& step, bool leadOn);
  void noteUse(const Holder& holder, Family& family, const xml::XPathStep& step, const xpath::Context& context);

  Histories& histories_;
  ir::Warnings& warnings_;
  Refusal refusal_;
  xpath::NodePtr document_;
  int variables_ = 0;
  std::vector<const void*> expansions_;
  std::map<const xml::XPathStep*, std::size_t> searchIndex_;
  /// In the order in which they began, so that a wrong name comes before the steps that it starves.
  std::deque<Search> searches_;
  /// The names of all the declarations that any step has met.
  std::set<std::string> met_;
};

} // namespace lowerc::conversation
