// The rewrites that turn the XML of a process, in any dialect, into the elements of WS-BPEL 2.0.
#pragma once

#include "frontends/bpel/read/project/project.h"
#include "frontends/bpel/read/syntax.h"

namespace lowerc::bpel {

/// Adds the standalone subprocesses that the process calls to its tree, with their imports. It comes before the process
/// is normalised.
void addStandaloneSubprocesses(xml::Node& process, const ProcessFile& file);
/// Puts each new element at the place of what it stands for. Throws if the document is no process.
Dialect normalise(xml::Node& document, ir::Warnings& warnings);

// `normalise` runs the first of these before its own rewrites, and the others after them.

/// Rewrites those elements of Oracle and IBM that are standard ones in another form: `flowN`, the from-specs and
/// to-specs in vendors' elements, the calls of REST services, and the invokes that call no partner.
void rewriteVendorElements(xml::Node& process);
/// Turns each call into a scope. A call of a subprocess that is missing, or that is running twice already, stays a
/// vendor's activity.
void inlineSubprocesses(xml::Node& process);
/// Turns publishing and receiving Oracle's `eventName` into a one-way operation on a partner link of its own.
void declareBusinessEvents(xml::Node& process);

} // namespace lowerc::bpel
