#pragma once

#include "backends/engines/flavers/searches.h"

namespace lowerc::backends::flavers {

/// A flat model with its assumptions and, unless `monitor` is `none`, one property.
struct WatchedNet {
  WatchedNet(const FlatModel& bare, ir::Id monitor)
      : flat(bare), property(attach(flat, monitor)), net(flat, ir::countOf(bare.variables())),
        setting{net.compile(flat.initially), net.compile(flat.excluded)} {}

  FlatModel flat;
  FlatMonitor property;
  Net net;
  Setting setting;

private:
  static FlatMonitor attach(FlatModel& flat, ir::Id monitor) {
    attachAssumptions(flat);
    return monitor == ir::none ? FlatMonitor() : attachMonitor(flat, flat.model().monitors[monitor]);
  }
};

} // namespace lowerc::backends::flavers
