#include "frontends/common/xsd/instances.h"
#include "ir/core/source.h"

#include <llvm/Support/ConvertUTF.h>

#include <map>

namespace lowerc::xml {

namespace {

std::string escaped(const std::string& text, bool isInAttribute) {
  static const std::map<char, std::string> references = {{'<', "&lt;"},  {'>', "&gt;"},   {'&', "&amp;"},
                                                         {'\t', "&#9;"}, {'\n', "&#10;"}, {'\r', "&#13;"}};
  std::string written;
  for (const char each : ir::asUtf8(text)) {
    if (references.contains(each)) {
      written += references.at(each);
    } else if (each == '"' && isInAttribute) {
      written += "&quot;";
    } else {
      written += static_cast<unsigned char>(each) < ' ' ? "\uFFFD" : std::string(1, each);
    }
  }
  return written;
}

bool usesNoNamespace(const Markup& element) {
  return element.name.space.empty() || (!element.type.empty() && element.type.space.empty()) ||
         llvm::any_of(element.children, usesNoNamespace);
}

class MarkupWriter {
public:
  explicit MarkupWriter(const Markup& root) : default_(usesNoNamespace(root) ? "" : root.name.space) {
    declarations_ = default_.empty() ? "" : " xmlns=\"" + escaped(default_, true) + "\"";
  }

  std::string element(const Markup& markup, std::size_t depth) {
    const std::string name = spelled(markup.name, true);
    std::string attributes;
    if (!markup.type.empty()) {
      attributes = attribute({instanceNamespace, "type"}, spelled(markup.type, true));
    }
    for (const auto& [key, value] : markup.attributes) {
      attributes += attribute(key, value);
    }
    const std::string content = contentOf(markup, depth);
    const std::string start = "<" + name + (depth == 0 ? declarations_ : "") + attributes;
    return content.empty() ? start + "/>" : start + ">" + content + "</" + name + ">";
  }

private:
  std::string contentOf(const Markup& markup, std::size_t depth) {
    if (markup.children.empty()) {
      return escaped(markup.text, false);
    }
    const std::string indent = "\n" + std::string(2 * depth, ' ');
    std::string children;
    for (const Markup& child : markup.children) {
      children += (markup.isIndented ? indent + "  " : "") + element(child, depth + 1);
    }
    const std::string& text = markup.text;
    if (markup.isIndented || !markup.isTextSplit || text.empty()) {
      return markup.isIndented ? children + indent : escaped(text, false) + children;
    }
    // One character stands for any text that is not empty, so it can be repeated.
    const std::size_t first = std::min<std::size_t>(llvm::getNumBytesForUTF8(text.front()), text.size());
    return escaped(text.substr(0, first), false) + children +
           escaped(first < text.size() ? text.substr(first) : text, false);
  }

  std::string attribute(const QName& name, const std::string& value) {
    return " " + spelled(name, false) + "=\"" + escaped(value, true) + "\"";
  }

  std::string spelled(const QName& name, bool mayUseDefault) {
    if (name.space.empty() || (mayUseDefault && name.space == default_)) {
      return name.local;
    }
    if (!prefixes_.contains(name.space)) {
      const std::string prefix = name.space == instanceNamespace ? "xsi" : "ns" + std::to_string(++numbered_);
      prefixes_[name.space] = prefix;
      declarations_ += " xmlns:" + prefix + "=\"" + escaped(name.space, true) + "\"";
    }
    return prefixes_.at(name.space) + ":" + name.local;
  }

  std::string default_;
  std::string declarations_;
  std::map<std::string, std::string> prefixes_ = {{"http://www.w3.org/XML/1998/namespace", "xml"}};
  int numbered_ = 0;
};

} // namespace

bool isXmlText(const std::string& text) {
  return escaped(text, false).find("\uFFFD") == std::string::npos || text.find("\uFFFD") != std::string::npos;
}

std::string writeMarkup(const Markup& root) {
  return MarkupWriter(root).element(root, 0) + "\n";
}

} // namespace lowerc::xml
