#include "tools/lowerc/input/json_file.h"

#include "ir/core/diagnostics.h"

namespace lowerc::driver {

using namespace ir;

namespace {

/// The parser recurses without a limit.
bool nestsTooDeeply(const std::string& text) {
  constexpr int deepest = 500;
  int depth = 0;
  bool isInString = false;
  for (std::size_t index = 0; index < text.size() && depth <= deepest; ++index) {
    const char each = text[index];
    index += isInString && each == '\\' ? 1 : 0;
    isInString = isInString != (each == '"');
    depth += isInString ? 0 : each == '[' || each == '{' ? 1 : each == ']' || each == '}' ? -1 : 0;
  }
  return depth > deepest;
}

} // namespace

llvm::json::Object readJsonFile(const std::string& path, const JsonFormat& format) {
  const Source source = decodeSource(path, readBytes(path));
  if (nestsTooDeeply(source->text())) {
    throw Error(code::limit, wholeFile(path), "the JSON is nested too deeply");
  }
  llvm::Expected<llvm::json::Value> parsed = llvm::json::parse(source->text());
  if (!parsed) {
    throw Error(format.code, wholeFile(path), "this is not JSON: " + llvm::toString(parsed.takeError()));
  }
  llvm::json::Object* root = parsed->getAsObject();
  if (root == nullptr || !root->getInteger(format.versionKey) || root->get(format.contentKey) == nullptr) {
    throw Error(format.code, wholeFile(path), std::string("this is no ") + format.what);
  }
  if (*root->getInteger(format.versionKey) != format.version) {
    throw Error(code::formatVersion, wholeFile(path),
                "this lowerc reads version " + std::to_string(format.version) + " of that format");
  }
  return std::move(*root);
}

std::string textIn(const llvm::json::Object& object, llvm::StringRef key) {
  return object.getString(key).getValueOr("").str();
}

std::vector<const llvm::json::Object*> objectsIn(const llvm::json::Object& object, llvm::StringRef key) {
  static const llvm::json::Object empty;
  std::vector<const llvm::json::Object*> objects;
  if (const llvm::json::Array* array = object.getArray(key)) {
    for (const llvm::json::Value& item : *array) {
      objects.push_back(item.getAsObject() != nullptr ? item.getAsObject() : &empty);
    }
  }
  return objects;
}

} // namespace lowerc::driver
