#include "frontends/littlejil/analyse/tree.h"

#include "ir/core/limits.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace lowerc::jil {

using namespace ir;

namespace {

std::map<std::string, std::string> resourcesOf(const Site& site) {
  std::map<std::string, std::string> resources = {{"agent", site.parent != nullptr ? site.parent->agent() : "agent"}};
  for (const Declaration& each : site.step->declarations) {
    if (each.isResource() && each.name != "agent") {
      resources[each.name] = each.name;
    }
  }
  for (const Binding& binding : site.bindings()) {
    const std::string* given = lookupOrNull(site.parent->resources, withoutIndex(binding.other));
    if (binding.copiesIn() && resources.contains(binding.inChild) && given != nullptr) {
      resources[binding.inChild] = *given;
    }
  }
  const Declaration* own = site.step->find("agent");
  if (own != nullptr && own->kind == Declaration::Kind::Resource && !own->object.type.empty()) {
    resources["agent"] = own->object.simpleName();
  } else if (own != nullptr && own->kind == Declaration::Kind::Resource && own->object.scalar &&
             own->object.scalar->isString()) {
    resources["agent"] = own->object.scalar->string();
  }
  return resources;
}

void markCall(Site& reference) {
  std::vector<Site*> path = {&reference};
  while (path.back() != reference.recursesTo) {
    path.push_back(path.back()->parent);
  }
  if (llvm::none_of(path, std::mem_fn(&Site::unrollsRecursion))) {
    reference.recursesTo->isProcedure = true;
    for (Site* site : path) {
      site->spansCall = true;
    }
  }
}

class Expansion {
public:
  explicit Expansion(const StepNames& names) : names_(names) {}

  Tree run(const Step& root) {
    add(root, nullptr, nullptr, 1);
    return std::move(tree_);
  }

private:
  Site& add(const Step& written, Site* parent, const Connector* connector, int depth) {
    // One level is left for the step's parameters in the outline.
    if (depth >= limits::nesting - 1 || tree_.size() >= mostSteps) {
      throw Error(code::limit, written.place,
                  "with its references expanded, the process " +
                      (tree_.size() >= mostSteps ? "has more than " + std::to_string(mostSteps) + " steps"
                                                 : "is " + std::to_string(depth) + " steps deep, which is too deep"));
    }
    const Step* step = getOrCreate(resolved_, &written, [&] { return &names_.resolve(written); });
    Site& site = tree_.emplace_back(Site{&written, step, parent, connector});
    site.isAbortable = site.step->aborter || (parent != nullptr && parent->isAbortable);
    site.isImported = site.step->kind == Step::Kind::Reference && names_.isImported(written.name);
    site.resources = resourcesOf(site);
    for (Site* above = parent; above != nullptr; above = above->parent) {
      if (above->step == site.step && above->resources == site.resources && above->isAbortable == site.isAbortable) {
        site.recursesTo = above;
        markCall(site);
        return site;
      }
    }
    for (const Connector& each : site.step->connectors) {
      site.children.push_back(each.step != nullptr ? &add(*each.step, &site, &each, depth + 1) : nullptr);
    }
    return site;
  }

  const StepNames& names_;
  std::unordered_map<const Step*, const Step*> resolved_;
  Tree tree_;
};

} // namespace

void Thrown::include(const Thrown& other) {
  several = several || other.several;
  for (const auto& [exception, count] : other.most) {
    most[exception] = std::max(most[exception], count);
  }
}

void Thrown::add(const Thrown& other, int times) {
  if (other.most.empty() || times == 0) {
    return;
  }
  several = several || other.several || times > 1 || !most.empty();
  for (const auto& [exception, count] : other.most) {
    most[exception] = std::min(many, most[exception] + count * std::min(many, times));
  }
}

std::vector<Site*> Site::substeps() const {
  return filterToVector(
      children, [](const Site* each) { return each != nullptr && each->connector->role == Connector::Role::Substep; });
}

const std::vector<Binding>& Site::bindings() const {
  static const std::vector<Binding> ofRoot;
  return connector != nullptr ? connector->bindings : ofRoot;
}

bool Site::unrollsRecursion() const {
  return step->kind == Step::Kind::Parallel || step->has(Connector::Role::Reaction) ||
         step->has(Declaration::Kind::Channel);
}

const Site* Site::ownerOfChannel(const std::string& name) const {
  const Declaration* own = step->find(name);
  if (own != nullptr && own->kind == Declaration::Kind::Channel) {
    return this;
  }
  return parent != nullptr ? parent->ownerOfChannel(name) : nullptr;
}

Tree expand(const Step& root, const StepNames& names) {
  return Expansion(names).run(root);
}

std::string withoutIndex(const std::string& name) {
  return name.substr(0, name.find('['));
}

} // namespace lowerc::jil
