#include "tests/support/schema.h"

#include "ir/core/source.h"
#include "tests/support/program.h"

#include <llvm/Support/JSON.h>
#include <llvm/Support/Regex.h>

namespace lowerc::test {

namespace {

const llvm::json::Object& reportSchema() {
  static const llvm::json::Value schema =
      llvm::cantFail(llvm::json::parse(ir::readBytes(projectPath("docs/report.schema.json"))));
  return *schema.getAsObject();
}

bool hasType(const llvm::json::Value& value, const llvm::json::Value& type) {
  if (const llvm::json::Array* several = type.getAsArray()) {
    return llvm::any_of(*several, [&](const llvm::json::Value& each) { return hasType(value, each); });
  }
  static const std::vector<std::string> kinds = {"null", "boolean", "number", "string", "array", "object"};
  return type == "integer" ? value.getAsInteger().hasValue() : type == kinds[value.kind()];
}

std::string breachOf(const llvm::json::Object& schema, const llvm::json::Value& value);

std::string breachOfMembers(const llvm::json::Object& schema, const llvm::json::Object& object) {
  const llvm::json::Array nothing;
  for (const llvm::json::Value& key : schema.getArray("required") != nullptr ? *schema.getArray("required") : nothing) {
    if (object.get(*key.getAsString()) == nullptr) {
      return " lacks " + key.getAsString()->str();
    }
  }
  const llvm::json::Object* known = schema.getObject("properties");
  for (const auto& [key, member] : object) {
    const llvm::json::Object* own = known != nullptr ? known->getObject(key) : schema.getObject("additionalProperties");
    if (const std::string breach = own != nullptr ? breachOf(*own, member) : " is not listed"; !breach.empty()) {
      return "." + key.str() + breach;
    }
  }
  return "";
}

std::string breachOf(const llvm::json::Object& schema, const llvm::json::Value& value) {
  if (const auto reference = schema.getString("$ref")) {
    return breachOf(*reportSchema().getObject("$defs")->getObject(reference->rsplit('/').second), value);
  }
  if (const llvm::json::Array* listed = schema.getArray("enum")) {
    return llvm::is_contained(*listed, value) ? "" : " is none of the listed values";
  }
  if (!hasType(value, *schema.get("type"))) {
    return " has another type";
  }
  if (const auto pattern = schema.getString("pattern")) {
    return llvm::Regex(*pattern).match(*value.getAsString()) ? "" : " does not match its pattern";
  }
  if (const llvm::json::Array* items = value.getAsArray()) {
    for (const llvm::json::Value& item : *items) {
      if (const std::string breach = breachOf(*schema.getObject("items"), item); !breach.empty()) {
        return "[]" + breach;
      }
    }
  }
  return value.getAsObject() != nullptr ? breachOfMembers(schema, *value.getAsObject()) : "";
}

} // namespace

std::string breachOfSchema(const llvm::json::Value& report) {
  return breachOf(reportSchema(), report);
}

} // namespace lowerc::test
