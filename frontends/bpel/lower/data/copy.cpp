#include "frontends/bpel/lower/data/assignments.h"
#include "frontends/bpel/lower/data/expressions.h"
#include "frontends/bpel/lower/data/variable_access.h"
#include "frontends/common/trees/texts.h"
#include "frontends/common/xpath/atoms.h"
#include "frontends/common/xpath/edits.h"
#include "frontends/common/xpath/evaluator.h"
#include "frontends/common/xpath/node_sets.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

using namespace ir;
using xpath::Atom;
using xpath::Member;
using xpath::Sequence;
using NodeKind = xpath::Node::Kind;

namespace {

constexpr const char* stringValueOfElement =
    "the string value of an element with many others in it, or with text between them,";

/// Whether it is `xsd:string` or derived from that.
bool isStringType(const xml::Type& type) {
  static const std::set<std::string> names = {"string", "normalizedString", "token", "language", "Name",
                                              "NCName", "NMTOKEN",          "ID",    "IDREF",    "ENTITY"};
  return !type.text || names.contains(type.text->builtIn);
}

// Where a copy takes only the text of its source, WS-BPEL 2.0 section 8.4.2 forbids two sources: a nil element, and
// for most targets the empty string. The copy is made only if `happens` holds.

void requireNotNil(xml::Tree& source, const std::string& name, const Expr& happens, Transaction& transaction,
                   const Place& place) {
  const xml::ListPtr nil = source.list(xml::names::nil);
  if (nil->most() > 0) {
    const Expr isNil = nil->has(1) && xml::spellsTrue(nil->item(1)->text(xml::Use::Truth).value);
    transaction.failIf(happens && isNil, "selectionFailure", name + " is nil, so it has no text to copy", place);
  }
}

/// `simple` is the target if that is a variable or part of a simple type, and else null.
void requireNotEmpty(xml::Tree& text, const Piece* simple, bool isTextNode, const std::string& name,
                     const Expr& happens, Transaction& transaction, const Place& place) {
  // An element or attribute can be left empty, and so can a variable or part that is a string.
  if (simple != nullptr ? isStringType(*simple->declared) : !isTextNode) {
    return;
  }
  Expr fails = happens && xml::isEmptyText(text.text(xml::Use::Emptiness).value);
  const std::optional<xml::SimpleType> type = simple != nullptr ? simple->declared->text : std::nullopt;
  if (type && type->builtIn.empty() && !type->isList && !fails.isFalse()) {
    fails = fails && transaction.approximate(Sort::boolean(),
                                             {"whether " + inQuotes(name) + " is a string is taken as unknown", place});
  }
  transaction.failIf(fails, "mismatchedAssignmentFailure", "the empty string cannot be the text of " + name, place);
}

class CopyLowering {
public:
  CopyLowering(const Copy& copy, Transaction& transaction, const Variables& variables)
      : copy_(copy), transaction_(transaction), variables_(variables),
        evaluator_(transaction, variables, copy.from.place) {}

  void run() {
    if (copy_.ignoresUninitialised) {
      const Expr isSkipped = transaction_.ignoring("uninitializedVariable", [&] { readSource(); });
      happens_ = happens_ && !isSkipped;
    } else {
      readSource();
    }
    if (copy_.kind == Copy::Kind::Read) {
      return;
    }
    if (copy_.from.isWholeMessage() || copy_.to.isWholeMessage()) {
      copyMessage();
      return;
    }
    if (copy_.to.partnerLink != nullptr) {
      assignEndpoint();
    } else if (mayCreateTarget(copy_, transaction_, variables_)) {
      if (readsItsTarget(copy_)) {
        evaluator_.contents().reader().freeze();
      }
      const WriteToNode writeMade = [&](Evaluator& evaluator, const Member& made) {
        targetName_ = "the target";
        writeTo(evaluator, made);
      };
      if (!createMissingTarget(copy_, happens_, transaction_, variables_, copy_.keepsName ? nullptr : writeMade)) {
        Evaluator afterwards(transaction_, variables_, copy_.to.place);
        write(afterwards);
      }
    } else {
      write(evaluator_);
    }
    if (deletesTarget() && copy_.to.expression && !happens_.isTrue()) {
      removeNodes(copy_.to, !happens_, transaction_, variables_);
    }
    for (const Reference& target : referencesOf(copy_.to)) {
      storeRow(*target.variable, transaction_, variables_, copy_.to.place, happens_);
    }
  }

private:
  static std::vector<Reference> referencesOf(const Operand& operand) {
    std::vector<Reference> references(operand.reference.variable != nullptr ? 1 : 0, operand.reference);
    if (operand.expression) {
      llvm::append_range(references, llvm::make_second_range(operand.expression->variables));
    }
    return references;
  }

