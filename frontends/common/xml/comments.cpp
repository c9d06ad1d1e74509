#include "frontends/common/xml/comments.h"

#include <llvm/ADT/StringExtras.h>
#include <pugixml.hpp>

namespace lowerc::xml {

namespace {

pugi::xml_node elementBeside(pugi::xml_node node, pugi::xml_node (pugi::xml_node::*sibling)() const) {
  do {
    node = (node.*sibling)();
  } while (!node.empty() && node.type() != pugi::node_element);
  return node;
}

class CommentCollector : public pugi::xml_tree_walker {
public:
  explicit CommentCollector(ir::Source source) : source_(std::move(source)) {}

  bool for_each(pugi::xml_node& node) override {
    if (node.type() == pugi::node_comment) {
      constexpr std::size_t opening = std::string_view("<!--").size();
      const pugi::xml_node subject = subjectOf(node);
      comments.push_back({node.value(), source_->placeAt(node.offset_debug() - opening), startOf(subject),
                          endOf(subject), subject.parent().parent().empty()});
    }
    return true;
  }

  std::vector<Comment> comments;

private:
  /// The parser gives the offset of the name.
  static std::size_t startOf(const pugi::xml_node& element) {
    return std::max<std::ptrdiff_t>(element.offset_debug() - 1, 0);
  }

  std::size_t endOf(pugi::xml_node element) const {
    for (; !element.empty(); element = element.parent()) {
      if (const pugi::xml_node next = elementBeside(element, &pugi::xml_node::next_sibling); !next.empty()) {
        return startOf(next);
      }
    }
    return source_->text().size();
  }

  int lineOf(const pugi::xml_node& node) const { return source_->placeAt(node.offset_debug()).line; }

  pugi::xml_node subjectOf(const pugi::xml_node& comment) const {
    const pugi::xml_node next = elementBeside(comment, &pugi::xml_node::next_sibling);
    const pugi::xml_node previous = elementBeside(comment, &pugi::xml_node::previous_sibling);
    const pugi::xml_node before = previous.empty() ? comment.parent() : previous;
    const bool endsLine = next.empty() || lineOf(next) != lineOf(comment);
    if (endsLine && before.type() == pugi::node_element && lineOf(before) == lineOf(comment)) {
      return before;
    }
    return next.empty() ? comment.parent() : next;
  }

  ir::Source source_;
};

std::vector<Comment> commentsIn(const ir::Source& source) {
  pugi::xml_document document;
  CommentCollector collector(source);
  const std::string& text = source->text();
  if (document.load_buffer(text.data(), text.size(), pugi::parse_comments | pugi::parse_cdata, pugi::encoding_utf8)) {
    document.traverse(collector);
  }
  return std::move(collector.comments);
}

} // namespace

std::vector<Directive> directivesIn(const ir::Source& source, const std::string& word, const std::string& separator) {
  std::vector<Directive> directives;
  if (!llvm::StringRef(source->text()).contains(word)) {
    return directives;
  }
  for (const Comment& comment : commentsIn(source)) {
    llvm::StringRef text = llvm::StringRef(comment.text).trim();
    if (!text.consume_front(word)) {
      continue;
    }
    const auto [names, reason] = text.split(separator);
    llvm::SmallVector<llvm::StringRef> words;
    llvm::SplitString(reason, words);
    Directive& directive = directives.emplace_back(Directive{{}, llvm::join(words, " "), comment});
    if (!names.trim().empty() && !words.empty()) {
      for (const llvm::StringRef name : llvm::split(names, ',')) {
        directive.names.push_back(name.trim().str());
      }
    }
  }
  return directives;
}

} // namespace lowerc::xml
