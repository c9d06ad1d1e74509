#pragma once

#include "frontends/littlejil/analyse/exceptions.h"

namespace lowerc::jil {

/// The mistakes in the trees of one program. None of them keeps a process from having a meaning.
class StaticChecks {
public:
  void check(const Tree& tree, const Throws& exceptions);
  /// Each once. A handler counts as unreachable only if it is so in every tree.
  std::vector<ir::Diagnostic> findings() const;

private:
  void add(ir::Severity severity, const char* code, const ir::Place& place, std::string message);
  void checkDeclarations(const Step& step);
  void checkBindings(const Site& site);
  void checkBinding(const Site& site, const Binding& binding);
  void checkExceptions(const Site& site, const Throws& exceptions);

  std::vector<ir::Diagnostic> findings_;
  std::set<std::string> seen_;
  std::set<const Step*> checked_;
  std::vector<std::pair<const Step*, const Connector*>> handlers_;
  std::set<const Connector*> reached_;
};

} // namespace lowerc::jil
