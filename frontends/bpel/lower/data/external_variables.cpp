// ODE's external variables. Others may change the database at any time, so each read gives a row of unknown values.
#include "frontends/bpel/lower/data/contents.h"
#include "frontends/bpel/lower/data/variable_access.h"
#include "frontends/common/trees/texts.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

using namespace ir;
using Column = ExternalRow::Column;

namespace {

/// Has one element for each of the `known` columns or, if none is known, at most one of any name.
class RowTree : public xml::LeafTree {
public:
  RowTree(xml::Approximator approximate, std::vector<xml::QName> known)
      : approximate_(std::move(approximate)), known_(std::move(known)) {}

  xml::Lexical text(xml::Use /*use*/) override { return {}; }

  xml::ListPtr list(const xml::QName& name) override {
    if (xml::isAttribute(name) || !xml::names::isOfNodes(name) ||
        (!known_.empty() && !llvm::is_contained(known_, name))) {
      return xml::noItems();
    }
    return getOrCreate(columns_, name, [&] {
      const xml::Lexical anyText{approximate_(Sort::string())};
      // A null is a nil element.
      const xml::Edit nil{xml::names::nil, xml::unknownList(xml::names::nil, approximate_)};
      const xml::ListPtr column =
          xml::onlyIf(known_.empty() ? approximate_() : Expr(), xml::oneItem(xml::edited(xml::textTree(anyText), nil)));
      return name == xml::names::otherElements ? xml::unknownList(name, approximate_) : column;
    });
  }

  std::vector<xml::QName> names() override { return known_.empty() ? std::vector{xml::names::otherElements} : known_; }
  bool mayHaveElements() override { return true; }
  bool mayPrecede(const xml::QName& first, const xml::QName& second) override {
    return known_.empty() || llvm::find(known_, first) < llvm::find(known_, second);
  }
  bool mayHold(const xml::NameTest& /*test*/) override { return true; }

private:
  xml::Approximator approximate_;
  std::vector<xml::QName> known_;
  std::map<xml::QName, xml::ListPtr> columns_;
};

xml::TreePtr anyRow(const Piece& holder, const std::vector<Column>& columns, Transaction& transaction,
                    const Place& place) {
  const xml::Approximator approximate{&transaction, {"what a database holds is taken as unknown", place}};
  if (holder.isSimple()) {
    return xml::unknownTree(approximate);
  }
  // The columns are in the namespace of the variable's element.
  std::vector<xml::QName> names;
  if (!holder.element.empty()) {
    for (const Column& column : columns) {
      names.push_back({holder.element.space, column.name});
    }
  }
  return std::make_shared<RowTree>(approximate, std::move(names));
}

/// That a key which the process has to give may be missing or empty.
Expr mayLackKey(const ExternalRow& row, Piece& keys, Contents& contents) {
  Expr lacksOne = Expr::boolean(row.columns.empty());
  for (const Column& column : row.columns) {
    if (column.isKey && !column.isGenerated) {
      const xml::ListPtr given = contents.reader().treeOf(keys)->list({keys.element.space, column.name});
      if (given->most() == 0) {
        return Expr::boolean(true);
      }
      lacksOne = lacksOne || !given->has(1) || xml::isEmptyText(given->item(1)->text(xml::Use::Emptiness).value);
    }
  }
  return lacksOne;
}

} // namespace

void supplyRow(const Variable& variable, Transaction& transaction, const Variables& variables, const Place& place) {
  if (!variable.external) {
    return;
  }
  const std::vector<Column>& columns = variable.external->columns;
  for (Piece* part : variables[&variable].parts()) {
    Contents(transaction, *variables.schemas, place).supply(*part, anyRow(*part, columns, transaction, place), {});
  }
}

void fetchRow(const Variable& variable, Transaction& transaction, const Variables& variables, const Place& place,
              const Expr& when) {
  if (!variable.external) {
    return;
  }
  const ExternalRow& row = *variable.external;
  if (row.keys != nullptr) {
    for (Piece* keys : variables[row.keys].parts()) {
      requireValue(*keys, transaction, variables, place, when);
      Contents contents(transaction, *variables.schemas, place);
      transaction.mayFailIf(when && mayLackKey(row, *keys, contents), "uninitializedVariable",
                            {"a key of " + inQuotes(variable.name) + " may have no value", place});
    }
  }
  supplyRow(variable, transaction, variables, place);
}

void storeRow(const Variable& variable, Transaction& transaction, const Variables& variables, const Place& place,
              const Expr& when) {
  if (!variable.external) {
    return;
  }
  const ExternalRow& row = *variable.external;
  std::vector<Column> keyColumns = filterToVector(row.columns, std::mem_fn(&Column::isKey));
  if (row.keys != nullptr) {
    for (Piece* keys : variables[row.keys].parts()) {
      Contents contents(transaction, *variables.schemas, place);
      const Expr mayChange = Expr::boolean(llvm::any_of(keyColumns, std::mem_fn(&Column::isGenerated))) ||
                             !transaction.isInitialised(*keys) || mayLackKey(row, *keys, contents);
      contents.replace(*keys, {anyRow(*keys, keyColumns, transaction, place)}, when && mayChange);
    }
  }
  supplyRow(variable, transaction, variables, place);
}

} // namespace lowerc::bpel
