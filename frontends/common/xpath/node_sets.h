// Quantifying over, counting and ordering the members of a sequence, and selecting nodes from them.
#pragma once

#include "frontends/common/xpath/host.h"

namespace lowerc::xpath {

/// One member for all the children of this name; none if there never is one.
Sequence itemsOf(const NodePtr& parent, const xml::QName& name);
/// Adds the member under a further condition, unless that is false.
void addIf(Sequence& set, Member member, const ir::Expr& condition);
/// The atom where the condition holds, and else the empty sequence.
Sequence atomIf(const Atom& atom, const ir::Expr& condition);
/// Positions and unions put the conditions of all members into each, step after step. One that has grown too large for
/// any engine gives way to an approximate value.
ir::Expr manageable(Host& host, const ir::Expr& condition);
/// The same for nodes, where each is going to be compared with all the others.
Sequence manageable(Host& host, const Sequence& nodes);
/// With each list as its first items, and a range for the rest.
Sequence expanded(Host& host, const Sequence& set);
/// Any item after the first `skipped` of the list for which the member stands.
NodePtr anyItem(Host& host, const Member& list, int skipped);
/// Any nodes at all within the parent.
Member unknownNodesIn(const NodePtr& parent, const xml::Approximator& approximate);
/// Whether the member is a node under the root of its range, rather than something that was computed from one.
bool liesInRange(const Member& member);
/// Such a member, for a root that is chosen anew.
Member renewed(Host& host, const Member& member);
/// The node that lies under `root` as `node` does under `oldRoot`.
NodePtr movedTo(Host& host, const NodePtr& node, const NodePtr& oldRoot, const NodePtr& root);

/// That the member is in its set with `body` true of it, for some root if it has a range.
ir::Expr some(const Member& member, const ir::Expr& body);
ir::Expr every(const Member& member, const ir::Expr& body);
/// With one quantifier for each conjunct of the body.
ir::Expr forEvery(const std::string& variable, ir::Id owner, const ir::Expr& body);
ir::Expr forSome(const std::string& variable, ir::Id owner, const ir::Expr& body);

ir::Expr isNonEmpty(const Sequence& set);
ir::Expr hasAtLeast(Host& host, const Sequence& set, int count);
/// Any number of nodes that a member with this range may have, given that it has one.
ir::Expr approximateCount(Host& host, const Range& range);
ir::Expr sizeOf(Host& host, const Sequence& set);

/// These two take nodes that stand for one.
ir::Expr isSame(Host& host, const NodePtr& left, const NodePtr& right);
ir::Expr precedes(Host& host, const NodePtr& left, const NodePtr& right);
/// No node stands for two members of the result.
Sequence distinct(Host& host, const Sequence& set);
/// Members of which the first whose condition holds is the first node in document order, or the first atom.
Sequence candidatesForFirst(Host& host, const Sequence& set);
/// For a set that is known to have one item: members without lists, of which the one whose condition holds is that
/// item.
Sequence candidatesForOnly(const Sequence& set);
/// The first item alone.
Sequence onlyFirstOf(Host& host, const Sequence& set);
/// One node for a set that is known to have one. It has a name of the set's only if they all agree in that.
NodePtr onlyNode(const Sequence& set);

// The steps of XPath, without their predicates.

/// From a node that stands for one. The conditions take for granted that it is there.
Sequence followAxis(Host& host, const NodePtr& from, const xml::XPathStep& step, const Context& context);
/// The node, and those within it from which a step of the child or attribute axis can select something.
Sequence holdersFor(Host& host, const NodePtr& from, const xml::XPathStep& step, const Context& context);
/// That the node passes the step's node test.
ir::Expr passes(Host& host, const NodePtr& node, const xml::XPathStep& step);

using Selection = std::function<Sequence(const Member&, const Context&)>;
/// All that `select` gives for the members of `from`, one item at a time. With `keepsRepeats`, a node that several
/// items give counts for each.
Sequence selectFromEach(Host& host, const Sequence& from, const Context& context, const Selection& select,
                        bool keepsRepeats = false);

} // namespace lowerc::xpath
