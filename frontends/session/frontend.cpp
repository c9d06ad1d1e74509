// The session systems of Akshay, Hélouët and Mukund. Agents, sessions and pending requests are objects, roles are
// references, and each kind of move is a rule.
#include "frontends/registry.h"
#include "frontends/session/lower/lowering.h"

#include <filesystem>

namespace lowerc::session {

namespace {

frontends::Lowered lowerSystem(const frontends::Request& request, ir::Warnings& warnings) {
  const ir::Source source = request.source();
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
    return frontends::Lowered{std::move(system.model)};
  });
}

} // namespace

frontends::Frontend frontend() {
  return {.names = {"sess"},
          .description = "this is a session system",
          .extensions = {".sess"},
          .bounds = {"instances", "path"},
          .adviceOnProperties = "declare a pattern or a wall in the system, or give a .props file",
          .lower = lowerSystem};
}

} // namespace lowerc::session
