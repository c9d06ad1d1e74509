// What a complex type allows of the few children that rules mention.
#pragma once

#include "frontends/xml/schema.h"
#include "ir/expr.h"

#include <functional>

namespace lowerc::conversation {

/// Content models in which an attribute is an element whose name starts with `@`.
class Contents {
public:
  explicit Contents(xml::Schemas& schemas) : schemas_(schemas) {}

  /// Of exactly this type.
  const xml::Particle& of(const xml::Type& type);
  /// Of the type or of any that `xsi:type` can put in its place.
  const xml::Particle& ofAnyVariant(const xml::Type& type);
  std::vector<const xml::Type*> variantsOf(const xml::Type& type) { return schemas_.variantsOf(type); }
  const xml::Type& typeOf(const xml::Particle& leaf);
  /// Whether a leaf that passes the test can stand at any depth within an element of the type.
  bool mayHold(const xml::Type& type, const std::function<bool(const xml::Particle&)>& test);

private:
  xml::Schemas& schemas_;
  std::map<const xml::Type*, xml::Particle> own_;
  std::map<const xml::Type*, xml::Particle> united_;
};

inline bool isAttribute(const xml::QName& name) {
  return name.local.starts_with('@');
}

struct Occurs {
  int least = 0;
  int most = 0;
};

Occurs occurrencesOf(const xml::Particle& content, const xml::QName& name);
/// Whether one leaf alone gives the name its repetitions, so that leaving some out changes nothing else.
bool repeatsAlone(const xml::Particle& content, const xml::QName& name);
/// Whether every element of the first name stands before every one of the second.
bool alwaysPrecedes(const xml::Particle& content, const xml::QName& first, const xml::QName& second);

/// For each name, that there is a first element of it, a second, and so on. There are no more than that.
using Presences = std::map<xml::QName, std::vector<ir::Expr>>;
/// That the content model allows those numbers, with any other children.
ir::Expr allows(const xml::Particle& content, const Presences& presences);

using Counts = std::map<xml::QName, int>;
using Children = std::vector<const xml::Particle*>;
/// A short list of children with exactly those numbers, whose other leaves all pass the test.
std::optional<Children> arrange(const xml::Particle& content, const Counts& counts,
                                const std::function<bool(const xml::Particle&)>& isUsable);

} // namespace lowerc::conversation
