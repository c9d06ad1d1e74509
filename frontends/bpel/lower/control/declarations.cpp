#include "frontends/bpel/lower/control/declarations.h"

#include "frontends/bpel/lower/control/footprint.h"
#include "frontends/bpel/lower/data/contents.h"
#include "frontends/bpel/lower/data/variable_access.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

using namespace ir;

Declarations::Declarations(Instance& instance) : instance_(instance), round_(instance.round) {
  UniqueNames unique;
  // A subprocess has its variables once for each call. By the plain name, a property would see only the first call.
  std::map<std::pair<std::string, std::string>, int> copies;
  for (const Variable& variable : instance.process.variables) {
    copies[{variable.name, variable.place.str()}] += variable.isOfSubprocess ? 1 : 0;
  }
  for (const Variable& variable : instance.process.variables) {
    const std::string name = unique.take(variable.name);
    const bool needsNumber = name == variable.name && copies.at({variable.name, variable.place.str()}) > 1;
    names_[&variable] = instance.prefix + name + (needsNumber ? "#1" : "");
  }
  for (const CorrelationSet& set : instance.process.correlationSets) {
    names_[&set] = unique.take("set " + set.name);
  }
  for (const PartnerLink& link : instance.process.partnerLinks) {
    linksOf_[link.scope].push_back(&link);
  }
  const auto takesRequests = [](const MessageExchange* exchange) { return llvm::any_of(exchange->ports, isTwoWay); };
  forEachActivity(*instance.process.root, [&](const Activity& activity) {
    if (llvm::any_of(activity.messageExchanges, takesRequests)) {
      const Activity* holder = &activity;
      while (holder != nullptr && holdersOfRequests_.insert(holder).second) {
        holder = holder->parent;
      }
    }
  });
  instance.variables.addressOf = [this](const PartnerLink& link) { return addressOf(link); };
}

std::string Declarations::nameOfCopy(const void* declaration) {
  const int copy = ++copies_[declaration];
  return names_.at(declaration) + (copy == 1 ? "" : " (" + std::to_string(copy) + ")");
}

Store& Declarations::declare(const Variable& variable, const Context& context) {
  Store& store = round_.pieces.variable(variable, nameOfCopy(&variable), instance_.object,
                                        round_.outline.of(variable, "variable", context.element));
  store.isRestored = variable.outlivesScope;
  instance_.variables.stores[&variable] = &store;
  return store;
}

bool Declarations::declare(const Activity& scope, const Context& context, Transaction& entry) {
  Contents contents(entry, instance_.schemas);
  std::vector<Store*> stores =
      mapToVector(scope.variables, [&](const Variable* variable) { return &declare(*variable, context); });
  for (const CorrelationSet* set : scope.correlationSets) {
    stores.push_back(&round_.pieces.record(set->values, nameOfCopy(set), instance_.object, {set->place}));
    instance_.variables.sets[set] = stores.back();
  }
  bool hasWork = context.inLoop && !stores.empty();
  if (context.inLoop) {
    for (Store* store : stores) {
      contents.clear(*store);
    }
  }
  for (const PartnerLink* link : linksOf_[&scope]) {
    ++instance_.variables.linkCopies[link];
    if (const std::optional<Expr> address = context.inLoop ? assignedAddress(*link) : std::nullopt) {
      entry.write(*address, blankOf(*address));
      hasWork = true;
    }
  }
  entry.keepWrites();
  for (const Variable* variable : scope.variables) {
    if (variable->external) {
      supplyRow(*variable, entry, instance_.variables, variable->place);
      hasWork = true;
    }
  }
  declareRequests(scope);
  return hasWork;
}

std::vector<Expr> Declarations::lastingFields(const Activity& scope) {
  std::vector<Expr> lasting;
  for (const Variable* variable : scope.variables) {
    if (variable->outlivesScope) {
      llvm::append_range(lasting, instance_.variables[variable].fields());
    }
  }
  for (const CorrelationSet* set : scope.correlationSets) {
    llvm::append_range(lasting, instance_.variables.sets.at(set)->fields());
  }
  for (const PartnerLink* link : linksOf_[&scope]) {
    if (const std::optional<Expr> address = assignedAddress(*link)) {
      lasting.push_back(*address);
    }
  }
  return lasting;
}

