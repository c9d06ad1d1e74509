#pragma once

#include "backends/engines/smt/invariants.h"
#include "backends/engines/smt/progress.h"

namespace lowerc::backends::smt {

/// The paths through a control graph, all in one formula.
class Paths {
public:
  struct Plan {
    /// How often the head of a loop is passed, each time that the loop is entered.
    int rounds = 0;
    /// For a proof, any further rounds are summed up by invariants. Otherwise they are left out.
    bool isProof = false;
    /// Whether the approximate rules are left out.
    bool isExact = false;
  };

  /// Throws `Undecided` if the formula would be too large. The targets' monitors that list violations need no edges in
  /// the machine's model, since `monitors` has them.
  Paths(Machine& machine, const ControlGraph& graph, Enabling& enabling, const std::vector<ir::Monitor>& monitors,
        std::vector<Target> targets, Plan plan, LoopInvariants::Solve solve);

  /// An unknown which says that a path leads into the target at that position.
  const z3::expr& reaches(std::size_t target) const { return reaches_[target]; }
  /// That no path passes a loop that is summed up.
  z3::expr avoidsInvariants() { return !z3::mk_or(summaries_); }
  /// The rules of such a path in the last solution, and the condition under which it is taken.
  std::pair<std::vector<ir::Id>, z3::expr> pathTo(std::size_t target) const;
  /// That such a path has fewer steps than this.
  z3::expr reachesWithin(std::size_t target, std::size_t steps);

private:
  /// A step, and the steps that may come just before it.
  struct Link {
    ir::Id rule;
    z3::expr isTaken;
    std::vector<ir::Id> before;
  };
  /// The end of some paths. Of its links, the first that is taken counts.
  struct Point {
    SymbolicState state;
    z3::expr isReached;
    std::vector<ir::Id> links;
    /// For each rule with parameters, the most times that one of the paths has fired it.
    std::map<ir::Id, int> firings;
  };
  struct Hit {
    z3::expr holds;
    std::vector<ir::Id> links;
  };

  void follow(const std::vector<ControlGraph::Component>& components);
  void unroll(const ControlGraph::Component& loop);
  void unrollFlat(const ControlGraph::Component& loop);
  void summarise(const ControlGraph::Component& loop, const std::map<ir::Id, Point>& entries,
                 const std::set<ir::Id>& cuts, const std::function<void()>& followRest);
  Point anyRound(const Point& entry, ir::Id node, std::set<ir::Cell>& changed);
  std::optional<Point> arrivalAt(ir::Id node);
  Point merged(std::vector<Point> points);
  void goOn(ir::Id node);
  z3::expr lengthAfter(const std::vector<ir::Id>& links);
  z3::expr chosen(const z3::expr& when, const z3::expr& value, const z3::expr& otherwise);
  void visit(ir::Id node, const Point& point);
  z3::expr isIn(const Target& target, ir::Id node, const Point& point);
  void take(const ControlGraph::Edge& edge, const Point& from);
  void addHit(std::size_t target, const Point& point, const z3::expr& condition);

  Machine& machine_;
  Solver& solver_;
  const ir::Model& model_;
  const ControlGraph& graph_;
  Enabling& enabling_;
  const std::vector<ir::Monitor>& monitors_;
  std::vector<Target> targets_;
  Plan plan_;
  std::unique_ptr<LoopInvariants> invariants_;
  /// How many loops that are being summed up lie around the node that is being visited.
  int depth_ = 0;
  std::vector<Link> links_;
  /// For each link, how many steps lead to its end. They are made when they are first needed.
  std::vector<z3::expr> lengths_;
  /// By node, the points that have not been followed yet.
  std::map<ir::Id, std::vector<Point>> arrivals_;
  /// By a rule and the number of its firing, the arguments.
  std::map<std::pair<ir::Id, int>, std::vector<z3::expr>> arguments_;
  std::vector<std::vector<Hit>> hits_;
  std::vector<z3::expr> reaches_;
  z3::expr_vector summaries_;
};

} // namespace lowerc::backends::smt
