#include "frontends/registry.h"
#include "ir/text/lir.h"

namespace lowerc::lir {

frontends::Frontend frontend() {
  return {.names = {"lir"},
          .description = "a .lir model is already lowered",
          .extensions = {".lir"},
          // It may be only a translation of a model beside it.
          .isFoundInFolders = false,
          .bounds = {"depth", "instances", "path", "history"},
          .adviceOnProperties = "declare a query in it, or give a .props file",
          .lower = [](const frontends::Request& request, ir::Warnings& /*warnings*/) {
            return frontends::Lowered{ir::readModel(request.source())};
          }};
}

} // namespace lowerc::lir