Declarations::Snapshot Declarations::takeSnapshot(const Branch& handler, const Context& context,
                                                  Transaction& completion) {
  Snapshot snapshot;
  for (const Variable* variable : handler.shared) {
    Store& live = instance_.variables[variable];
    Store& copy = declare(*variable, context);
    copy.isRestored = true;
    Contents(completion, instance_.schemas).copyVariable(copy, live);
    snapshot.stores[variable] = &live;
    llvm::append_range(snapshot.fields, copy.fields());
  }
  const Footprint footprint(*handler.body);
  for (const PartnerLink& link : instance_.process.partnerLinks) {
    if (const std::optional<Expr> live = footprint.addressed.contains(&link) ? assignedAddress(link) : std::nullopt) {
      const Expr copy = instance_.addField(link.name + " address", Sort::string(), link.place);
      completion.write(copy, *live);
      addressOf(link) = copy;
      snapshot.addresses[&link] = *live;
      snapshot.fields.push_back(copy);
    }
  }
  return snapshot;
}

void Declarations::leave(const Snapshot& snapshot) {
  for (const auto& [variable, store] : snapshot.stores) {
    instance_.variables.stores[variable] = store;
  }
  for (const auto& [link, address] : snapshot.addresses) {
    addressOf(*link) = address;
  }
}

Expr& Declarations::addressOf(const PartnerLink& link) {
  round_.pieces.measureAtLeast("address " + link.place.str(), 1);
  return getOrCreate(addresses_, {&link, instance_.variables.linkCopies[&link]},
                     [&] { return instance_.addField(link.name + " address", Sort::string(), link.place); });
}

std::optional<Expr> Declarations::assignedAddress(const PartnerLink& link) {
  return round_.pieces.measure("address " + link.place.str()) > 0 ? std::optional(addressOf(link)) : std::nullopt;
}

void Declarations::declareRequests(const Activity& scope) {
  for (const MessageExchange* exchange : scope.messageExchanges) {
    for (const Port& port : exchange->ports) {
      const auto& [link, operation] = port;
      if (operation->output == nullptr) {
        continue;
      }
      const std::string name =
          link->name + "." + operation->name + (exchange->name.empty() ? "" : " " + exchange->name);
      OpenRequest request{instance_.addField(name + " unanswered", Sort::boolean(), link->place)};
      if (instance_.routes.inboxes.contains(port)) {
        request.caller = instance_.addField(name + " caller", round_.callerSort(), link->place);
      }
      instance_.variables.requests[{exchange, port}] = request;
      untaken_[request.isOpen.id()] = requests_.size();
      requests_.push_back({request, operation->name});
    }
  }
}

void Declarations::noteTaking(const OpenRequest& request, const Origin& origin) {
  if (const auto entry = untaken_.extract(request.isOpen.id())) {
    requests_[entry.mapped()].origin = origin;
  }
}

void Declarations::requireReplies(std::size_t first, Transaction& transaction) const {
  for (std::size_t index = first; index < requests_.size(); ++index) {
    const auto& [fields, operation, origin] = requests_[index];
    if (origin.place) {
      transaction.failIf(fields.isOpen, "missingReply", "the request " + operation + " has no reply", origin.place);
      transaction.writeRegardless(fields.isOpen, Expr::boolean(false));
    }
  }
}

void Declarations::reportUnanswered(const Expr& hasEnded) const {
  for (const auto& [fields, operation, origin] : requests_) {
    if (origin.place) {
      round_.builder.addRule({.name = instance_.prefix + operation + " stays unanswered",
                              .guard = fields.isOpen && hasEnded,
                              .effects = {Effect::assign(fields.isOpen, Expr::boolean(false))},
                              .events = {event("unanswered", {operation})},
                              .origin = origin});
    }
  }
}

} // namespace lowerc::bpel
