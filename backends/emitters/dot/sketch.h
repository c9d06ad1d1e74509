#pragma once

#include "backends/emitters/dot/diagram.h"

namespace lowerc::backends::dot {

/// The text of a picture, in the one style of them all. A `style` is further attributes in DOT.
class Sketch {
public:
  explicit Sketch(const std::string& style);

  /// Returns its name.
  std::string node(const std::string& label, const std::string& classes, const std::string& style = "");
  void edge(const std::string& from, const std::string& to, const std::string& label = "",
            const std::string& style = "", const std::string& classes = "");
  /// Nodes belong to the frame that is open when they are made.
  void openFrame(const std::string& label, const std::string& classes, const std::string& style = "");
  void closeFrame() { shapes_ += "}\n"; }
  std::string finish() const { return shapes_ + edges_ + "}\n"; }

private:
  std::string nextName();

  std::string shapes_;
  std::string edges_;
  int names_ = 0;
};

/// The outline, to be walked downwards.
class Tree {
public:
  explicit Tree(const ir::Model& model);

  const ir::Element& operator[](ir::Id element) const { return model_.outline[element]; }
  /// In the order of the source. Those of `none` are the roots.
  const std::vector<ir::Id>& childrenOf(ir::Id element) const { return children_[element + 1]; }
  /// Its own, and those of the locations that belong to it.
  const std::string& classesOf(ir::Id element) const { return classes_[element]; }

private:
  const ir::Model& model_;
  std::vector<std::vector<ir::Id>> children_;
  std::vector<std::string> classes_;
};

std::string drawActivities(const ir::Model& model);
std::string drawStepTree(const ir::Model& model);
std::string drawAutomata(const ir::Model& model);
std::string drawVariables(const ir::Model& model);

} // namespace lowerc::backends::dot
