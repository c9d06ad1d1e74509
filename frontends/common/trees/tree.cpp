#include "frontends/common/trees/tree.h"

namespace lowerc::xml {

bool NameTest::accepts(const QName& name) const {
  if (!names::isOfNodes(name) || name.local.ends_with('*') || isAttribute(name) != isForAttributes) {
    return false;
  }
  return (!space || *space == name.space) && (!local || *local == name.local.substr(isForAttributes ? 1 : 0));
}

} // namespace lowerc::xml
