// The ways in which a transaction writes variables, messages and the addresses of partner links.
#pragma once

#include "frontends/bpel/lower/data/transaction.h"
#include "frontends/bpel/lower/data/variables.h"
#include "frontends/common/xpath/node_sets.h"

namespace lowerc::bpel {

/// Adds one operation to the transaction.
void performCopy(const Copy& copy, Transaction& transaction, const Variables& variables);
/// Copies between a variable and a part, as `fromPart` and `toPart` do.
void copyPiece(Piece& target, Piece& source, Transaction& transaction, xml::Schemas& schemas, const ir::Place& place);
/// Lets an extension write the variables that it names, or leave them.
void performExtension(const Extension& extension, Transaction& transaction, const Variables& variables);

// The operations on nodes that vendors add to an assign.

/// For Oracle's `append`, `insertBefore`, `insertAfter`, `copyList`, `remove` and `rename`.
void operateOnNodes(const Copy& operation, Transaction& transaction, const Variables& variables);
/// Takes out all that the to-spec selects, if `when` holds. Nothing fails.
void removeNodes(const Operand& target, const ir::Expr& when, Transaction& transaction, const Variables& variables);
/// Gives the target content that is not known.
void overwrite(const Copy& operation, Transaction& transaction, const Variables& variables);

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

/// Each of IBM's parameters is a variable for one child of the element that wraps a message.
void wrapParameters(const Transfer& transfer, Store& record, Transaction& transaction, const Variables& variables,
                    const ir::Place& place);
/// A variable whose child is missing has no value afterwards.
void unwrapParameters(const Transfer& transfer, Store& record, Transaction& transaction, const Variables& variables,
                      const ir::Place& place);

/// The address in a literal endpoint reference; nothing if that is of no kind that engines know.
std::optional<std::string> addressIn(const xml::Node& literal);
/// All addresses that the link can have, with the empty string for the deployed one. Nothing if one is computed.
std::optional<std::set<std::string>> possibleAddresses(const Process& process, const PartnerLink& link);

} // namespace lowerc::bpel
