#include "frontends/common/xslt/stylesheet.h"

#include "frontends/common/xml/locations.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace lowerc::xslt {

using namespace ir;
using xml::Node;
using xml::XPath;

namespace {

/// Section 5.5 of XSLT 1.0.
double defaultPriority(const XPath& pattern) {
  if (pattern.steps.size() != 1 || pattern.text == "/" || !pattern.operands.empty() ||
      !pattern.steps[0].predicates.empty()) {
    return 0.5;
  }
  const std::string& test = pattern.steps[0].test;
  if (test == "name") {
    return 0;
  }
  return test == "namespace" || test == "local" ? -0.25 : -0.5;
}

class StylesheetReader {
public:
  explicit StylesheetReader(Stylesheet& sheet) : sheet_(sheet) {}

  void run(const std::string& path) {
    readModule(path);
    std::reverse(sheet_.rules.begin(), sheet_.rules.end());
    llvm::stable_sort(sheet_.rules, [](const Rule& left, const Rule& right) { return left.rank > right.rank; });
    if (!sheet_.obstacle) {
      checkNames();
    }
  }

private:
  /// What is imported has a lower precedence than all that follows.
  void readModule(const std::string& path) {
    std::vector<const Node*> declarations;
    collect(path, declarations);
    ++precedence_;
    for (const Node* each : declarations) {
      declare(*each);
    }
  }

  void collect(const std::string& path, std::vector<const Node*>& declarations) {
    constexpr std::size_t mostFiles = 200;
    const Node& root = *files_.emplace_back(xml::parseFile(path));
    if (files_.size() > mostFiles) {
      throw Error(code::invalidDocument, root.place, "the stylesheet includes itself, or too many others");
    }
    xml::forEachElement(root, [&](const Node& each) { noteObstacles(each); });
    if (root.name.space != xsltNamespace) {
      declarations.push_back(&root);
      return;
    }
    if (files_.size() == 1) {
      sheet_.isVersion2 = !llvm::StringRef(root["version"]).startswith("1");
    }
    for (const std::unique_ptr<Node>& child : root.children) {
      const bool isReference = child->name.local == "import" || child->name.local == "include";
      if (child->name.space != xsltNamespace) {
        continue;
      }
      if (!isReference) {
        declarations.push_back(child.get());
      } else if (const std::optional<std::string> file = fileOf(*child); file && child->name.local == "import") {
        readModule(*file);
      } else if (file) {
        collect(*file, declarations);
      }
    }
  }

  /// The attributes of XSLT 2.0 that change what other instructions mean.
  void noteObstacles(const Node& node) {
    static const std::set<std::string> names = {"tunnel", "use-when", "default-collation", "xpath-default-namespace"};
    for (const xml::Attribute& each : node.attributes) {
      const std::string& name = each.name.local;
      const bool isOfXslt = (each.name.space.empty() ? node.name.space : each.name.space) == xsltNamespace;
      if (isOfXslt && !each.value.empty() &&
          (names.contains(name) || (name == "mode" && node["mode"].find_first_of("# ") != std::string::npos))) {
        sheet_.obstacle = {"a stylesheet with " + name + "=" + inQuotes(each.value) + " is not followed", each.place};
      }
    }
  }

  std::optional<std::string> fileOf(const Node& reference) {
    const std::filesystem::path folder = std::filesystem::path(reference.place.file->name()).parent_path();
    const std::vector<std::filesystem::path> files =
        xml::filesMeantBy({folder / xml::pathOfLocation(reference["href"])});
    if (files.size() != 1) {
      sheet_.obstacle = {"the stylesheet " + inQuotes(reference["href"]) + " is not there", reference.place};
      return std::nullopt;
    }
    return files.front().string();
  }

  void declare(const Node& node) {
    const std::string& kind = node.name.local;
    if (node.name.space != xsltNamespace) {
      declareSimplified(node);
    } else if (kind == "template") {
      declareTemplate(node);
    } else if (kind == "variable" || kind == "param") {
      sheet_.globals[node["name"]] = readInstruction(node, sheet_);
    } else if (kind == "output") {
      if (node.find("method") != nullptr) {
        sheet_.makesText = node["method"] == "text";
      }
      if (node.find("indent") != nullptr) {
        sheet_.indents = node["indent"] == "yes";
      }
    } else if (kind == "strip-space") {
      sheet_.stripsSpace = true;
    } else if (kind == "namespace-alias" || kind == "character-map") {
      sheet_.obstacle = {"a stylesheet with xsl:" + kind + " is not followed", node.place};
    }
  }

  /// A literal result element can be a whole stylesheet.
  void declareSimplified(const Node& root) {
    if (root.attributeCalled({xsltNamespace, "version"}) == nullptr) {
      throw Error(code::invalidDocument, root.place, "this is no stylesheet");
    }
    const Template& action = sheet_.templates.emplace_back(Template{{}, {readInstruction(root, sheet_)}});
    sheet_.rules.push_back({{XPath::Kind::Path, root.place, "/"}, {}, &action, {precedence_, 0}});
  }

