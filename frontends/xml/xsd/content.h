// What a complex type allows of the few children that rules mention.
#pragma once

#include "frontends/xml/trees/tree.h"

#include <functional>

namespace lowerc::xml {

/// Content models in which an attribute is an element whose name starts with `@`.
class Contents {
public:
  explicit Contents(Schemas& schemas) : schemas_(schemas) {}

  /// Of exactly this type.
  const Particle& of(const Type& type);
  /// Of the type or of any that `xsi:type` can put in its place.
  const Particle& ofAnyVariant(const Type& type);
  std::vector<const Type*> variantsOf(const Type& type) { return schemas_.variantsOf(type); }
  const Type& typeOf(const Particle& leaf);
  /// Whether a leaf that passes the test can stand at any depth within an element of the type.
  bool mayHold(const Type& type, const std::function<bool(const Particle&)>& test);

private:
  Schemas& schemas_;
  std::map<const Type*, Particle> own_;
  std::map<const Type*, Particle> united_;
};

struct Occurs {
  int least = 0;
  int most = 0;
};

Occurs occurrencesOf(const Particle& content, const QName& name);
/// Whether one leaf alone gives the name its repetitions, so that leaving some out changes nothing else.
bool repeatsAlone(const Particle& content, const QName& name);
/// Whether every element of the first name stands before every one of the second.
bool alwaysPrecedes(const Particle& content, const QName& first, const QName& second);

/// For each name, that there is a first element of it, a second, and so on. There are no more than that.
using Presences = std::map<QName, std::vector<ir::Expr>>;
/// That the content model allows those numbers, with any other children.
ir::Expr allows(const Particle& content, const Presences& presences);

using Counts = std::map<QName, int>;
using Children = std::vector<const Particle*>;
/// A short list of children with exactly those numbers, whose other leaves all pass the test.
std::optional<Children> arrange(const Particle& content, const Counts& counts,
                                const std::function<bool(const Particle&)>& isUsable);

} // namespace lowerc::xml
