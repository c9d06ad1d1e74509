// Makes whole valid documents of the few parts that a step of a model chooses.
#pragma once

#include "frontends/common/xsd/content.h"

#include <deque>

namespace lowerc::xml {

/// An element that is being written.
struct Markup {
  QName name;
  /// Its `xsi:type`, if it needs one.
  QName type;
  std::vector<std::pair<QName, std::string>> attributes;
  std::string text;
  std::vector<Markup> children;
  /// False where white space between the children would matter.
  bool isIndented = true;
  /// Whether the text goes on after the children.
  bool isTextSplit = false;
};

/// Whether XML can hold all its characters.
bool isXmlText(const std::string& text);
/// Indented, without a declaration. A character that XML cannot hold becomes U+FFFD.
std::string writeMarkup(const Markup& root);

using Counts = std::map<QName, int>;
using Children = std::vector<const Particle*>;
/// A short list of children with exactly those numbers, whose other leaves all pass the test.
std::optional<Children> arrange(const Particle& content, const Counts& counts, const LeafTest& isUsable);

/// What is settled about an element or attribute. The rest is the least that the schema asks for.
struct Sketch {
  struct Items {
    int least = 0;
    int most = unbounded;
    /// The first ones.
    std::vector<Sketch> known;
  };

  std::optional<std::string> text;
  /// Whether the text stands for its number, so that it may get the leading zeros that a pattern asks for.
  bool isNumber = false;
  /// Whether some of the text stands after a child.
  bool isTextSplit = false;
  /// The value of `xsi:nil`, and the local name in `xsi:type`, which is empty if any will do.
  std::optional<std::string> nil;
  std::optional<std::string> type;
  /// As in `Tree::list`.
  std::map<QName, Items> lists;
};

class InstanceWriter {
public:
  explicit InstanceWriter(Contents& contents) : contents_(contents) {}

  /// Where it finds no such element, or only one that is not valid, it warns about the `message` at `place`.
  std::optional<Markup> write(const QName& name, const Type& type, const Sketch& sketch, const std::string& message,
                              const ir::Place& place, ir::Warnings& warnings);

private:
  struct Layout {
    const Type* variant;
    Children children;
  };

  std::vector<const Type*> variantsFor(const Type& type, const Sketch& sketch);
  /// With a leaf for each of the names that only a wildcard admits.
  const Particle& contentFor(const Type& variant, const Counts& counts);
  void addAdmitted(const Type& variant, const QName& name, Particle& particle);
  /// One whose other children need no more than `depth` levels.
  std::optional<Layout> layoutOf(const std::vector<const Type*>& variants, const Counts& counts, int depth);
  std::optional<Layout> layoutOfNil(const std::vector<const Type*>& variants, const Counts& counts);
  Counts countsFor(const std::vector<const Type*>& variants, const Sketch& sketch);
  bool fitsIn(const Type& type, int depth);
  std::string textOf(const Type& type, const Sketch& sketch);
  /// `sketch` is null for an element that the model leaves out, which must do with `depth` levels.
  Markup element(const QName& name, const Type& type, const Sketch* sketch, int depth);
  void addChildren(const Children& children, const Sketch& sketch, int depth, Markup& parent);

  Contents& contents_;
  std::deque<Particle> widened_;
  std::map<std::pair<const Type*, int>, bool> fits_;
  std::map<const Type*, std::string> examples_;
  /// The identity constraints around the element at hand, within which the texts of one declaration are made to differ.
  int constraints_ = 0;
  std::map<const Type*, std::set<std::string>> taken_;
  int identifiers_ = 0;
  int elements_ = 0;
};

} // namespace lowerc::xml
