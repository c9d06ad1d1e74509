#pragma once

#include "frontends/bpel/read/syntax.h"

namespace lowerc::bpel {

/// What an activity may change, with all that is in it, and whose addresses it needs.
struct Footprint {
  explicit Footprint(const Activity& activity);

  std::set<const Variable*> written;
  /// The partner links whose address it assigns, and those whose address it reads or assigns.
  std::set<const PartnerLink*> assigned;
  std::set<const PartnerLink*> addressed;

private:
  void add(const Activity& activity);
  void add(const Copy& copy);
  void add(const Transfer& received);
};

} // namespace lowerc::bpel
