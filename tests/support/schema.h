#pragma once

#include <string>

namespace llvm::json {
class Value;
} // namespace llvm::json

namespace lowerc::test {

/// Where a report breaks `docs/report.schema.json`, or nothing. It knows only the keywords that this schema uses.
std::string breachOfSchema(const llvm::json::Value& report);

} // namespace lowerc::test