  bool deletesTarget() const { return variables_.engine->deletesTargetOfMissingData && !copy_.ignoresMissingData; }

  /// Null unless the source is a value that is not known, and may be an element.
  const Atom* unknownSource() const {
    const Atom* only = xpath::soleAtom(source_);
    return only != nullptr && only->mayBeNodes ? only : nullptr;
  }

  void readSource() {
    const Operand& from = copy_.from;
    if (from.reference.isMessage() || from.isHeader) {
      requireSomePart(variables_[from.reference.variable], transaction_, variables_, from.place);
    }
    if (from.literal != nullptr) {
      sourceName_ = "the literal";
      source_ = evaluator_.select(from, false, {});
    } else if (from.partnerLink != nullptr) {
      source_ = xpath::sequenceOf(Atom::unknown("an endpoint reference", from.place, true));
    } else if (from.isHeader) {
      requireHeader(variables_[from.reference]);
      source_ = select(evaluator_, from, false);
    } else if (!from.isWholeMessage()) {
      source_ = select(evaluator_, from, false);
    }
  }

  void requireHeader(Piece& header) {
    const Expr isMissing = !transaction_.isInitialised(header);
    if (copy_.ignoresMissingData) {
      happens_ = happens_ && !isMissing;
    } else {
      transaction_.failIf(happens_ && isMissing, "selectionFailure", header.name + " is missing", copy_.from.place);
    }
  }

  /// Evaluates a from-spec or to-spec, which must select exactly one item.
  Sequence select(Evaluator& evaluator, const Operand& operand, bool isTarget) {
    Sequence items = evaluator.select(operand, isTarget, happens_);
    std::string& name = isTarget ? targetName_ : sourceName_;
    if (!operand.expression) {
      name = variables_[operand.reference].name;
      return items;
    }
    const xml::XPath& path = operand.expression->tree;
    name = evaluator.describe(path).first;
    const bool mayBeMissing = (copy_.ignoresMissingData || deletesTarget()) && !isTarget;
    happens_ = happens_ && !evaluator.requireOne(items, path, happens_, mayBeMissing);
    return items;
  }

  void copyMessage() {
    const Reference& from = copy_.from.reference;
    const Reference& to = copy_.to.reference;
    const Atom* unknown = copy_.from.expression ? unknownSource() : nullptr;
    if (copy_.from.isWholeMessage() && copy_.to.isWholeMessage() && from.variable->message == to.variable->message) {
      evaluator_.contents().copyPartialMessage(variables_[to.variable], variables_[from.variable], happens_);
    } else if (unknown != nullptr && unknown->whyUnknown.why.empty()) {
      for (Piece* part : variables_[to.variable].parts()) {
        evaluator_.contents().choose(*part, happens_);
      }
    } else if (unknown != nullptr) {
      evaluator_.contents().scramble(variables_[to.variable], unknown->whyUnknown.why, unknown->whyUnknown.place,
                                     happens_);
    } else {
      mismatch({}, "a message can only be copied to a variable of its type");
    }
  }

  void mismatch(const Expr& condition, const std::string& detail) {
    transaction_.failIf(happens_ && condition, "mismatchedAssignmentFailure", detail, copy_.from.place);
  }

