#pragma once

#include "backends/cover/question.h"
#include "ir/diagnostics.h"

namespace lowerc::spec {
inline ir::Model lowerNet(const ir::Source& source, ir::Warnings& /*warnings*/) {
  throw ir::Error(ir::code::unsupported, ir::wholeFile(source->name()), ".spec files are not supported yet");
}
} // namespace lowerc::spec

namespace lowerc::backends {
inline Coverage coverCounters(const CoverQuestion& /*question*/, ir::Warnings& /*warnings*/) {
  throw ir::Error(ir::code::unsupported, {}, "counters are not supported yet");
}
inline void checkCounterCertificate(const ir::Model& /*model*/, const ir::Expr& /*target*/,
                                    const llvm::json::Object& /*certificate*/) {
  throw ir::Error(ir::code::unsupported, {}, "counters are not supported yet");
}
} // namespace lowerc::backends
