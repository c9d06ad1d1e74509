#include "frontends/conversation/lower/graph.h"

#include "ir/core/model.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::conversation {

using namespace ir;

namespace {

class GraphBuilder {
public:
  GraphBuilder(const Protocol& protocol, Graph& graph)
      : protocol_(protocol), graph_(graph), waiting_(protocol.interactions.size(), none), ends_(waiting_.size()) {}

  void run() {
    const auto& interactions = protocol_.interactions;
    const auto first = llvm::find_if(interactions, std::mem_fn(&Interaction::isInitial));
    const bool startsAfterIt =
        first->openings.empty() && llvm::count_if(interactions, std::mem_fn(&Interaction::isInitial)) == 1;
    if (startsAfterIt) {
      addStages(static_cast<Id>(first - interactions.begin()));
    } else {
      graph_.stages.push_back({"before the start"});
    }
    for (Id id = 0; id < countOf(interactions); ++id) {
      if (ends_[id].empty()) {
        addStages(id);
      }
      if (interactions[id].isInitial && !startsAfterIt) {
        enter(0, id, none);
      }
    }
    for (Id id = 0; id < countOf(protocol_.transitions); ++id) {
      const Transition& transition = protocol_.transitions[id];
      const std::vector<Id>& ends = ends_[transition.from];
      for (const Id from : transition.condition == none ? ends : std::vector{ends[transition.condition]}) {
        enter(from, transition.to, id);
      }
    }
    for (Id id = 0; id < countOf(interactions); ++id) {
      addReplies(id);
    }
  }

private:
  void addStages(Id id) {
    const Interaction& interaction = protocol_.interactions[id];
    if (!interaction.replies.empty()) {
      waiting_[id] = append(graph_.stages, {"within " + interaction.name, id});
    }
    const std::vector<Exchange>& closings = interaction.closings();
    const std::size_t count = std::max<std::size_t>(1, closings.size() + (interaction.mayGoUnanswered ? 1 : 0));
    const bool returnsToStart = protocol_.isFree && !interaction.isInitial && !interaction.isFinal;
    for (std::size_t index = 0; index < count; ++index) {
      const std::string outcome =
          count == 1 ? "" : " with " + (index < closings.size() ? closings[index].id : "no reply");
      ends_[id].push_back(
          returnsToStart ? 0 : append(graph_.stages, {"after " + interaction.name + outcome, id, interaction.isFinal}));
    }
  }

  void enter(Id from, Id id, Id transition) {
    const Interaction& interaction = protocol_.interactions[id];
    if (interaction.openings.empty()) {
      graph_.edges.push_back({from, ends_[id].front(), id, transition});
    }
    for (std::size_t index = 0; index < interaction.openings.size(); ++index) {
      const Id to = waiting_[id] != none ? waiting_[id] : ends_[id][index];
      graph_.edges.push_back({from, to, id, transition, &interaction.openings[index]});
    }
  }

  void addReplies(Id id) {
    const Interaction& interaction = protocol_.interactions[id];
    for (std::size_t index = 0; waiting_[id] != none && index < ends_[id].size(); ++index) {
      const Exchange* reply = index < interaction.replies.size() ? &interaction.replies[index] : nullptr;
      graph_.edges.push_back({waiting_[id], ends_[id][index], id, none, reply, true});
    }
  }

  const Protocol& protocol_;
  Graph& graph_;
  /// For each interaction, the stage in which its reply is due, and the stage after each way to end it.
  std::vector<Id> waiting_;
  std::vector<std::vector<Id>> ends_;
};

bool isCalled(const Exchange& exchange, const std::string& name) {
  return name == exchange.document->type->name || name == exchange.id || name == exchange.document->root.local;
}

void requireKnown(const NameList& list, const std::string& kind, const std::vector<std::string>& known) {
  for (const std::string& name : list.names) {
    if (!llvm::is_contained(known, name)) {
      throw Error(code::unknownName, list.place, unknownNameMessage(kind, name, known));
    }
  }
}

} // namespace

Graph::Graph(const Protocol& protocol) {
  GraphBuilder(protocol, *this).run();
}

std::vector<bool> Graph::reachableStages() const {
  std::vector<bool> reached(stages.size());
  reached.front() = true;
  for (bool hasGrown = true; std::exchange(hasGrown, false);) {
    for (const Edge& edge : edges) {
      if (reached[edge.from] && !reached[edge.to]) {
        reached[edge.to] = true;
        hasGrown = true;
      }
    }
  }
  return reached;
}

std::vector<std::size_t> edgesGuardedBy(const Constraint& constraint, const Protocol& protocol, const Graph& graph) {
  std::vector<std::string> typeNames;
  std::vector<std::string> messageNames;
  for (const Edge& edge : graph.edges) {
    if (const Exchange* sent = edge.exchange) {
      typeNames.push_back(sent->document->type->name);
      messageNames.insert(messageNames.end(), {typeNames.back(), sent->id, sent->document->root.local});
    }
  }
  requireKnown(constraint.messages, "message", messageNames);
  requireKnown(constraint.from, "interaction", namesOf(protocol.interactions));
  requireKnown(constraint.to, "interaction", namesOf(protocol.interactions));
  const auto admits = [&](const NameList& list, Id interaction) {
    return list.names.empty() ||
           (interaction != none && llvm::is_contained(list.names, protocol.interactions[interaction].name));
  };
  std::set<std::string> met;
  std::vector<std::size_t> guarded;
  for (std::size_t index = 0; index < graph.edges.size(); ++index) {
    const Edge& edge = graph.edges[index];
    std::vector<std::string> names = constraint.messages.names;
    std::erase_if(names, [&](const std::string& name) {
      return edge.exchange == nullptr ||
             !(llvm::is_contained(typeNames, name) ? name == edge.exchange->document->type->name
                                                   : isCalled(*edge.exchange, name));
    });
    if ((constraint.messages.names.empty() ? !edge.isReply : !names.empty()) &&
        admits(constraint.to, edge.interaction) &&
        admits(constraint.from, edge.transition != none ? protocol.transitions[edge.transition].from : none) &&
        (!constraint.isAtEnd || protocol.interactions[edge.interaction].isFinal)) {
      guarded.push_back(index);
      met.insert(names.begin(), names.end());
    }
  }
  const auto* idle =
      findOrNull(constraint.messages.names, [&](const std::string& name) { return !met.contains(name); });
  if (guarded.empty() || idle != nullptr) {
    throw Error(code::invalidDocument, constraint.place,
                "no step" + (idle != nullptr ? " that sends " + inQuotes(*idle) : "") + " fits the attachment of " +
                    inQuotes(constraint.name) +
                    "; 'from' fits only transitions, and 'to' also the replies that 'message' names");
  }
  return guarded;
}

} // namespace lowerc::conversation
