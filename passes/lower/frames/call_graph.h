#pragma once

#include "ir/core/model.h"

#include <map>
#include <set>

namespace lowerc::passes {

struct CallSite {
  ir::Id rule;
  const ir::Effect* call;
  /// Where the caller waits.
  ir::Id waiting;

  ir::Id caller() const { return call->object.sort().id; }
  ir::Id callee() const { return call->owner; }
  /// Where the caller goes on after the exit, or `none`.
  ir::Id resumption(const std::string& exit) const;
};

/// Which classes of frames call which. It points into the model.
class CallGraph {
public:
  /// Throws an `unsupported` error unless each class of frames belongs to one static object's stack, and frames are
  /// named only by the rules that they take part in.
  explicit CallGraph(const ir::Model& model);

  const std::vector<CallSite>& sites() const { return sites_; }
  const std::set<ir::Id>& classes() const { return classes_; }
  bool isFrame(const ir::Sort& sort) const { return sort.is(ir::Sort::Kind::Ref) && classes_.contains(sort.id); }
  /// Whether the callee can come to call the caller's class.
  bool isRecursive(const CallSite& site) const { return reaches_.at(site.callee()).contains(site.caller()); }
  bool isRecursive(ir::Id owner) const { return reaches_.at(owner).contains(owner); }
  /// The first of the classes that are mutually recursive with it.
  ir::Id cycleOf(ir::Id owner) const;
  /// The exits by which its frames return.
  std::set<std::string> exitsOf(ir::Id owner) const;
  /// A place that looks at a frame of the class while that frame waits in a recursive call; nothing if there is none.
  std::optional<ir::Place> lookIntoStack(ir::Id owner) const;

private:
  void addSites(ir::Id id);
  void checkUses() const;
  void checkStacks() const;

  const ir::Model& model_;
  std::vector<CallSite> sites_;
  std::set<ir::Id> classes_;
  std::map<ir::Id, std::set<ir::Id>> reaches_;
};

/// Null if the rule does not return.
const ir::Effect* returnOf(const ir::Rule& rule);

/// The fields of the class that a frame at each location may still read before it writes them.
std::vector<std::set<ir::Id>> liveFields(const ir::Model& model, ir::Id owner);

/// Makes `rule` give every field of the frame its starting value.
void clearFrame(const ir::Model& model, ir::Rule& rule, const ir::Expr& frame);
/// Makes a rule in which a frame calls its own class start that frame afresh instead.
void replaceCallByJump(const ir::Model& model, ir::Rule& rule, const ir::Effect& call);

} // namespace lowerc::passes
