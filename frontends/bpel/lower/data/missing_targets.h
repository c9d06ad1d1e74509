#pragma once

#include "frontends/bpel/lower/data/transaction.h"
#include "frontends/bpel/lower/data/variables.h"
#include "frontends/common/xpath/node_sets.h"

namespace lowerc::bpel {

class Evaluator;
using WriteToNode = std::function<void(Evaluator&, const xpath::Member&)>;

/// Makes what the engine, or the copy itself, makes of a target that is not there. `happens` is that the copy is not
/// skipped. Where the target's node need not be sought, it calls `write`, if that is given, and returns true.
bool createMissingTarget(const Copy& copy, const ir::Expr& happens, Transaction& transaction,
                         const Variables& variables, const WriteToNode& write = {});
/// Whether the source must be taken before the target is made.
bool readsItsTarget(const Copy& copy);
/// Whether making the target can change anything.
bool mayCreateTarget(const Copy& copy, Transaction& transaction, const Variables& variables);

} // namespace lowerc::bpel
