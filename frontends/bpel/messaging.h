#pragma once

#include "frontends/bpel/control.h"
#include "frontends/bpel/partners.h"

namespace lowerc::bpel {

/// The process's side of receiving, replying and invoking. Each function returns what is initialised afterwards.
class Messaging {
public:
  Messaging(Round& round, Control& control, Partners& partners)
      : round_(round), control_(control), partners_(partners) {}

  /// Opens the channels of all `exchanges` in one step, along with `transaction`. Returns the site that waits.
  Site listen(const Site& site, const std::vector<Exchange>& exchanges, Transaction transaction);
  Initialised take(const Site& waiting, const Exchange& exchange, Transaction transaction, const Point& to);
  /// Stops waiting, unless a message has come.
  void giveUp(const Site& waiting, const std::vector<Exchange>& exchanges, Transaction transaction, const Point& to);

  Initialised reply(const Site& site, const Activity& activity, const Initialised& before, const Point& to);
  Initialised invoke(const Site& site, const Exchange& exchange, const Initialised& before, const Point& to);

private:
  /// Copies the variable, which must be whole, to a partner's record.
  void send(Transaction& transaction, const Variable* variable, Store& record, const ir::Place& place);
  ir::Id addWaiting(const Site& site);

  Round& round_;
  Control& control_;
  Partners& partners_;
};

} // namespace lowerc::bpel