  void assignEndpoint() {
    const Expr field = variables_.addressOf(*copy_.to.partnerLink);
    Expr address = Expr::string("");
    if (copy_.from.literal != nullptr) {
      const std::optional<std::string> written = addressIn(*copy_.from.literal);
      transaction_.failIf(Expr::boolean(!written), "unsupportedReference",
                          "this is no known kind of endpoint reference", copy_.from.place);
      address = Expr::string(written.value_or(""));
    } else if (copy_.from.partnerLink != nullptr) {
      address = transaction_.read(variables_.addressOf(*copy_.from.partnerLink));
    } else {
      address = transaction_.approximate(Sort::string(), {"a computed address is taken as unknown", copy_.from.place});
    }
    transaction_.write(field, ifThenElse(happens_, address, transaction_.read(field)));
  }

  void write(Evaluator& evaluator) {
    const Sequence targets = select(evaluator, copy_.to, true);
    Contents& contents = evaluator.contents();
    const auto isInVariable = [&](const Member& each) {
      return each.node != nullptr && contents.holderOf(each.node) != nullptr;
    };
    if (!llvm::all_of(targets, isInVariable)) {
      for (const Reference& reference : referencesOf(copy_.to)) {
        contents.mayScramble(variables_[reference.variable],
                             {"where this copy writes is taken as unknown", copy_.to.place}, happens_);
      }
      return;
    }
    // All else has failed, so a lone candidate is the target.
    Sequence candidates = xpath::candidatesForOnly(targets);
    for (Member& each : candidates) {
      each.condition = happens_ && (candidates.size() == 1 ? Expr() : each.condition);
    }
    if (candidates.size() > 1) {
      evaluator_.contents().reader().freeze();
    }
    for (const Member& target : candidates) {
      writeTo(evaluator, target);
    }
  }

  void writeTo(Evaluator& evaluator, const Member& target) {
    Contents& contents = evaluator.contents();
    Piece& holder = *contents.holderOf(target.node);
    const bool isRoot = xpath::lineageOf(target.node).size() <= 2 && !target.node->is(NodeKind::Unknown);
    const Atom* unknown = unknownSource();
    const Piece* simple = isRoot && holder.isSimple() ? &holder : nullptr;
    const auto hasChildren = [](const Member& each) {
      return each.node != nullptr && each.node->tree->mayHaveElements();
    };
    if (simple != nullptr && holder.step.isPart && variables_.engine->ignoresTypesOfParts &&
        llvm::any_of(xpath::candidatesForOnly(source_), hasChildren)) {
      transaction_.pieces().learn(holder.facts.mayHoldStrayElements);
    }
    if (unknown != nullptr && unknown->whyUnknown.why.empty() && isRoot) {
      contents.choose(holder, target.condition);
    } else if (simple != nullptr || target.node->is(NodeKind::Attribute) || target.node->is(NodeKind::Text)) {
      contents.replace({target}, textFor(target, simple));
    } else if (unknown != nullptr) {
      const xml::Unknown open{"what an abstract process leaves open here is taken as unknown", copy_.from.place};
      contents.replace(
          {target},
          {xml::unknownTree(evaluator_.approximator(unknown->whyUnknown.why.empty() ? open : unknown->whyUnknown))});
    } else {
      writeElement(evaluator, target, isRoot ? &holder : nullptr);
    }
  }