  void declareTemplate(const Node& node) {
    const auto nameIn = [&](const char* attribute) {
      return node[attribute].empty() || node[attribute].starts_with('#')
                 ? xml::QName{"", node[attribute]}
                 : node.resolve(node[attribute], node.place, false);
    };
    const Template& action = sheet_.templates.emplace_back(Template{nameIn("name"), readBody(node, sheet_)});
    if (!action.name.empty()) {
      sheet_.named[action.name] = &action;
    }
    const xml::Attribute* match = node.find("match");
    if (match == nullptr) {
      return;
    }
    const XPath pattern = readExpression(node, match->text(), sheet_);
    const bool isUnion = pattern.kind == XPath::Kind::Operator && pattern.text == "|";
    for (const XPath& each : isUnion ? pattern.operands : std::vector{pattern}) {
      double priority = defaultPriority(each);
      llvm::StringRef(node["priority"]).getAsDouble(priority);
      sheet_.rules.push_back({each, nameIn("mode"), &action, {precedence_, priority}});
    }
  }

  void checkNames() {
    checkBody(mapToVector(sheet_.globals, [](const auto& entry) { return entry.second; }), {});
    for (const Template& each : sheet_.templates) {
      checkBody(each.body, {});
      std::set<const Template*> reached;
      if (calls(each.body, each, reached)) {
        sheet_.possibleErrors.push_back(
            {"the template " + inQuotes(each.name.local) + " calls itself, and may never end",
             each.body.front().place});
      }
    }
  }

  using Variables = std::map<std::string, const Instruction*>;

  const Instruction& declarationOf(const XPath& use, const Variables& locals) const {
    if (!locals.contains(use.text) && !sheet_.globals.contains(use.text)) {
      throw Error(code::unknownVariable, use.place, "no variable is named " + inQuotes(use.text));
    }
    return locals.contains(use.text) ? *locals.at(use.text) : sheet_.globals.at(use.text);
  }

  void checkVariables(const XPath& expr, const Variables& locals, bool needsNodes) {
    const auto requireNodes = [&](const XPath& part) {
      const Instruction* variable = part.kind == XPath::Kind::Variable ? &declarationOf(part, locals) : nullptr;
      if (variable != nullptr && variable->kind == Instruction::Kind::Variable && !variable->select &&
          !sheet_.isVersion2) {
        sheet_.possibleErrors.push_back({"not every engine takes a result tree fragment for nodes", part.place});
      }
    };
    if (needsNodes) {
      requireNodes(expr);
    }
    xml::forEachPart(expr, [&](const XPath& part) {
      if (part.kind == XPath::Kind::Variable) {
        declarationOf(part, locals);
      } else if (part.kind == XPath::Kind::Path || part.text == "|" || part.text == "count" || part.text == "sum") {
        for (const auto& each : part.operands) {
          requireNodes(each);
        }
      }
    });
  }

  void checkBody(const std::vector<Instruction>& body, Variables locals) {
    using enum Instruction::Kind;
    for (const Instruction& each : body) {
      if (each.kind == CallTemplate && !sheet_.named.contains(each.name)) {
        throw Error(code::unknownName, each.place, "no template is named " + inQuotes(each.name.local));
      }
      if (each.select) {
        checkVariables(*each.select, locals, each.kind == ForEach || each.kind == ApplyTemplates);
      }
      checkBody(each.body, locals);
      if (each.kind == Variable || each.kind == Parameter) {
        locals[each.name.local] = &each;
      }
    }
  }

  bool calls(const std::vector<Instruction>& body, const Template& wanted, std::set<const Template*>& reached) const {
    return llvm::any_of(body, [&](const Instruction& each) {
      const Template* callee = lookupOr(sheet_.named, each.name, nullptr);
      const bool isNew =
          each.kind == Instruction::Kind::CallTemplate && callee != nullptr && reached.insert(callee).second;
      return (isNew && (callee == &wanted || calls(callee->body, wanted, reached))) ||
             calls(each.body, wanted, reached);
    });
  }

  Stylesheet& sheet_;
  std::vector<std::unique_ptr<Node>> files_;
  int precedence_ = 0;
};

} // namespace

std::shared_ptr<const Stylesheet> readStylesheet(const std::string& path) {
  const auto sheet = std::make_shared<Stylesheet>();
  try {
    StylesheetReader(*sheet).run(path);
  } catch (const Error& error) {
    const Diagnostic& problem = error.diagnostic();
    if (problem.code == code::limit) {
      throw;
    }
    sheet->error = (problem.place ? "at " + problem.place.str() + ", " : "") + problem.message;
  }
  return sheet;
}

} // namespace lowerc::xslt
