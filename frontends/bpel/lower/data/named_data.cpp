#include "frontends/bpel/lower/data/named_data.h"

#include "frontends/common/xsd/content.h"
#include "frontends/common/xsd/lexical.h"

#include <llvm/ADT/StringRef.h>

namespace lowerc::bpel {
namespace {

constexpr int highestPosition = 64;

bool holdsText(const xml::Type* type) {
  return type == nullptr || type->opaque || type->text || type->mixed;
}

/// Whether a piece that is read only by its value gives the text back as it is.
bool isPlainSpelling(const xml::SimpleType& type, const std::string& text) {
  const xml::Domain domain = xml::domainOf(type);
  if (domain == xml::Domain::Text) {
    return type.isUnknown() || (!xml::hasSeveralSpellings(type) && xml::normalized(type, text) == text);
  }
  const std::optional<ir::Value> value = xml::parseValue(domain, text);
  return value && xml::spellValue(domain, *value) == text;
}

/// Whether some content cannot be told from the first of each declared element.
bool hasOpenContent(const xml::Particle& particle) {
  return particle.most > 1 || particle.kind == xml::Particle::Kind::Any || llvm::any_of(particle.parts, hasOpenContent);
}

class Tracker {
public:
  Tracker(Pieces& pieces, xml::Schemas& schemas) : pieces_(pieces), schemas_(schemas) {}

  bool find(Store& store, llvm::StringRef wanted) {
    return wanted.consume_front(store.qualifier + store.root->name) &&
           descend(*store.root, store.root->declared, wanted);
  }

  void suggest(Store& store) {
    expose(*store.root, store.root->declared);
    exposeChildren(*store.root, store.root->declared);
  }

  void whole(Piece& piece, const xml::Type& type) {
    constexpr int deepest = 8;
    if (holdsText(&type)) {
      pieces_.needText(piece, xml::Use::Copy);
    }
    pieces_.needPresence(piece);
    const bool cut = piece.depth >= deepest || llvm::is_contained(path_, &type);
    if (hasOpenContent(type.content) || type.anyAttribute || (cut && type.hasElements())) {
      pieces_.needText(pieces_.child(piece, {xml::names::remainder}), xml::Use::Copy);
    }
    path_.push_back(&type);
    if (!cut) {
      for (const auto& [step, below] : declaredSteps(type)) {
        whole(pieces_.child(piece, step), *below);
      }
    }
    path_.pop_back();
  }

private:
  using Children = std::vector<std::pair<Step, const xml::Type*>>;

  Children declaredSteps(const xml::Type& type) const {
    Children children;
    for (const auto& [name, below] : xml::declaredChildren(schemas_, type)) {
      children.emplace_back(Step{name}, below);
    }
    return children;
  }

  /// What the schema declares below the piece, and what the process has put there.
  Children childrenOf(const Piece& piece, const xml::Type* type) const {
    Children children = type != nullptr ? declaredSteps(*type) : Children();
    for (const auto& [step, child] : piece.children) {
      if (step.isPart || (child->facts.most > 0 && xml::names::isOfNodes(step.name))) {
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
    const auto isElement = [](const auto& entry) {
      return !xml::isAttribute(entry.first.name) && entry.second->facts.most > 0;
    };
    if (!isMessage && holdsText(type) && llvm::none_of(piece.children, isElement)) {
      pieces_.needText(piece, xml::Use::Copy);
    }
    pieces_.needPresence(piece);
    pieces_.learnShape(piece.needs.isNamed);
  }

  void exposeChildren(Piece& piece, const xml::Type* type) {
    for (const auto& [step, below] : childrenOf(piece, type)) {
      expose(pieces_.child(piece, step), below);
    }
  }

  /// `given` is empty, or `=TEXT`.
  void exposeValue(Piece& piece, const xml::Type* type, llvm::StringRef given) {
    expose(piece, type);
    if (piece.needs.text) {
      const bool isSpelled =
          given.consume_front("=") && type != nullptr && type->text && !isPlainSpelling(*type->text, given.str());
      pieces_.needText(piece, isSpelled ? xml::Use::Spelling : xml::Use::Number);
      pieces_.learn(piece.facts.mayBeBlank);
    }
  }

  bool descend(Piece& piece, const xml::Type* type, llvm::StringRef rest) {
    if (rest.empty() || rest.startswith("=")) {
      exposeValue(piece, type, rest);
      return true;
    }
    for (auto [step, below] : childrenOf(piece, type)) {
      llvm::StringRef after = rest;
      if (!after.consume_front((step.isPart ? "." : "/") + step.name.local)) {
        continue;
      }
      if (after.consume_front("[") && (after.consumeInteger(10, step.position) || !after.consume_front("]") ||
                                       step.position < 2 || step.position > highestPosition)) {
        continue;
      }
      if ((after.empty() || after.startswith("/") || after.startswith("=")) &&
          descend(pieces_.child(piece, step), below, after)) {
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

template <class See>
void forEachStore(Pieces& pieces, const SchemasOfObjects& schemas, const See& see) {
  for (auto& [name, store] : pieces.stores()) {
    if (const auto found = schemas.find(store.object);
        found != schemas.end() && (store.message != nullptr || store.root->declared != nullptr)) {
      see(Tracker(pieces, *found->second), store);
    }
  }
}

} // namespace

void trackName(Pieces& pieces, const SchemasOfObjects& schemas, const std::string& name) {
  bool found = false;
  forEachStore(pieces, schemas, [&](Tracker tracker, Store& store) { found = tracker.find(store, name) || found; });
  if (!found) {
    forEachStore(pieces, schemas, [](Tracker tracker, Store& store) { tracker.suggest(store); });
  }
}

void trackWholeMessages(Pieces& pieces, const SchemasOfObjects& schemas) {
  forEachStore(pieces, schemas, [](Tracker tracker, Store& store) {
    if (store.isSeenByPartner) {
      for (Piece* part : store.parts()) {
        tracker.whole(*part, *part->declared);
      }
    }
  });
}

} // namespace lowerc::bpel