  /// `root` is the target if that is a whole variable or part.
  void writeElement(Evaluator& evaluator, const Member& target, const Piece* root) {
    const Sequence sources = xpath::candidatesForOnly(source_);
    const auto isElement = [&](const Member& each) {
      const Piece* holder =
          each.node != nullptr && each.node->tree != nullptr ? DataReader::pieceOf(*each.node->tree) : nullptr;
      return each.node != nullptr && (each.node->is(NodeKind::Element) || each.node->is(NodeKind::Unknown)) &&
             (holder == nullptr || !holder->isSimple());
    };
    const Sequence elements = filterToVector(sources, isElement);
    const Expr isOfElement =
        elements.size() == sources.size() ? Expr::boolean(!sources.empty()) : xpath::isNonEmpty(elements);
    if (copy_.keepsName && (root == nullptr || !root->element.empty())) {
      mismatch(!isOfElement, "the source's name is not " + inQuotes(target.node->name.local));
    }
    if (!isOfElement.isConstant()) {
      evaluator_.contents().reader().freeze();
    }
    if (!isOfElement.isTrue()) {
      evaluator.contents().replace({{target.node, target.condition && !isOfElement}}, text(root));
    }
    if (isOfElement.isFalse()) {
      return;
    }
    const xpath::NodePtr source = xpath::onlyNode(elements);
    const Member written{target.node, target.condition && isOfElement};
    if (copy_.keepsName && source->name != target.node->name && (root == nullptr || !root->element.empty())) {
      rename(evaluator, written, source, root);
    } else {
      evaluator.contents().replace({written},
                                   {source->tree, copy_.keepsName ? Writer::Keeps::Nothing : Writer::Keeps::Name});
    }
  }

  /// A variable or part takes only a member of its element's substitution group.
  void rename(Evaluator& evaluator, const Member& target, const xpath::NodePtr& source, const Piece* root) {
    const Piece* from = DataReader::pieceOf(*source->tree);
    const bool isAnonymous = from != nullptr && from->declared != nullptr && from->element.empty();
    const xml::Approximator approximate = evaluator_.approximator("an element that may be renamed");
    if (root == nullptr) {
      const bool isKnown = !isAnonymous && !target.node->is(NodeKind::Unknown);
      const xml::TreePtr changed = isKnown
                                       ? xpath::withReplacedChild(evaluator, target.node, source->name, source->tree)
                                       : xml::unknownTree(approximate);
      evaluator.contents().replace({{target.node->parent, target.condition}}, {changed});
      return;
    }
    xml::Lexical name = xml::constantText(source->name.str());
    if (isAnonymous || source->name == xml::names::otherElements) {
      mismatch(approximate(), "the source's name is not " + inQuotes(root->element.local));
      name = {approximate(Sort::string())};
    } else if (!variables_.schemas->substitutes(source->name, root->element)) {
      mismatch({}, "the source's name is not " + inQuotes(root->element.local));
      return;
    }
    const xml::ListPtr own = source->tree->list(xml::names::substitute);
    const xml::ListPtr given = xml::oneItem(Replacement::text(name).tree);
    const xml::ListPtr substitute = own->most() > 0 ? xml::eitherList(own->has(1), own, given) : given;
    evaluator.contents().replace(
        {target}, {xml::edited(source->tree, {xml::names::substitute, substitute}), Writer::Keeps::Nothing});
  }

  /// The text of the source. `root` is the target if that is a whole variable or part.
  Replacement text(const Piece* root) {
    const Sequence sources = xpath::candidatesForOnly(source_);
    if (sources.size() == 1 && sources.front().node != nullptr && copy_.from.literal == nullptr) {
      return Replacement::textOf(sources.front().node->tree, evaluator_.approximator(stringValueOfElement));
    }
    // Only strings keep white space around their value.
    const bool collapses =
        root != nullptr && root->declared->text && root->declared->text->base != xml::SimpleType::Base::String;
    const xml::Node* literal = copy_.from.literal;
    if (literal != nullptr && collapses) {
      const xml::Node& holder = literal->children.empty() ? *literal : *literal->children.front();
      if (holder.children.empty()) {
        return Replacement::text(xml::constantText(xml::trimmed(holder.text.value)));
      }
    }
    Sequence present = sources;
    if (sources.size() == 1) {
      present.front().condition = Expr();
    }
    const Atom value = xpath::firstAtom(evaluator_, present);
    return {xml::textTree([this, value](xml::Use use) { return xpath::toText(evaluator_, value, use); }),
            Writer::Keeps::Attributes};
  }

