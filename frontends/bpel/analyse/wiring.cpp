#include "frontends/bpel/analyse/wiring.h"

#include "frontends/bpel/read/project/project.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace lowerc::bpel {

using namespace ir;

namespace {

constexpr const char* ambiguousPartner = "ambiguous-partner";

/// A service and its port.
using Endpoint = std::pair<xml::QName, std::string>;

/// Adds what Apache ODE's deployment descriptor says of the process's links, in its elements of this kind.
void readEndpoints(const xml::Node& deployment, const std::string& kind, const Process& process,
                   std::map<const PartnerLink*, Endpoint>& endpoints) {
  for (const xml::Node* entry : deployment.all(kind)) {
    const xml::Node* service = entry->first("service");
    for (const PartnerLink& link : process.partnerLinks) {
      if (service != nullptr && link.name == (*entry)["partnerLink"]) {
        endpoints[&link] = {service->qualified("name"), (*service)["port"]};
      }
    }
  }
}

/// The exchanges in which the process takes a message.
std::vector<const Exchange*> inboundOf(const Process& process) {
  std::vector<const Exchange*> found;
  forEachInbound(*process.root, [&](const Exchange& exchange, const Place& /*place*/) { found.push_back(&exchange); });
  return found;
}

/// Whether a running instance of the callee is meant to hear from other runs of the caller than the one that has
/// started it: it takes its start message again, or its caller can be started in several ways.
bool servesManyCallers(const Process& callee, const PartnerLink& link, const Process& caller) {
  const std::vector<const Exchange*> taken = inboundOf(callee);
  const bool startsInManyWays = llvm::count_if(inboundOf(caller), std::mem_fn(&Exchange::createsInstance)) > 1;
  return llvm::any_of(taken, [&](const Exchange* later) {
    const auto isItsStart = [&](const Exchange* each) {
      return each->createsInstance && each->port() == later->port();
    };
    return later->partnerLink == &link && !later->createsInstance && !later->received.correlations.empty() &&
           (startsInManyWays || llvm::any_of(taken, isItsStart));
  });
}

} // namespace

Wiring::Wiring(const std::vector<const Process*>& processes, const std::vector<ProcessFile>& files,
               const Options& options) {
  for (const Process* process : processes) {
    for (const PartnerLink& link : process->partnerLinks) {
      links_.push_back(&link);
      owners_[&link] = process;
    }
  }
  for (const std::string& connection : options.connections) {
    followOption(connection);
  }
  for (const std::string& name : options.externalLinks) {
    const PartnerLink& link = named("--external", name);
    if (targetOf(link) != nullptr || isProvided(link)) {
      throw Error(code::badCommandLine, {}, "--external: " + name + " is also named by --connect");
    }
    reserved_.insert(&link);
  }
  followWires(processes, files);
  if (processes.size() > 1) {
    followDeployment(processes);
  }
  for (const PartnerLink* link : links_) {
    if (!link->partnerRole.empty() && !targets_.contains(link) && !reserved_.contains(link)) {
      followType(*link);
    }
  }
}

std::vector<const PartnerLink*> Wiring::wiresTo(const PartnerLink& link) const {
  return filterToVector(links_, [&](const PartnerLink* each) { return wireFrom(*each) == &link; });
}

std::vector<std::string> Wiring::notes() const {
  std::vector<std::string> notes;
  for (const PartnerLink* link : links_) {
    if (const PartnerLink* target = wireFrom(*link) != nullptr ? wireFrom(*link) : targetOf(*link)) {
      notes.push_back("What is invoked on " + nameOf(*link) + " goes to " + nameOf(*target) + ".");
    }
  }
  for (const PartnerLink* link : links_) {
    if (openedWires_.contains(link)) {
      notes.push_back("One instance on " + nameOf(*link) +
                      " can serve many callers, so both ends of its wire get a partner that is not given.");
    }
  }
  return notes;
}

void Wiring::connect(const PartnerLink& from, const PartnerLink& to) {
  targets_[&from] = &to;
  provided_.insert(&to);
}

const PartnerLink& Wiring::named(const std::string& option, const std::string& name) const {
  std::vector<std::string> known;
  for (const PartnerLink* link : links_) {
    known.push_back(nameOf(*link));
    if (known.back() == name) {
      return *link;
    }
  }
  throw Error(code::badCommandLine, {}, option + ": " + unknownNameMessage("partner link", name, known));
}

