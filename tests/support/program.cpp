#include "tests/support/program.h"

#include "ir/core/diagnostics.h"
#include "ir/text/lir.h"
#include "tests/support/schema.h"
#include "tools/lowerc/driver.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace lowerc::test {
namespace {

constexpr const char* lirHeader = "lir 1\nmodel m\n";

void flattenJson(const llvm::json::Value& value, const std::string& path, std::map<std::string, std::string>& into) {
  const std::string prefix = path.empty() ? "" : path + ".";
  if (const llvm::json::Object* object = value.getAsObject()) {
    for (const auto& member : *object) {
      flattenJson(member.second, prefix + member.first.str(), into);
    }
  } else if (const llvm::json::Array* array = value.getAsArray()) {
    into[path] = std::to_string(array->size());
    for (std::size_t index = 0; index < array->size(); ++index) {
      flattenJson((*array)[index], prefix + std::to_string(index), into);
    }
  } else {
    into[path] = value.getAsString().getValueOr(llvm::formatv("{0}", value).str()).str();
  }
}

} // namespace

Output runLowerc(const std::vector<std::string>& arguments, const std::string& typed) {
  std::istringstream in(typed);
  std::ostringstream out;
  std::ostringstream err;
  const int status = driver::run(arguments, {in, out, err});
  for (const std::string& text : {out.str(), err.str()}) {
    if (contains(text, "[internal-error]") || contains(text, "\"internal-error\"")) {
      FAIL_CHECK("lowerc " << ir::join(arguments, " ") << " has met a defect of its own:\n" << text);
    }
  }
  return {status, out.str(), err.str()};
}

Checked::Checked(std::vector<std::string> arguments) {
  arguments.emplace_back("--format=json");
  output_ = runLowerc(arguments);
  llvm::Expected<llvm::json::Value> parsed = llvm::json::parse(output_.out);
  if (!parsed) {
    FAIL(llvm::toString(parsed.takeError()));
  }
  if (const std::string breach = breachOfSchema(*parsed); !breach.empty()) {
    FAIL_CHECK("against the schema, the report" << breach);
  }
  flattenJson(*parsed, "", values_);
}

std::string Checked::operator[](const std::string& path) const {
  const auto found = values_.find(path);
  return found == values_.end() ? "" : found->second;
}

std::string Checked::of(const std::string& property, const std::string& path) const {
  for (int index = 0; index < std::stoi((*this)["results"]); ++index) {
    const std::string result = "results." + std::to_string(index) + ".";
    if ((*this)[result + "property"] == property) {
      return (*this)[result + path];
    }
  }
  return "no result: " + output_.out;
}

std::vector<std::string> Checked::verdicts() const {
  std::vector<std::string> all(std::stoi((*this)["results"]));
  for (std::size_t index = 0; index < all.size(); ++index) {
    all[index] = (*this)["results." + std::to_string(index) + ".verdict"];
  }
  return all;
}

std::string Checked::failures() const {
  std::vector<std::string> names;
  const std::vector<std::string> all = verdicts();
  for (std::size_t index = 0; index < all.size(); ++index) {
    if (all[index] != "holds") {
      names.push_back((*this)["results." + std::to_string(index) + ".property"] +
                      (all[index] == "violated" ? "" : "?"));
    }
  }
  return status() == 2 ? "refused: " + output_.out : ir::join(names, " ");
}

std::string Checked::events(const std::string& property) const {
  std::vector<std::string> steps(std::stoi("0" + of(property, "trace")));
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const std::string step = "trace." + std::to_string(index) + ".";
    std::vector<std::string> arguments(std::stoi(of(property, step + "args")));
    for (std::size_t argument = 0; argument < arguments.size(); ++argument) {
      arguments[argument] = of(property, step + "args." + std::to_string(argument));
    }
    steps[index] = of(property, step + "event") + (arguments.empty() ? "" : "(" + ir::join(arguments, ",") + ")");
  }
  return ir::join(steps, " ");
}

std::string Checked::codes() const {
  std::vector<std::string> all(std::stoi((*this)["diagnostics"]));
  for (std::size_t index = 0; index < all.size(); ++index) {
    all[index] = (*this)["diagnostics." + std::to_string(index) + ".code"];
  }
  return ir::join(all, " ");
}

Scratch::Scratch() : folder_((std::filesystem::temp_directory_path() / "lowerc-XXXXXX").string()) {
  REQUIRE(mkdtemp(folder_.data()) != nullptr);
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Scratch::write(const std::string& name, const std::string& text) const {
  std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
  std::ofstream(path(name), std::ios::binary) << text;
  return path(name);
}

ir::Model parseLir(const std::string& text) {
  return ir::readModel(
      ir::decodeSource("m.lir", text.starts_with("lir") || text.starts_with("//") ? text : lirHeader + text));
}

Checked checkLir(const std::string& declarations, const std::vector<std::string>& options) {
  const Scratch scratch;
  std::vector<std::string> arguments = {
      "check", scratch.write("m.lir", declarations.starts_with("lir") ? declarations : lirHeader + declarations)};
  arguments.insert(arguments.end(), options.begin(), options.end());
  return Checked(arguments);
}

std::string lirError(const std::string& declarations) {
  try {
    parseLir(declarations);
  } catch (const ir::Error& error) {
    return error.diagnostic().place.str() + " " + error.diagnostic().code + ": " + error.what();
  }
  return "no error";
}

bool contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

std::string replaceAll(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string projectPath(const std::string& relative) {
  return LOWERC_SOURCE_DIR "/" + relative;
}

std::string sharedPath(const std::string& relative) {
  return projectPath("../shared/" + relative);
}

bool hasShared() {
  return std::filesystem::exists(sharedPath("corpus"));
}

int randomRounds(int usual, int least) {
  const char* asked = std::getenv("LOWERC_RANDOM_ROUNDS");
  return asked != nullptr ? std::max(std::stoi(asked), least) : usual;
}

} // namespace lowerc::test
