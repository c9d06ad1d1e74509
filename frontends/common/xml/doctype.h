#pragma once

#include <llvm/ADT/StringRef.h>

#include <map>
#include <optional>
#include <vector>

namespace lowerc::xml {

/// What the internal subset of a DOCTYPE adds to the document. All of it points into the text that was read.
struct Doctype {
  struct Default {
    llvm::StringRef attribute;
    llvm::StringRef value;
  };

  /// The text of each general entity; nothing for an external one.
  std::map<llvm::StringRef, std::optional<llvm::StringRef>> entities;
  /// By element.
  std::map<llvm::StringRef, std::vector<Default>> defaults;
};

/// `text` is what follows the word DOCTYPE. Parameter entities and the external subset are not read.
Doctype readDoctype(llvm::StringRef text);

} // namespace lowerc::xml
