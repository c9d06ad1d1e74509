// The later items of a list have no fields, so each search such as `line[@no = $n]` guesses what it finds among them. A
// search that stands in several places keeps its result in the state until one of its variables is written, so that a
// copy agrees with the condition that guards it. These are the instrumentation predicates of Sagiv, Reps and Wilhelm.
#include "frontends/bpel/lower/data/searches.h"

#include "frontends/common/xpath/functions.h"
#include "frontends/common/xpath/node_sets.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

using namespace ir;
using xml::XPath;
using xpath::Member;
using xpath::NodePtr;

namespace {

/// A text that two searches share only if they find the same nodes whenever their variables are the same.
class SearchKey {
public:
  SearchKey(const Expression& expression, const Variables& variables)
      : expression_(expression), variables_(variables), text_(expression.isXPath2 ? "2 " : "1 ") {}

  const std::string& text() const { return text_; }
  const std::set<const Store*>& stores() const { return stores_; }
  /// False if the result may change while no assignment is made to the variables.
  bool isRepeatable() const { return isRepeatable_; }

  void addVariable(const Piece& piece) {
    isRepeatable_ = isRepeatable_ && !piece.store->isRestored;
    stores_.insert(piece.store);
    addWord(std::to_string(piece.id));
  }

  /// The names and positions on the way down to the node, below its variable.
  void addNode(const NodePtr& node) {
    const std::vector<NodePtr> lineage = xpath::lineageOf(node);
    for (const NodePtr& each : llvm::drop_begin(lineage, 2)) {
      isRepeatable_ = isRepeatable_ && (each->is(xpath::Node::Kind::Element) || each->is(xpath::Node::Kind::Attribute));
      addWord(each->name.str());
      if (each->among != nullptr) {
        addWord("after " + std::to_string(each->skipped));
      } else {
        addWord(each->position.isConstant() ? each->position.value().number().str() : "computed");
      }
    }
  }

  /// A step without predicates says no more than the node does, so a query and an expression can share a key.
  void addPath(const xpath::PathSoFar& path) {
    for (std::size_t index = 0; index < path.steps.size(); ++index) {
      const xml::XPathStep& step = path.steps[index];
      const std::size_t stepsLeft = path.steps.size() - 1 - index;
      const std::size_t applied = stepsLeft == 0 ? path.predicates.value_or(SIZE_MAX) : SIZE_MAX;
      isRepeatable_ = isRepeatable_ && step.leadsDownOnce();
      if (!step.predicates.empty() || step.test != "name") {
        addWord(std::to_string(stepsLeft));
        addStep(step, applied);
      }
    }
    addWord(path.predicates ? "from one node" : "from all nodes");
  }

private:
  void addWord(const std::string& word) { text_ += std::to_string(word.size()) + ":" + word; }

  void addStep(const xml::XPathStep& step, std::size_t predicates = SIZE_MAX) {
    addWord(step.axis + " " + step.test + " " + step.name.str());
    addAll(llvm::ArrayRef<XPath>(step.predicates).take_front(predicates));
  }

  void addAll(llvm::ArrayRef<XPath> parts) {
    text_ += "(";
    for (const XPath& each : parts) {
      add(each);
    }
    text_ += ")";
  }

  void add(const XPath& expr) {
    addWord(std::to_string(static_cast<int>(expr.kind)));
    const auto variable = expression_.variables.find(expr.text);
    if (expr.kind == XPath::Kind::Variable && variable != expression_.variables.end()) {
      addVariable(variables_[variable->second]);
      return;
    }
    const bool isPureCall = expr.text == call::single || expr.text == call::several || xpath::isPureCall(expr);
    if (expr.kind == XPath::Kind::Variable || expr.kind == XPath::Kind::Local ||
        (expr.kind == XPath::Kind::Call && !isPureCall)) {
      isRepeatable_ = false;
    }
    addWord(expr.text);
    addWord(expr.function.str());
    addAll(expr.operands);
    for (const xml::XPathStep& step : expr.steps) {
      addStep(step);
    }
    text_ += ";";
  }

