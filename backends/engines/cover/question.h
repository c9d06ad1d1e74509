// What both halves of the cover engine are asked: whether some run reaches a state in which a condition holds.
#pragma once

#include "backends/common/answer.h"

#include <llvm/Support/JSON.h>

namespace lowerc::backends {

struct CoverQuestion {
  /// Its monitors and queries play no part.
  const ir::Model& model;
  /// Has no modality and no predicate.
  ir::Expr target;
  Resources resources;
  /// The most objects on a simple path of a pattern.
  int longestPath = 0;
  bool wantsCertificate = false;
};

struct Coverability {
  /// `Violated` with a run to the target, `Holds` if there is none, and else the reason.
  Answer answer;
  /// How the answer was found, in a phrase for reports.
  std::string method;
  /// For `Holds`, if it was asked for.
  llvm::json::Object certificate;
};

} // namespace lowerc::backends
