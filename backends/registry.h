#pragma once

#include "backends/common/emitter.h"

namespace lowerc::backends {

/// Those that `--engine` and `--emit` can name. A program may add its own.
std::vector<Engine>& engines();
std::vector<Emitter>& emitters();

/// The name must be among them.
Engine engineNamed(const std::string& name);
Emitter emitterNamed(const std::string& name);

// The engines that offer nothing else. The others have a header of their own.

/// Its unit of work is a node of a decision diagram.
Engine symbolicEngine();

/// Its unit of work, for each query, is about what a tuple takes to pass a node.
Engine flaversEngine();

Engine bpaEngine();

/// Looks for deadlocks, violations, broken invariants and goals among the runs that boundary values give, without the
/// approximate rules. Its unit of work is a field that is copied. With a limit on work, it only tries to meet every
/// run.
Engine concreteEngine();

// The emitters.

/// Input for MCMAS 1.3.0, with a formula for each query that ISPL can state and a warning for each that it cannot. The
/// approximations and bounds of the model are noted, unless they are seen to be out of reach.
std::string emitIspl(const Translation& task);

/// Input for SPIN 6, with never claims for each query that Promela can state, and a warning and a comment for each
/// other. Throws an `ir::Error` that names the feature if the model is not finite, or beyond SPIN's limits.
std::string emitPromela(const Translation& task);

/// The model as BPEL state transition systems: one for each object with locations. docs/ispl.md explains the columns.
std::string emitBsts(const ir::Model& model);

/// The model's equations in Basic Process Algebra. Throws an `ir::Error` for a model that the bpa engine cannot take.
std::string emitBpa(const Translation& task);

/// A model for Alloy 6 whose instances are the runs of at most `length` steps, with a command for each property.
std::string emitAlloy(const ir::Model& model, int length, ir::Warnings& warnings);

/// The Constraint Diagram as a PlantUML class diagram, with each guard as an OCL invariant in a note.
std::string emitOcl(const ir::Model& model, ir::Warnings& warnings);

/// A graph for each monitor that the user has asked about, or else the whole one.
std::string emitTraceFlowGraphs(const Translation& task);
/// The same for Graphviz. A model whose objects come and go gets its start, its patterns and its violations instead.
std::string emitDot(const Translation& task);

} // namespace lowerc::backends
