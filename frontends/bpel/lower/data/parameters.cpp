#include "frontends/bpel/lower/data/assignments.h"
#include "frontends/bpel/lower/data/contents.h"
#include "frontends/bpel/lower/data/variable_access.h"

namespace lowerc::bpel {

void wrapParameters(const Transfer& transfer, Store& record, Transaction& transaction, const Variables& variables,
                    const ir::Place& place) {
  Contents contents(transaction, *variables.schemas, place);
  xml::TreePtr wrapper = xml::emptyTree();
  for (const auto& [name, variable] : transfer.children) {
    Piece& source = *variables[variable].root;
    requireValue(source, transaction, variables, place);
    wrapper = xml::withLastChildren(wrapper, name, xml::oneItem(contents.reader().treeOf(source)));
  }
  contents.replace(*record.parts().front(), {wrapper, Writer::Keeps::Nothing});
}

void unwrapParameters(const Transfer& transfer, Store& record, Transaction& transaction, const Variables& variables,
                      const ir::Place& place) {
  for (const auto& [name, variable] : transfer.children) {
    Contents contents(transaction, *variables.schemas, place);
    const xml::ListPtr children = contents.reader().treeOf(*record.parts().front())->list(name);
    const ir::Expr isThere = children->has(1);
    Piece& target = *variables[variable].root;
    if (!isThere.isTrue()) {
      contents.unset(target, !isThere);
    }
    contents.replace(target, {children->item(1)}, isThere);
  }
}

} // namespace lowerc::bpel