  Replacement textFor(const Member& target, const Piece* simple) {
    Replacement written = text(simple);
    if (copy_.takesAnyText) {
      return written;
    }
    const Sequence sources = xpath::candidatesForOnly(source_);
    for (const Member& each : sources) {
      const Piece* holder = each.node != nullptr ? DataReader::pieceOf(*each.node->tree) : nullptr;
      if (each.isElement() && (holder == nullptr || !holder->isSimple())) {
        requireNotNil(*each.node->tree, sourceName_,
                      target.condition && (sources.size() == 1 ? Expr() : each.condition), transaction_,
                      copy_.from.place);
      }
    }
    // A text node is never empty, and a value that is not known may fail already.
    const auto isFilled = [](const Member& each) {
      return each.atom ? each.atom->is(Atom::Type::Unknown) : each.node->is(NodeKind::Text);
    };
    if (!llvm::all_of(sources, isFilled)) {
      requireNotEmpty(*written.tree, simple, target.node->is(NodeKind::Text), targetName_, target.condition,
                      transaction_, copy_.from.place);
    }
    return written;
  }

  const Copy& copy_;
  Transaction& transaction_;
  const Variables& variables_;
  Evaluator evaluator_;
  Sequence source_;
  /// For the reasons of faults.
  std::string sourceName_;
  std::string targetName_;
  /// False where missing or uninitialised data is ignored.
  Expr happens_;
};

} // namespace

void copyPiece(Piece& target, Piece& source, Transaction& transaction, xml::Schemas& schemas, const Place& place) {
  Contents contents(transaction, schemas, place);
  const xml::TreePtr tree = contents.reader().treeOf(source);
  if (!target.isSimple() && !source.isSimple()) {
    contents.replace(target, {tree});
    return;
  }
  const Replacement text =
      Replacement::textOf(tree, {&transaction, {std::string(stringValueOfElement) + " is taken as unknown", place}});
  if (target.isSimple()) {
    if (!source.isSimple()) {
      requireNotNil(*tree, source.name, {}, transaction, place);
    }
    requireNotEmpty(*text.tree, &target, false, target.name, {}, transaction, place);
  }
  contents.replace(target, text);
}

void performExtension(const Extension& extension, Transaction& transaction, const Variables& variables) {
  const std::string why = extension.whyApproximate();
  for (const Variable* variable : extension.variables) {
    const std::vector<Expr> initialised =
        mapToVector(variables[variable].parts(), [&](Piece* part) { return transaction.isInitialised(*part); });
    if (extension.needsValues) {
      transaction.mayFailIf(
          !allOf(initialised), "uninitializedVariable",
          {inQuotes(extension.name) + " is not understood, and " + variable->name + " has no value yet",
           extension.place, true});
    }
    Contents(transaction, *variables.schemas).mayScramble(variables[variable], {why, extension.place});
    transaction.approximateAccesses(why);
  }
}

void performCopy(const Copy& copy, Transaction& transaction, const Variables& variables) {
  locatedAt(copy.from.place, [&] {
    if (copy.extension) {
      performExtension(*copy.extension, transaction, variables);
    } else if (copy.kind == Copy::Kind::Copy || copy.kind == Copy::Kind::Read) {
      CopyLowering(copy, transaction, variables).run();
    } else if (copy.kind == Copy::Kind::Assert) {
      const Expr holds = evaluateCondition(orEmpty(copy.from.expression), transaction, variables);
      transaction.failIf(!holds, copy.name, "thrown on purpose, by an assertion", copy.from.place);
    } else if (copy.kind == Copy::Kind::Overwrite) {
      if (copy.from.literal != nullptr || copy.from.expression || copy.from.reference.variable != nullptr) {
        performCopy({.from = copy.from, .ignoresMissingData = copy.ignoresMissingData, .kind = Copy::Kind::Read},
                    transaction, variables);
      }
      overwrite(copy, transaction, variables);
    } else {
      operateOnNodes(copy, transaction, variables);
    }
  });
}

} // namespace lowerc::bpel
