// The session systems of Akshay, Hélouët and Mukund. Agents, sessions and pending requests are objects, roles are
// references, and each kind of move is a rule.
#include "frontends/session/frontend.h"

#include "frontends/session/lower/lowering.h"

#include <filesystem>

namespace lowerc::session {

ir::Model lowerSystem(const ir::Source& source, ir::Warnings& warnings) {
  const Syntax syntax = readSystem(source);
  if (syntax.archetypes.empty()) {
    throw ir::Error(ir::code::invalidModel, ir::wholeFile(source->name()), "the file declares no archetype");
  }
  return ir::locatedAt(ir::wholeFile(source->name()), [&] {
    System system(syntax, std::filesystem::path(source->name()).stem().string(), warnings);
    lowerStart(system);
    lowerProtocols(system);
    lowerArchetypes(system);
    lowerProperties(system);
    return std::move(system.model);
  });
}

} // namespace lowerc::session
