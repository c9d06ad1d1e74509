// Evaluates XPath 1.0 and 2.0 symbolically, over trees whose shape and texts are expressions of the IR. Every language
// that embeds XPath is lowered by this one evaluator.
#pragma once

#include "frontends/common/xpath/host.h"

namespace lowerc::xpath {

/// Throws a located `ir::Error`.
Sequence evaluate(Host& host, const xml::XPath& expr, const Context& context);
ir::Expr evaluateCondition(Host& host, const xml::XPath& expr, const Context& context);
/// Fails where the value is no nodes.
Sequence evaluateNodes(Host& host, const xml::XPath& expr, const Context& context);
/// That `body` holds with the variable bound to every item of the domain or, unless `isUniversal`, to some.
ir::Expr quantify(Host& host, bool isUniversal, const std::string& variable, const Context& context,
                  const std::function<Sequence(const Context&)>& domain,
                  const std::function<ir::Expr(const Context&)>& body);
/// A general comparison.
ir::Expr evaluateComparison(Host& host, ir::Op op, const xml::XPath& left, const xml::XPath& right,
                            const Context& context);

/// The effective boolean value.
ir::Expr truthOf(Host& host, const Sequence& value);
/// The same where XPath 2.0 fails for several items that start with an atom, and for a date, time or duration.
ir::Expr conditionOf(Host& host, const Sequence& value, const Context& context);
/// The first item's value. That of an empty sequence is a string that is not known.
Atom firstAtom(Host& host, const Sequence& value);
/// The same where XPath 2.0 takes at most one item, and fails otherwise.
Atom singleAtom(Host& host, const Sequence& value, const Context& context);
/// Of a member that is no list.
Atom atomOf(Host& host, const Member& member);
Sequence nodesIn(Host& host, const Sequence& value, const Context& context);

/// The position of one member among the others, and their number. `set` has no lists.
Focus focusAmong(Host& host, const Member& member, const Sequence& set, bool isReversed = false);
/// The members for which the step's predicates hold. `fromRoot` may give the steps up to this one, for
/// `Host::remember`.
Sequence filtered(Host& host, Sequence set, const xml::XPathStep& step, const Context& context,
                  llvm::ArrayRef<xml::XPathStep> fromRoot = {});
/// Whether the predicate may be a number, or depends on the position of the node that it tests.
bool isPositional(const xml::XPath& predicate);

Sequence evaluatePath(Host& host, const xml::XPath& path, const Context& outer);
Sequence evaluateCall(Host& host, const xml::XPath& call, const Context& context);

} // namespace lowerc::xpath
