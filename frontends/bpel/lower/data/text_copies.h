// Where a copy takes only the text of its source, WS-BPEL 2.0 section 8.4.2 forbids two sources: a nil element, and
// for most targets the empty string.
#pragma once

#include "frontends/bpel/lower/data/transaction.h"

namespace lowerc::bpel {

/// The checks on one such copy, which fail the transaction.
class TextCopy {
public:
  /// `simple` is the target if that is a variable or part of a simple type, and else null. The copy is made only if
  /// `happens` holds.
  TextCopy(Transaction& transaction, const Piece* simple, bool isTextNode, std::string name, ir::Expr happens,
           ir::Place place);

  void checkNotNil(xml::Tree& source, const std::string& name, const ir::Expr& isTaken = {});
  void checkNotEmpty(xml::Tree& text, const ir::Expr& isTaken = {});

private:
  Transaction& transaction_;
  std::string name_;
  /// Whether the empty string may be forbidden, and whether even that is not known.
  bool needsCharacters_;
  bool isInDoubt_;
  ir::Expr happens_;
  ir::Place place_;
};

} // namespace lowerc::bpel