  const Expression& expression_;
  const Variables& variables_;
  std::string text_;
  std::set<const Store*> stores_;
  bool isRepeatable_ = true;
};

const Search::Fields& fieldsOf(Search& search, Pieces& pieces) {
  if (!search.fields) {
    const Store& store = *search.holder->store;
    const auto add = [&](const std::string& name, const Sort& sort) {
      return pieces.builder().addField(store.object, name, sort, store.origin);
    };
    search.fields = {add("searched(" + search.name + ")", Sort::boolean()),
                     add("exists(" + search.name + ")", Sort::boolean()),
                     add("count(" + search.name + ")", Sort::integer())};
  }
  return *search.fields;
}

/// Such as `order.body/line[n][...]`.
std::string nameOf(const Piece& holder, const NodePtr& node) {
  std::string name = holder.name;
  const std::vector<NodePtr> lineage = xpath::lineageOf(node);
  for (const NodePtr& each : llvm::drop_begin(lineage, 2)) {
    name += "/" + each->name.local + (each->among != nullptr ? "[n][...]" : "");
  }
  return name;
}

/// The member, with the result that the search has had before if there is one. To record a guess makes a step
/// approximate, so the result is recorded only where it is counted, or where `hasOthers` does not make it irrelevant.
Member remembered(xpath::Host& host, Transaction& transaction, Search& search, const Member& member,
                  const xpath::Range& range, const Expr& hasOthers, const Expr& reached) {
  const Search::Fields fields = fieldsOf(search, transaction.pieces());
  const Expr hasLaterItems = range.root->among->has(range.root->skipped + 1);
  const Search::Result first{hasLaterItems && ifThenElse(transaction.read(fields.isSearched),
                                                         transaction.read(fields.exists), member.condition)};
  const Expr exists = transaction.searched.try_emplace(&search, first).first->second.exists;
  const auto record = [&transaction, fields, exists](const Expr& when) {
    transaction.write(fields.isSearched, transaction.read(fields.isSearched) || when);
    transaction.write(fields.exists, transaction.read(fields.exists) || (when && exists));
  };
  const Expr isSearched = reached && hasLaterItems;
  record(isSearched && !hasOthers);
  const auto count = [=, &host, &transaction, &search, writes = search.writes] {
    // A value can be worked out after its statement has written a variable.
    if (search.writes != writes) {
      return xpath::approximateCount(host, range);
    }
    const Expr before = transaction.read(fields.count);
    std::optional<Expr>& known = transaction.searched.at(&search).count;
    if (!known) {
      known = ifThenElse(xml::isAtLeast(before, 1), before, xpath::approximateCount(host, range));
    }
    record(isSearched);
    transaction.write(fields.count, ifThenElse(isSearched && exists, *known, before));
    return *known;
  };
  return {member.node, exists, xpath::Range{.root = range.root, .most = count, .countsOnlyMatches = true}};
}

/// Whether the member stands for the later items of one list, or for nodes within them, and is alone in that. The
/// guesses that pick one item could not make it a witness for two members.
bool isOnlyOfItsItems(const Member& member, const xpath::Sequence& set) {
  if (!member.range || member.range->variable || !xpath::liesInRange(member)) {
    return false;
  }
  const NodePtr& root = member.range->root;
  const auto isAnyItem = [](const NodePtr& each) { return each->among != nullptr; };
  const auto sharesRoot = [&](const Member& each) { return each.range && each.range->root == root; };
  return isAnyItem(root) && llvm::none_of(xpath::lineageOf(root->parent), isAnyItem) &&
         llvm::count_if(set, sharesRoot) == 1;
}

Expr hasNodesOfItsOwn(xpath::Sequence set) {
  llvm::erase_if(set, [](const Member& each) { return each.range.has_value(); });
  return xpath::isNonEmpty(set);
}

} // namespace

void rememberSearches(xpath::Host& host, Contents& contents, const Expression& expression, const Variables& variables,
                      const xpath::PathSoFar& path, xpath::Sequence& found, const xpath::Context& context) {
  const DataReader& reader = contents.reader();
  for (Member& whole : found) {
    if (reader.isFrozen() || !isOnlyOfItsItems(whole, found)) {
      continue;
    }
    const Piece* holder = contents.holderOf(whole.node);
    const xpath::Sequence items = xpath::expanded(host, {whole});
    if (holder == nullptr || items.size() != 1) {
      continue;
    }
    const Member& member = items.front();
    const xpath::Range range = member.range.value_or(xpath::Range());
    if (range.isExact) {
      continue;
    }
    if (range.countsOnlyMatches) {
      whole = member;
      continue;
    }
    SearchKey key(expression, variables);
    key.addVariable(*holder);
    key.addNode(member.node);
    key.addPath(path);
    if (!key.isRepeatable()) {
      continue;
    }
    const Search fresh{nameOf(*holder, member.node), holder, key.stores()};
    Search& search = reader.pieces().searches().try_emplace(key.text(), fresh).first->second;
    if (search.firstUse == nullptr) {
      search.firstUse = path.steps.data();
    } else if (search.firstUse != path.steps.data()) {
      reader.pieces().learn(search.isShared);
    }
    if (search.isShared) {
      whole = remembered(host, reader.transaction(), search, member, range, hasNodesOfItsOwn(found), context.reached);
    }
  }
}

void forgetSearches(const Store& variable, Transaction& transaction) {
  for (auto& [key, search] : transaction.pieces().searches()) {
    if (search.isShared && search.variables.contains(&variable)) {
      ++search.writes;
      transaction.searched.erase(&search);
      const Search::Fields& fields = fieldsOf(search, transaction.pieces());
      transaction.write(fields.isSearched, Expr::boolean(false));
      transaction.write(fields.exists, Expr::boolean(false));
      transaction.write(fields.count, Expr::number(0));
    }
  }
}

} // namespace lowerc::bpel
