#include "backends/emitters/dot/sketch.h"

#include "ir/core/diagnostics.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace lowerc::backends::dot {

using namespace ir;

namespace {

constexpr int mostShapes = 2000;
constexpr std::size_t longestLine = 48;

std::string attributesFor(const std::string& label, const std::string& classes, const std::string& style) {
  std::vector<std::string> lines;
  for (const llvm::StringRef line : llvm::split(label, '\n')) {
    const std::string_view shown = firstCharacters(line, longestLine);
    lines.push_back(oneLine(shown) + (shown.size() < line.size() ? "…" : ""));
  }
  return (label.empty() ? "" : "label=" + dotString(join(lines, "\n")) + " ") +
         (classes.empty() ? "" : "class=" + dotString(classes) + " ") + style;
}

} // namespace

Sketch::Sketch(const std::string& style)
    : shapes_("digraph picture {\n"
              "graph [bgcolor=transparent fontname=Helvetica fontsize=10 fontcolor=\"#57606a\" labeljust=l pad=0.1 "
              "nodesep=0.25 ranksep=0.28 nslimit=20 " +
              style +
              "]\n"
              "node [label=\"\" shape=box style=\"rounded,filled\" fillcolor=white color=\"#57606a\" "
              "fontname=Helvetica fontsize=11 margin=\"0.12,0.05\" height=0.3]\n"
              "edge [color=\"#57606a\" fontname=Helvetica fontsize=9 arrowsize=0.6]\n") {}

std::string Sketch::nextName() {
  if (++names_ > mostShapes) {
    throw Error(code::noPicture, {}, "the picture would have more than " + std::to_string(mostShapes) + " shapes");
  }
  return "n" + std::to_string(names_);
}

std::string Sketch::node(const std::string& label, const std::string& classes, const std::string& style) {
  std::string name = nextName();
  shapes_ += name + " [" + attributesFor(label, classes, style) + "]\n";
  return name;
}

void Sketch::edge(const std::string& from, const std::string& to, const std::string& label, const std::string& style,
                  const std::string& classes) {
  edges_ += from + " -> " + to + " [" + attributesFor(label, classes, style) + "]\n";
}

void Sketch::openFrame(const std::string& label, const std::string& classes, const std::string& style) {
  shapes_ += "subgraph cluster_" + nextName() + " {\ngraph [style=rounded color=\"#afb8c1\" " +
             attributesFor(label, classes, style) + "]\n";
}

Tree::Tree(const Model& model) : model_(model), children_(model.outline.size() + 1) {
  for (Id element = 0; element < countOf(model.outline); ++element) {
    children_[model.outline[element].parent + 1].push_back(element);
    classes_.push_back(classOfElement(element));
  }
  for (std::vector<Id>& siblings : llvm::drop_begin(children_)) {
    llvm::stable_sort(siblings, [&](Id left, Id right) {
      const Place& first = model.outline[left].place;
      const Place& second = model.outline[right].place;
      return std::pair(first.line, first.column) < std::pair(second.line, second.column);
    });
  }
  for (Id owner = 0; owner < countOf(model.classes); ++owner) {
    const std::vector<Location>& locations = model.classes[owner].locations;
    for (Id location = 0; location < countOf(locations); ++location) {
      if (locations[location].element != none && !locations[location].final) {
        classes_[locations[location].element] += " " + classOfLocation(owner, location);
      }
    }
  }
}

} // namespace lowerc::backends::dot
