#include "frontends/conversation/analyse/stability.h"

#include "frontends/common/xml/locations.h"
#include "ir/core/model.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

#include <filesystem>

namespace lowerc::conversation {

using namespace ir;

namespace {

constexpr const char* unstable = "unstable-conversation";
constexpr const char* unusedOperation = "unused-operation";

/// How well the WSCL document names the message; zero if it does not.
int likeness(const Exchange& exchange, const Document& document) {
  const MessageType& type = *document.type;
  const auto isAlias = [&](const std::string& name) {
    return !name.empty() && (name == type.name || name == document.root.local || name == document.label);
  };
  const std::size_t hash = exchange.schema.find('#');
  const std::filesystem::path file = xml::pathOfLocation(exchange.schema.substr(0, hash));
  if (isAlias(exchange.id)) {
    return exchange.id == type.name ? 4 : 3;
  }
  if (isAlias(hash != std::string::npos ? exchange.schema.substr(hash + 1) : file.stem().string())) {
    return 2;
  }
  const bool isItsFile = !file.empty() && xml::foldedCase(file.filename()) ==
                                              xml::foldedCase(std::filesystem::path(type.schemaFile).filename());
  return isItsFile && hash == std::string::npos ? 1 : 0;
}

/// The one that it names best, or null.
const Document* replyNamed(const Exchange& exchange, const Operation& operation) {
  const Document* best = nullptr;
  for (const Document& reply : operation.replies) {
    if (reply.isInbound == exchange.isInbound &&
        likeness(exchange, reply) > (best != nullptr ? likeness(exchange, *best) : 0)) {
      best = &reply;
    }
  }
  return best;
}

/// Why these cannot be the replies of the operation; nothing if they can.
std::optional<Diagnostic> misfit(const Interaction& interaction, const std::vector<Exchange*>& replies,
                                 const Operation& operation) {
  std::set<const MessageType*> listed;
  for (const Exchange* reply : replies) {
    const Document* document = replyNamed(*reply, operation);
    if (document == nullptr) {
      return {{Severity::Error, unstable, reply->place,
               inQuotes(reply->id) + " is neither the reply nor a fault of the operation " + inQuotes(operation.name) +
                   " (" + operation.place.str() + ")"}};
    }
    listed.insert(document->type);
  }
  for (const Document& document : operation.replies) {
    if (!listed.contains(document.type) && !(replies.empty() && operation.mayGoUnanswered)) {
      return {{Severity::Error, unstable, interaction.place,
               "the operation " + inQuotes(operation.name) + " can answer with " + inQuotes(document.type->name) +
                   " (" + document.place.str() + "), which " + inQuotes(interaction.name) + " does not allow"}};
    }
  }
  return std::nullopt;
}

class DocumentMatcher {
public:
  DocumentMatcher(const Service& service, Protocol& protocol, Warnings& warnings)
      : service_(service), protocol_(protocol), warnings_(warnings) {}

  void run() {
    // A Send may be the reply to a Receive, so those come first.
    for (const bool sends : {false, true}) {
      for (Id id = 0; id < countOf(protocol_.interactions); ++id) {
        if ((protocol_.interactions[id].kind == "Send") == sends) {
          match(id);
        }
      }
    }
    if (!errors_.empty()) {
      sortByPlace(protocol_.place.file->name(), errors_);
      throw Error(errors_);
    }
    reportGaps();
  }

private:
  void match(Id id) {
    Interaction& interaction = protocol_.interactions[id];
    if (interaction.openings.empty() && interaction.kind != "Empty") {
      matchByName(interaction);
      return;
    }
    for (Exchange& opening : interaction.openings) {
      if (opening.document == nullptr) {
        matchOpening(id, opening);
      } else if (interaction.isInitial || llvm::any_of(protocol_.transitions, [&](const Transition& each) {
                   return each.to == id && !answered_.contains(each.from);
                 })) {
        errors_.push_back({Severity::Error, unstable, opening.place,
                           inQuotes(opening.id) + " is a reply, but can be sent here without a request"});
      }
    }
  }

  void matchByName(Interaction& interaction) {
    const Id operation = findNamed(service_.operations, interaction.name);
    if (operation == none) {
      silent_.push_back(&interaction);
      return;
    }
    const std::string kind = interaction.kind;
    adoptOperation(service_.operations[operation], interaction);
    if (interaction.kind != kind && !(interaction.mayGoUnanswered && interaction.kind.starts_with(kind))) {
      errors_.push_back(
          {Severity::Error, unstable, interaction.place,
           "the operation " + inQuotes(interaction.name) + " is a " + interaction.kind + ", not a " + kind});
    }
  }