void Wiring::followOption(const std::string& connection) {
  const auto [first, second] = llvm::StringRef(connection).split('=');
  if (second.empty()) {
    throw Error(code::badCommandLine, {}, "write --connect PROCESS.LINK=PROCESS.LINK");
  }
  const PartnerLink* left = &named("--connect", first.trim().str());
  const PartnerLink* right = &named("--connect", second.trim().str());
  bool isJoined = false;
  for (const auto& [from, to] : {std::pair(left, right), std::pair(right, left)}) {
    if (from->partnerRole.empty() || to->myRole.empty()) {
      continue;
    }
    if (const PartnerLink* earlier = targetOf(*from); earlier != nullptr && earlier != to) {
      throw Error(code::badCommandLine, {},
                  "--connect: " + nameOf(*from) + " cannot lead to both " + nameOf(*earlier) + " and " + nameOf(*to));
    }
    connect(*from, *to);
    isJoined = true;
  }
  if (!isJoined) {
    throw Error(code::badCommandLine, {},
                "--connect: neither of " + nameOf(*left) + " and " + nameOf(*right) +
                    " has a role that the other calls");
  }
  reserved_.insert({left, right});
}

void Wiring::followWires(const std::vector<const Process*>& processes, const std::vector<ProcessFile>& files) {
  // A link of a subprocess is there once for each call.
  std::map<std::tuple<const Composite*, std::string, std::string>, std::vector<const PartnerLink*>> ends;
  std::set<const Composite*> composites;
  for (const auto& [process, file] : llvm::zip(processes, files)) {
    for (const PartnerLink& link : process->partnerLinks) {
      if (file.component == nullptr || reserved_.contains(&link)) {
        continue;
      }
      std::vector<const PartnerLink*>& copies =
          ends[{file.composite.get(), file.composite->ownerOfLink(link.place, file.component), link.name}];
      if (copies.empty() || copies.front()->place.str() == link.place.str()) {
        copies.push_back(&link);
      }
      composites.insert(composites_[&link] = file.composite.get());
    }
  }
  for (const Composite* composite : composites) {
    for (const Wire& wire : composite->wires()) {
      const std::vector<const PartnerLink*>& targets = ends[{composite, wire.target.component, wire.target.name}];
      if (!targets.empty()) {
        followWire(ends[{composite, wire.source.component, wire.source.name}], *targets.front());
      }
    }
  }
}

void Wiring::followWire(const std::vector<const PartnerLink*>& sources, const PartnerLink& target) {
  if (sources.empty()) {
    exposed_.insert(&target);
  }
  for (const PartnerLink* source : sources) {
    if (servesManyCallers(ownerOf(target), target, ownerOf(*source))) {
      exposed_.insert(&target);
      openedWires_.insert(&target);
    } else {
      wires_[source] = &target;
      reserved_.insert({source, &target});
    }
  }
}

void Wiring::followDeployment(const std::vector<const Process*>& processes) {
  std::map<const PartnerLink*, Endpoint> provides;
  std::map<const PartnerLink*, Endpoint> invokes;
  for (const Process* process : processes) {
    if (const auto deployment = readDeployment(process->root->place.file->name(), process->name.local)) {
      readEndpoints(*deployment, "provide", *process, provides);
      readEndpoints(*deployment, "invoke", *process, invokes);
    }
  }
  for (const PartnerLink* link : links_) {
    if (!invokes.contains(link) || reserved_.contains(link)) {
      continue;
    }
    const std::vector<const PartnerLink*> providers = filterToVector(links_, [&](const PartnerLink* other) {
      return provides.contains(other) && provides.at(other) == invokes.at(link) &&
             owners_.at(other) != owners_.at(link);
    });
    targets_[link] = nullptr;
    connectToOnly(*link, providers);
  }
}

void Wiring::followType(const PartnerLink& link) {
  std::vector<const PartnerLink*> candidates = filterToVector(links_, [&](const PartnerLink* other) {
    const bool isInSameComposite =
        composites_.contains(other) && composites_.contains(&link) && composites_.at(other) == composites_.at(&link);
    return owners_.at(other) != owners_.at(&link) && !isInSameComposite && !reserved_.contains(other) &&
           !link.type.empty() && other->type == link.type && other->myRole == link.partnerRole;
  });
  // A callback goes to the link that is known to call this one.
  const auto isNoCaller = [&](const PartnerLink* other) { return targetOf(*other) != &link; };
  if (!llvm::all_of(candidates, isNoCaller)) {
    std::erase_if(candidates, isNoCaller);
  }
  connectToOnly(link, candidates);
}

void Wiring::connectToOnly(const PartnerLink& link, const std::vector<const PartnerLink*>& candidates) {
  if (candidates.size() > 1) {
    throw Error(ambiguousPartner, link.place,
                nameOf(link) + " could lead to " + nameOf(*candidates[0]) + " or " + nameOf(*candidates[1]) +
                    "; choose with --connect " + nameOf(link) + "=" + nameOf(*candidates[0]) +
                    ", or neither with --external " + nameOf(link));
  }
  if (!candidates.empty()) {
    connect(link, *candidates.front());
  }
}

} // namespace lowerc::bpel
