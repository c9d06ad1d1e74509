// What instructions and their loops make, and the tree that has it as its content.
#pragma once

#include "frontends/common/xpath/host.h"

namespace lowerc::xslt {

/// Where a part of the output stands within one body or loop.
struct Rank {
  /// Of the instruction in its body.
  std::size_t index = 0;
  /// For a loop: the node of this round, which may stand for many.
  xpath::NodePtr node;
  /// Whether the rounds have no known order, or this one stands for many.
  bool isUnordered = false;
  bool repeats = false;
};

/// Elements or attributes of one name, or else some text.
struct Output {
  xml::QName name;
  /// Null for text.
  xml::ListPtr list;
  xml::LazyText text;
  /// From the outermost body inwards.
  std::vector<Rank> ranks;
};
using Outputs = std::vector<Output>;

Outputs onlyIf(const ir::Expr& condition, Outputs outputs);
void append(Outputs& whole, Outputs part, const Rank& rank);
/// Any elements, attributes and text.
Outputs unknownOutputs(const xml::Approximator& approximate);

/// `content` is called once, when the tree is first asked something. `indents` adds white space between elements.
xml::TreePtr constructed(xpath::Host& host, std::function<Outputs()> content, bool indents = false);

using Round = std::function<Outputs(const xpath::Focus&)>;
/// Runs a round for each item. `round` may be called as long as the outputs are in use. With `isSorted`, the order of
/// the rounds is not known.
Outputs forEachItem(xpath::Host& host, const xpath::Sequence& items, bool isSorted, const Round& round);

} // namespace lowerc::xslt
