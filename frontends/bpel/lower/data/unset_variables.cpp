// What the engines make of a variable or part that has no value yet.
#include "frontends/bpel/lower/data/contents.h"
#include "frontends/bpel/lower/data/variable_access.h"

namespace lowerc::bpel {

using namespace ir;

namespace {

constexpr const char* uninitialised = "uninitializedVariable";

bool hasNoContent(const xml::Type& type) {
  return !type.opaque && !type.text && !type.hasElements();
}

Expr faultsOnRead(Transaction& transaction) {
  return transaction.unsettled("reading faults", "it is not settled whether the engine faults on reading a variable "
                                                 "that has no value, or reads a tree of empty elements");
}

Expr faultsOnSend(Transaction& transaction) {
  return transaction.unsettled("sending faults", "it is not settled whether the engine faults on sending a variable "
                                                 "that has no value, or sends a tree of empty elements");
}

/// `faults` is asked only on an engine that may give the empty tree instead.
void require(Piece& unit, Transaction& transaction, const Variables& variables, const Place& place, const Expr& when,
             Expr (*faults)(Transaction&)) {
  transaction.noteRead(unit);
  const Expr isUnset = when && !transaction.isInitialised(unit);
  if (isUnset.isFalse()) {
    return;
  }
  const std::string detail = unit.name + " has no value yet";
  if (!variables.engine->mayReadUnset) {
    transaction.failIf(isUnset, uninitialised, detail, place);
  } else {
    if (faults != nullptr) {
      transaction.failIf(isUnset && faults(transaction), uninitialised, detail, place);
    }
    supplyEmptyTree(unit, transaction, variables, place, when);
  }
  if (when.isTrue()) {
    transaction.noteInitialised(unit);
  }
}

/// Returns whether the message is one that nothing defines, and of which the process names no part. It may have none,
/// and then needs no value.
bool mayNeedValue(Store& variable, Transaction& transaction, const Variables& variables, const Place& place,
                  const Expr& when) {
  if (variable.message == nullptr || !variable.message->mayHaveNoParts) {
    return false;
  }
  Piece& content = *variable.parts().front();
  transaction.noteRead(content);
  transaction.mayFailIf(when && !transaction.isInitialised(content), uninitialised,
                        {variables.schemas->whyUndefined(variable.message->name.space) + ", and " +
                             variable.root->name + " has no value yet, which it needs only if its message has parts",
                         place, true});
  return true;
}

} // namespace

void requireValue(Piece& unit, Transaction& transaction, const Variables& variables, const Place& place,
                  const Expr& when) {
  require(unit, transaction, variables, place, when, faultsOnRead);
}

void requireSomePart(Store& variable, Transaction& transaction, const Variables& variables, const Place& place,
                     const Expr& when) {
  if (variable.parts().empty() || mayNeedValue(variable, transaction, variables, place, when)) {
    return;
  }
  std::vector<Expr> initialised;
  for (Piece* part : variable.parts()) {
    transaction.noteRead(*part);
    initialised.push_back(transaction.isInitialised(*part));
  }
  const Expr isUnset = when && !anyOf(initialised);
  const bool maySupply = variables.engine->mayReadUnset && !isUnset.isFalse();
  transaction.failIf(isUnset && (maySupply ? faultsOnRead(transaction) : Expr()), uninitialised,
                     variable.root->name + " has no value yet", place);
  if (maySupply) {
    for (Piece* part : variable.parts()) {
      supplyEmptyTree(*part, transaction, variables, place, isUnset);
    }
  }
}

void requireWhole(Store& variable, Transaction& transaction, const Variables& variables, const Place& place) {
  if (mayNeedValue(variable, transaction, variables, place, {})) {
    return;
  }
  for (Piece* part : variable.parts()) {
    require(*part, transaction, variables, place, {}, hasNoContent(*part->declared) ? nullptr : faultsOnSend);
  }
}

void supplyEmptyTree(Piece& unit, Transaction& transaction, const Variables& variables, const Place& place,
                     const Expr& when) {
  const Expr isMade = when && !transaction.isInitialised(unit);
  if (isMade.isFalse()) {
    return;
  }
  static const xml::NamedPaths nothing;
  const std::map<std::string, xml::NamedPaths>& targets = unit.store->declared->targets;
  const auto named = targets.find(unit.step.name.local);
  const auto hasOptional = [&transaction] {
    return transaction.unsettled(
        "optional elements are built",
        "it is not settled whether the engine builds the optional elements that no copy names");
  };
  const xml::TreePtr tree = xml::emptyInstance(*unit.declared, named != targets.end() ? named->second : nothing,
                                               {*variables.schemas, place, transaction, hasOptional});
  Contents(transaction, *variables.schemas, place).supply(unit, tree, isMade);
  if (when.isTrue()) {
    transaction.noteInitialised(unit);
  }
}

} // namespace lowerc::bpel
