#include "frontends/littlejil/analyse/names.h"

#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

#include <set>

namespace lowerc::jil {

using namespace ir;

namespace {

void addReferences(const Step& step, const Step& top, std::set<std::string>& names) {
  if (step.kind == Step::Kind::Reference && &step != &top && step.name != top.name) {
    names.insert(step.name);
  }
  for (const Connector& connector : step.connectors) {
    if (connector.step != nullptr) {
      addReferences(*connector.step, top, names);
    }
  }
}

} // namespace

StepNames::StepNames(const Program& program, Warnings& warnings) : program_(program), warnings_(warnings) {
  const std::set<const Step*> topLevel(program.topLevel.begin(), program.topLevel.end());
  for (const bool isTop : {true, false}) {
    for (const Step& step : program.steps) {
      if (step.kind != Step::Kind::Reference && topLevel.contains(&step) == isTop) {
        declared_[step.name].push_back(&step);
      }
    }
  }
}

const Step* StepNames::find(const Mention& mention, int module) const {
  const auto entry = declared_.find(mention.name);
  if (entry == declared_.end()) {
    return nullptr;
  }
  std::vector<const Step*> candidates =
      filterToVector(entry->second, [&](const Step* each) { return each->module == module; });
  if (candidates.empty()) {
    candidates = entry->second;
  }
  if (candidates.size() > 1) {
    warnings_.add(code::duplicateName, mention.place,
                  std::to_string(candidates.size()) + " steps are called " + inQuotes(mention.name) + "; the one at " +
                      candidates.front()->place.str() + " is taken");
  }
  return candidates.front();
}

std::string StepNames::unknownStep(const std::string& name) const {
  std::vector<std::string> known;
  for (const Step& step : program_.steps) {
    if (step.kind != Step::Kind::Reference) {
      known.push_back(step.name);
    }
  }
  return unknownNameMessage("step", name, known);
}

bool StepNames::isImported(const std::string& name) const {
  return llvm::any_of(program_.imports, [&](const Mention& each) { return each.name == name; });
}

// NOLINTBEGIN(bugprone-return-const-ref-from-parameter): every step is owned by the program.
const Step& StepNames::resolve(const Step& written) const {
  if (written.kind != Step::Kind::Reference) {
    return written;
  }
  if (const Step* target = find({written.name, written.place}, written.module)) {
    return *target;
  }
  if (isImported(written.name)) {
    warnings_.add(code::approximation, written.place,
                  inQuotes(written.name) + " is imported from a module that is not given, so it stands as a leaf that "
                                           "may throw anything; name that module's file too");
  } else {
    warnings_.add(code::unknownName, written.place,
                  "this reference stands as a leaf that completes: " + unknownStep(written.name));
  }
  return written;
}
// NOLINTEND(bugprone-return-const-ref-from-parameter)

std::vector<const Step*> StepNames::possibleRoots() const {
  llvm::SetVector<const Step*> roots;
  std::set<std::string> referenced;
  for (const Step* top : program_.topLevel) {
    addReferences(*top, *top, referenced);
  }
  std::vector<Mention> offered = program_.exports;
  if (program_.entryPoint) {
    offered.insert(offered.begin(), *program_.entryPoint);
  }
  for (const Mention& mention : offered) {
    const Step* step = find(mention, none);
    if (step == nullptr) {
      warnings_.add(code::unknownName, mention.place, "this cannot be the root: " + unknownStep(mention.name));
    } else if (roots.empty() || !referenced.contains(step->name)) {
      roots.insert(step);
    }
  }
  for (const Step* top : program_.topLevel) {
    if (top->kind != Step::Kind::Reference && (roots.empty() || !referenced.contains(top->name))) {
      roots.insert(top);
    }
  }
  if (roots.empty()) {
    roots.insert(program_.topLevel.front());
  }
  return {roots.begin(), roots.end()};
}

const Step& StepNames::chooseRoot(const std::string& wanted) const {
  if (!wanted.empty()) {
    const Step* step = find({wanted}, none);
    if (step == nullptr) {
      throw Error(code::unknownName, {}, "--root: " + unknownStep(wanted));
    }
    return *step;
  }
  const std::vector<const Step*> roots = possibleRoots();
  const Step& root = *roots.front();
  std::vector<const Step*> others(roots.begin() + 1, roots.end());
  const auto isRoot = [&](const Mention& each) { return each.name == root.name; };
  const auto isTop = [&](const Step* each) { return each != &root && each->kind != Step::Kind::Reference; };
  if (others.empty() && llvm::none_of(program_.exports, isRoot)) {
    // With nothing exported, the first step may well be one that a later step uses.
    others = filterToVector(program_.topLevel, isTop);
  }
  if (!others.empty() && !(program_.entryPoint && isRoot(*program_.entryPoint))) {
    const std::vector<std::string> names = mapToVector(others, [](const Step* each) { return inQuotes(each->name); });
    warnings_.add(code::ambiguousRoot, root.place,
                  inQuotes(root.name) + " is taken as the root; --root can pick " + join(names, " or ") + " instead");
  }
  return root;
}

} // namespace lowerc::jil
