// The signals between one of Oracle's master processes and the details that it starts. A signal is kept until it is
// waited for. One from a process that is not given may come at any time.
#pragma once

#include "frontends/bpel/lower/control/threads.h"

namespace lowerc::bpel {

class Signals {
public:
  Signals(Instance& instance, Threads& threads) : instance_(instance), threads_(threads) {}

  void send(const Site& site, const Activity& activity, const Point& to);
  void receive(const Site& site, const Activity& activity, const Point& to);
  /// Makes the transaction count the detail that the invoke starts, if it starts one.
  void noteInvoke(const Exchange& exchange, Transaction& transaction);
  /// Adds the steps by which signals arrive. `all` are in the order of the instances, which have been lowered.
  void connect(const std::vector<Signals*>& all);

private:
  struct Wait {
    const Activity* activity;
    ir::Expr isWaiting;
    ir::Expr hasArrived;
    ir::Origin origin;
  };
  struct Details {
    ir::Expr started;
    std::set<std::string> labels;
  };

  ir::Expr hasSent(bool toMaster, const std::string& label) const;
  ir::Expr haveDetailsSent(const std::vector<Signals*>& all, const std::string& label) const;

  Instance& instance_;
  Threads& threads_;
  /// By whether they go to the master, and by label.
  std::map<std::pair<bool, std::string>, ir::Expr> sent_;
  std::vector<Wait> waits_;
  std::map<const PartnerLink*, Details> details_;
};

} // namespace lowerc::bpel
