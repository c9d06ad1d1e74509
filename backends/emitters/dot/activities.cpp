// An activity diagram. Each activity is drawn with one way in and one way out, which its parent and its links join up.
#include "backends/emitters/dot/sketch.h"

#include <llvm/ADT/STLExtras.h>

#include <map>

namespace lowerc::backends::dot {

using namespace ir;

namespace {

constexpr const char* barShape = "style=filled fillcolor=\"#57606a\" height=0.05 width=0.9 fixedsize=true";
constexpr const char* pointShape = "shape=point width=0.08 height=0.08 fillcolor=\"#57606a\"";
constexpr const char* decisionShape = "shape=hexagon style=filled margin=0.02";
constexpr const char* linkLine = R"(color="#0969da" fontcolor="#0969da")";

class ActivityDrawer {
public:
  explicit ActivityDrawer(const Model& model) : tree_(model) {}

  std::string run() {
    for (const Id process : tree_.childrenOf(none)) {
      draw(process);
    }
    for (const auto& [link, ends] : links_) {
      if (!ends.entry.empty() && !ends.exit.empty()) {
        sketch_.edge(ends.exit, ends.entry, " " + tree_[link].name, linkLine, classOfElement(link));
      }
    }
    return sketch_.finish();
  }

private:
  struct Ends {
    std::string entry;
    std::string exit;
  };

  bool isHandler(Id element) const {
    return tree_[element].shape == Shape::FaultHandler || tree_[element].shape == Shape::Handler;
  }

  std::vector<Id> activitiesIn(Id element) const {
    std::vector<Id> found = tree_.childrenOf(element);
    std::erase_if(found, [&](Id child) {
      const Shape shape = tree_[child].shape;
      return shape == Shape::Partner || shape == Shape::Variable || shape == Shape::Link || isHandler(child);
    });
    return found;
  }

  std::string titleOf(Id id) const {
    const Element& element = tree_[id];
    return element.name.starts_with(element.kind) ? element.name : element.kind + " " + element.name;
  }

  /// The nearest link of this name around the activity, or `none`.
  Id linkNamed(const std::string& name, Id activity) const {
    for (Id around = tree_[activity].parent; around != none; around = tree_[around].parent) {
      for (const Id child : tree_.childrenOf(around)) {
        if (tree_[child].shape == Shape::Link && tree_[child].name == name) {
          return child;
        }
      }
    }
    return none;
  }

  bool hasLinkWithin(Id activity, const std::string& end, Id flow) const {
    return llvm::any_of(tree_[activity].attributes, [&](const auto& attribute) {
      const Id link = attribute.first == end ? linkNamed(attribute.second, activity) : none;
      return link != none && tree_[link].parent == flow;
    });
  }

  Ends draw(Id element) {
    Ends ends = shapeOf(element);
    for (const auto& [key, value] : tree_[element].attributes) {
      const Id link = key == attribute::source || key == attribute::target ? linkNamed(value, element) : none;
      if (link != none && key == attribute::source) {
        links_[link].exit = ends.exit;
      } else if (link != none) {
        links_[link].entry = ends.entry;
      }
    }
    return ends;
  }

  Ends shapeOf(Id element) {
    switch (tree_[element].shape) {
    case Shape::Process:
    case Shape::Scope:
    case Shape::FaultHandler:
    case Shape::Handler:
      return frame(element);
    case Shape::Parallel:
      return flow(element);
    case Shape::Choice:
    case Shape::Select:
      return choice(element);
    case Shape::Loop:
      return loop(element);
    case Shape::Sequence:
      return chain(element, activitiesIn(element).empty() ? box(element) : Ends());
    default:
      return chain(element, box(element));
    }
  }

  Ends box(Id id) {
    const Element& element = tree_[id];
    const std::string port =
        element.attribute(attribute::operation).empty()
            ? ""
            : element.attribute(attribute::partner) + "." + element.attribute(attribute::operation);
    const std::string label = element.name.starts_with(element.kind)
                                  ? element.kind + (port.empty() ? "" : "\n" + port)
                                  : element.name + "\n" + element.kind + (port.empty() ? "" : " " + port);
    const std::string node = sketch_.node(label, tree_.classesOf(id));
    return {node, node};
  }

  /// The activities within it, one after another, after `ends` if that is not empty.
  Ends chain(Id element, Ends ends) {
    for (const Id child : activitiesIn(element)) {
      const Ends next = draw(child);
      if (ends.entry.empty()) {
        ends.entry = next.entry;
      } else {
        sketch_.edge(ends.exit, next.entry);
      }
      ends.exit = next.exit;
    }
    for (const Id child : tree_.childrenOf(element)) {
      if (isHandler(child)) {
        draw(child);
      }
    }
    return ends;
  }

  Ends frame(Id element) {
    sketch_.openFrame(titleOf(element), tree_.classesOf(element), isHandler(element) ? "style=\"rounded,dashed\"" : "");
    const std::string start = activitiesIn(element).empty() ? sketch_.node("", "", pointShape) : "";
    Ends ends = chain(element, {start, start});
    sketch_.closeFrame();
    return ends;
  }

  Ends flow(Id element) {
    sketch_.openFrame(titleOf(element), tree_.classesOf(element));
    Ends bars{sketch_.node("", "", barShape), sketch_.node("", "", barShape)};
    for (const Id child : activitiesIn(element)) {
      const Ends branch = draw(child);
      if (!hasLinkWithin(child, attribute::target, element)) {
        sketch_.edge(bars.entry, branch.entry);
      }
      if (!hasLinkWithin(child, attribute::source, element)) {
        sketch_.edge(branch.exit, bars.exit);
      }
    }
    sketch_.closeFrame();
    return bars;
  }

  Ends choice(Id element) {
    Ends ends{sketch_.node(titleOf(element), tree_.classesOf(element), decisionShape),
              sketch_.node("", "", pointShape)};
    bool maySkip = tree_[element].shape != Shape::Select;
    for (const Id child : activitiesIn(element)) {
      const Ends branch = draw(child);
      const std::string word = tree_[child].attribute(attribute::branch);
      maySkip = maySkip && word != "else";
      sketch_.edge(ends.entry, branch.entry, " " + word);
      sketch_.edge(branch.exit, ends.exit, "", "arrowhead=none");
    }
    if (maySkip) {
      sketch_.edge(ends.entry, ends.exit, " else", "arrowhead=none");
    }
    return ends;
  }

  Ends loop(Id element) {
    sketch_.openFrame(" ", "");
    const std::string head = sketch_.node(titleOf(element), tree_.classesOf(element), decisionShape);
    const Ends body = chain(element, {head, head});
    const std::string exit = sketch_.node("", "", pointShape);
    sketch_.edge(body.exit, exit, "", "arrowhead=none");
    sketch_.edge(head, exit, "", "dir=back style=dashed");
    sketch_.closeFrame();
    return {head, exit};
  }

  Tree tree_;
  Sketch sketch_{"rankdir=TB"};
  /// The way out of each link's source, and the way into its target.
  std::map<Id, Ends> links_;
};

} // namespace

std::string drawActivities(const Model& model) {
  return ActivityDrawer(model).run();
}

} // namespace lowerc::backends::dot
