// The operations that vendors add to an assign, which put nodes in, take them out, or change their names.
#pragma once

#include "frontends/bpel/lower/data/transaction.h"
#include "frontends/bpel/lower/data/variables.h"

namespace lowerc::bpel {

/// For Oracle's `append`, `insertBefore`, `insertAfter`, `copyList`, `remove` and `rename`.
void operateOnNodes(const Copy& operation, Transaction& transaction, const Variables& variables);
/// Takes out all that the to-spec selects, if `when` holds. Nothing fails.
void removeNodes(const Operand& target, const ir::Expr& when, Transaction& transaction, const Variables& variables);
/// Gives the target content that is not known.
void overwrite(const Copy& operation, Transaction& transaction, const Variables& variables);

} // namespace lowerc::bpel
