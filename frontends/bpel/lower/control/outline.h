#pragma once

#include "frontends/bpel/read/syntax.h"
#include "ir/build/builder.h"

#include <map>

namespace lowerc::bpel {

/// Gives each piece of syntax one element, however often it is lowered.
class Outline {
public:
  explicit Outline(ir::Builder& builder) : builder_(builder) {}

  ir::Origin of(const Activity& activity, ir::Id parent);
  ir::Origin of(const Branch& branch, ir::Id parent);
  ir::Origin of(const Port& port, ir::Id parent);
  template <class Declaration>
  ir::Origin of(const Declaration& declared, const char* kind, ir::Id parent) {
    return element({&declared, nullptr}, kind, declared.name, declared.place, parent);
  }

  const std::string& label(const ir::Origin& origin) const { return builder_.model().outline[origin.element].label; }

private:
  using Key = std::pair<const void*, const void*>;

  ir::Origin element(const Key& key, const std::string& kind, const std::string& name, const ir::Place& place,
                     ir::Id parent);
  void describe(ir::Id element, const Exchange& exchange, bool isInvoke);
  /// Its links, and which branch of a condition it is.
  void describeControl(ir::Id element, const Activity& activity);

  ir::Builder& builder_;
  std::map<Key, ir::Id> elements_;
};

} // namespace lowerc::bpel
