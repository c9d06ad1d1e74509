// The JSON files that lowerc writes and later reads: certificates, baselines and traces.
#pragma once

#include <llvm/Support/JSON.h>

#include <string>
#include <vector>

namespace lowerc::driver {

struct JsonFormat {
  const char* versionKey;
  int version;
  /// A key that the file must have.
  const char* contentKey;
  /// For the error about a file of another kind, which says "this is no" and then `what`.
  const char* code;
  const char* what;
};

llvm::json::Object readJsonFile(const std::string& path, const JsonFormat& format);

/// Empty if there is no string under the key.
std::string textIn(const llvm::json::Object& object, llvm::StringRef key);
/// Those of the array under the key. Anything else in it counts as an empty object.
std::vector<const llvm::json::Object*> objectsIn(const llvm::json::Object& object, llvm::StringRef key);

} // namespace lowerc::driver
