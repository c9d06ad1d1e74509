#include "frontends/bpel/named_data.h"

#include "frontends/bpel/schema_input.h"
#include "frontends/bpel/selection.h"

#include <llvm/ADT/StringRef.h>

#include <algorithm>

namespace lowerc::bpel {
namespace {

bool holdsText(const xml::Type* type) {
  return type == nullptr || type->opaque || type->text || type->mixed;
}

/// Whether some content cannot be told from the first of each declared element.
bool hasOpenContent(const xml::Particle& particle) {
  return particle.most > 1 || particle.kind == xml::Particle::Kind::Any ||
         std::any_of(particle.parts.begin(), particle.parts.end(), hasOpenContent);
}

class Tracker {
public:
  Tracker(Pieces& pieces, xml::Schemas& schemas) : pieces_(pieces), schemas_(schemas) {}

  void name(llvm::StringRef wanted) {
    bool found = false;
    for (auto& [storeName, store] : pieces_.stores()) {
      llvm::StringRef rest = wanted;
      found = (rest.consume_front(storeName) && descend(*store.root, store.root->declared, rest)) || found;
    }
    for (auto& [storeName, store] : pieces_.stores()) {
      if (!found) {
        expose(*store.root, store.root->declared);
        exposeChildren(*store.root, store.root->declared);
      }
    }
  }

  void whole(Piece& piece, const xml::Type& type) {
    constexpr int deepest = 8;
    if (holdsText(&type)) {
      pieces_.learnShape(piece.needsText);
    }
    const bool cut = piece.depth >= deepest || std::count(path_.begin(), path_.end(), &type) > 0;
    if (hasOpenContent(type.content) || type.anyAttribute || (cut && type.hasElements())) {
      pieces_.learnShape(pieces_.child(piece, {Step::Kind::Rest}).needsText);
    }
    path_.push_back(&type);
    for (const auto& [step, below] : cut ? Children() : declaredChildren(schemas_, type)) {
      whole(pieces_.child(piece, step), *below);
    }
    path_.pop_back();
  }

private:
  using Children = std::vector<std::pair<Step, const xml::Type*>>;

  /// What the schema declares below the piece, and what the process has put there.
  Children childrenOf(const Piece& piece, const xml::Type* type) const {
    Children children = type != nullptr ? declaredChildren(schemas_, *type) : Children();
    for (const auto& [step, child] : piece.children) {
      if (step.kind == Step::Kind::Part || (child->mayExist && step.kind != Step::Kind::Rest && step.position == 1)) {
        children.emplace_back(step, child->declared);
      }
    }
    return children;
  }

  void expose(Piece& piece, const xml::Type* type) {
    const bool isMessage = piece.parent == nullptr && piece.store->message != nullptr;
    if (isMessage && piece.store->isVariable) {
      return;
    }
    if (!isMessage && holdsText(type) && !piece.mayBeComplex()) {
      pieces_.learnShape(piece.needsText);
    }
    pieces_.learnShape(piece.isNamed);
  }

  void exposeChildren(Piece& piece, const xml::Type* type) {
    for (const auto& [step, below] : childrenOf(piece, type)) {
      expose(pieces_.child(piece, step), below);
    }
  }

  bool descend(Piece& piece, const xml::Type* type, llvm::StringRef rest) {
    if (rest.empty()) {
      expose(piece, type);
      pieces_.learn(piece.isTested);
      return true;
    }
    for (auto [step, below] : childrenOf(piece, type)) {
      llvm::StringRef after = rest;
      const char* separator = step.kind == Step::Kind::Part ? "." : step.kind == Step::Kind::Element ? "/" : "/@";
      if (!after.consume_front(separator + step.name.local)) {
        continue;
      }
      if (after.consume_front("[") && (after.consumeInteger(10, step.position) || !after.consume_front("]") ||
                                       step.position < 2 || step.position > highestPosition)) {
        continue;
      }
      if ((after.empty() || after.startswith("/")) && descend(pieces_.child(piece, step), below, after)) {
        return true;
      }
    }
    if (rest.startswith("/") || rest.startswith(".")) {
      exposeChildren(piece, type);
    }
    return false;
  }

  Pieces& pieces_;
  xml::Schemas& schemas_;
  std::vector<const xml::Type*> path_;
};

} // namespace

void trackName(Pieces& pieces, xml::Schemas& schemas, const std::string& name) {
  Tracker(pieces, schemas).name(name);
}

void trackWholeMessages(Pieces& pieces, xml::Schemas& schemas) {
  for (auto& [name, store] : pieces.stores()) {
    for (const xml::Part& part : store.isVariable ? std::vector<xml::Part>() : store.message->parts) {
      Tracker(pieces, schemas).whole(store.part(part), *part.type);
    }
  }
}

} // namespace lowerc::bpel