  /// The documents that follow a Receive, if nothing but Sends does.
  std::vector<Exchange*> laterReplies(Id receive) {
    std::vector<Exchange*> replies;
    for (const Transition& transition : protocol_.transitions) {
      if (transition.from == receive) {
        Interaction& next = protocol_.interactions[transition.to];
        if (next.kind != "Send") {
          return {};
        }
        llvm::append_range(replies, llvm::make_pointer_range(next.openings));
      }
    }
    return replies;
  }

  std::vector<Exchange*> repliesFor(Id id, const Operation& operation) {
    Interaction& interaction = protocol_.interactions[id];
    if (interaction.kind == "Receive" && interaction.openings.size() == 1 && !operation.mayGoUnanswered) {
      return laterReplies(id);
    }
    return mapToVector(interaction.replies, [](Exchange& each) { return &each; });
  }

  /// Those whose first message it names best; among them, the one that the interaction is named after.
  std::vector<const Operation*> operationsOpenedBy(const Exchange& opening, const std::string& interaction) const {
    std::vector<const Operation*> found;
    int best = 1;
    for (const Operation& operation : service_.operations) {
      const int alike = operation.first.isInbound == opening.isInbound ? likeness(opening, operation.first) : 0;
      const int rank = 2 * alike + (alike > 0 && operation.name == interaction ? 1 : 0);
      if (rank > best) {
        found.clear();
        best = rank;
      }
      if (rank == best) {
        found.push_back(&operation);
      }
    }
    return found;
  }

  void matchOpening(Id id, Exchange& opening) {
    Interaction& interaction = protocol_.interactions[id];
    std::vector<const Operation*> operations = operationsOpenedBy(opening, interaction.name);
    if (operations.empty()) {
      errors_.push_back({Severity::Error, unstable, opening.place, whyNoOperation(opening)});
      return;
    }
    const auto misfitOf = [&](const Operation* each) { return misfit(interaction, repliesFor(id, *each), *each); };
    const std::optional<Diagnostic> firstMisfit = misfitOf(operations.front());
    std::erase_if(operations, [&](const Operation* each) { return misfitOf(each).has_value(); });
    if (operations.empty() && firstMisfit) {
      errors_.push_back(*firstMisfit);
      return;
    }
    const Operation& operation = *operations.front();
    for (const Operation* other : operations) {
      if (other->first.type != operation.first.type) {
        errors_.push_back({Severity::Error, code::duplicateName, opening.place,
                           inQuotes(opening.id) + " could be " + inQuotes(operation.first.type->name) + " or " +
                               inQuotes(other->first.type->name) + "; give it the name of its message as its id"});
        return;
      }
    }
    opening.document = &operation.first;
    opening.operation = &operation;
    for (Exchange* reply : repliesFor(id, operation)) {
      reply->document = replyNamed(*reply, operation);
      reply->operation = &operation;
      answered_.insert(interaction.kind == "Receive" ? id : none);
    }
    interaction.mayGoUnanswered = operation.mayGoUnanswered && !interaction.replies.empty();
  }

  std::string whyNoOperation(const Exchange& opening) const {
    if (service_.operations.empty()) {
      return "no WSDL file with operations is given, so nothing defines " + inQuotes(opening.id);
    }
    std::vector<std::string> known;
    for (const Operation& operation : service_.operations) {
      known.push_back(operation.first.type->name);
      const auto isNamed = [&](const Document& each) { return likeness(opening, each) > 1; };
      if (isNamed(operation.first) || llvm::any_of(operation.replies, isNamed)) {
        return std::string("no operation starts by ") + (opening.isInbound ? "receiving " : "sending ") +
               inQuotes(opening.id) + "; see " + inQuotes(operation.name) + " (" + operation.place.str() + ")";
      }
    }
    return unknownNameMessage("message", opening.id, known);
  }

  void reportGaps() {
    for (const Interaction* each : silent_) {
      warnings_.add(code::invalidDocument, each->place,
                    inQuotes(each->name) +
                        " has no documents, and no WSDL operation has its name, so it exchanges nothing");
    }
    std::set<const Operation*> used;
    for (const Interaction& interaction : protocol_.interactions) {
      for (const Exchange& each : interaction.openings) {
        used.insert(each.operation);
      }
    }
    for (const Operation& operation : service_.operations) {
      if (!used.contains(&operation)) {
        warnings_.add(unusedOperation, operation.place, "the conversation never uses " + inQuotes(operation.name));
      }
    }
  }

  const Service& service_;
  Protocol& protocol_;
  Warnings& warnings_;
  std::vector<Diagnostic> errors_;
  std::vector<const Interaction*> silent_;
  /// The Receives whose replies are interactions of their own.
  std::set<Id> answered_;
};

} // namespace

void matchDocuments(const Service& service, Protocol& protocol, Warnings& warnings) {
  DocumentMatcher(service, protocol, warnings).run();
}

} // namespace lowerc::conversation
