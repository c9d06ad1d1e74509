// A model with one stack, as a control graph whose moves act on the static objects and the topmost frame.
#pragma once

#include "ir/core/model.h"

#include <map>
#include <set>
#include <unordered_map>

namespace lowerc::backends::bpa {

struct Move {
  ir::Id rule;
  /// Its rule in the skeleton.
  ir::Id shape;
  /// The point after it; for a call, the callee's first.
  ir::Id to = ir::none;
  /// For a call, the point after each exit, by the exit's number; empty for any other move.
  std::map<ir::Id, ir::Id> resumptions;
  bool calls = false;
  /// For a return.
  ir::Id exit = ir::none;
  /// The rule's parameter that is the frame.
  ir::Id frame = ir::none;
};

/// A location of the object that owns the stack, or of a frame.
struct Point {
  ir::Id owner = ir::none;
  ir::Id location = 0;
  std::vector<ir::Id> moves;
  /// The value of `where` here: 0, unless the model asks about this location.
  int code = 0;
  /// Its place in an order in which every move leads forward, except those to the head of a loop.
  ir::Id rank = 0;
  bool headsLoop = false;
};

class Pushdown {
public:
  /// Throws an `unsupported` error for a model that has several stacks, or looks below the top of one.
  explicit Pushdown(const ir::Model& model);

  const ir::Model& model() const { return model_; }
  /// A model without calls. It has the static objects, the monitors and the queries, one object for the topmost frame,
  /// and one rule for all that do the same, wherever they do it.
  const ir::Model& skeleton() const { return skeleton_; }
  const std::vector<Point>& points() const { return points_; }
  const std::vector<Move>& moves() const { return moves_; }
  /// The points that can come next in the same frame.
  std::vector<ir::Id> successorsOf(ir::Id point) const;
  ir::Id start() const { return start_; }
  bool isInFrame(ir::Id point) const { return frames_.contains(points_[point].owner); }
  const std::vector<std::string>& exits() const { return exits_; }
  /// A rule of the model that has this shape.
  ir::Id ruleOf(ir::Id shape) const { return examples_[shape]; }
  /// Whether a frame can return by an exit that some caller does not take.
  bool hasLostExits() const { return hasLostExits_; }

  /// The object of the skeleton whose fields stand for the frame's, and its fields.
  ir::Id top() const { return top_; }
  struct Slot {
    /// A field of the topmost frame, and the value for it that a call passes on.
    ir::Id own;
    ir::Id passed;
  };
  const std::vector<Slot>& slots() const { return slots_; }
  /// The codes of the point where control is, and of the one where the stack's owner waits.
  ir::Id where() const { return where_; }
  ir::Id bottom() const { return bottom_; }
  /// That the run has ended, in the skeleton's terms.
  const ir::Expr& final() const { return final_; }

private:
  void findStack();
  void findTestedPoints();
  void addSkeleton();
  ir::Expr read(ir::Id field) const { return skeleton_.read({top_, field}); }
  ir::Id pointOf(ir::Id owner, ir::Id location) const { return firstPoints_.at(owner) + location; }
  ir::Expr isAt(ir::Id owner, ir::Id location) const;
  ir::Expr translate(const ir::Expr& expr, const std::string& frame);
  void translate(std::vector<ir::Effect>& effects, const std::string& frame);
  void addCall(const ir::Effect& call, ir::Id waiting, ir::Rule& shape, Move& move, const std::string& frame);
  void addRule(ir::Id id);
  void file(Move move, const ir::Move* control);
  ir::Id shapeFor(ir::Rule shape, ir::Id rule);
  ir::Id exitNumber(const std::string& name);
  void orderPoints();

  const ir::Model& model_;
  ir::Model skeleton_;
  ir::Id root_ = ir::none;
  std::set<ir::Id> frames_;
  std::map<ir::Id, ir::Id> firstPoints_;
  std::set<ir::Id> waitingPoints_;
  std::vector<Point> points_;
  std::vector<Move> moves_;
  ir::Id start_ = 0;
  std::vector<std::string> exits_;
  bool hasLostExits_ = false;
  ir::Id top_ = ir::none;
  ir::Id where_ = ir::none;
  ir::Id bottom_ = ir::none;
  int codes_ = 0;
  ir::Expr final_;
  std::vector<Slot> slots_;
  std::unordered_map<ir::Id, ir::Id> slotOfField_;
  std::unordered_multimap<std::size_t, ir::Id> shapes_;
  std::vector<ir::Id> examples_;
};

} // namespace lowerc::backends::bpa
