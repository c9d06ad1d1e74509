#pragma once

#include "frontends/bpel/read/options.h"
#include "frontends/bpel/read/project/project.h"
#include "frontends/bpel/read/syntax.h"

#include <map>
#include <set>

namespace lowerc::bpel {

/// Which partner links of the given processes lead to which others.
class Wiring {
public:
  /// Follows the options, then the wires of composites, then each `deploy.xml` beside a process, then the partner link
  /// types. Throws an `ir::Error` where those leave a choice. There is a file for each process.
  Wiring(const std::vector<const Process*>& processes, const std::vector<ProcessFile>& files, const Options& options);

  const Process& ownerOf(const PartnerLink& link) const { return *owners_.at(&link); }
  /// The link that a composite wires this one to, or null. The two functions below leave out such wires.
  const PartnerLink* wireFrom(const PartnerLink& link) const { return ir::lookupOr(wires_, &link, nullptr); }
  std::vector<const PartnerLink*> wiresTo(const PartnerLink& link) const;
  /// Whether a partner that is not given can send to it too.
  bool isExposed(const PartnerLink& link) const { return exposed_.contains(&link) || wiresTo(link).empty(); }

  /// The link that takes what is invoked on this one, or null if that is a partner which is not given.
  const PartnerLink* targetOf(const PartnerLink& link) const { return ir::lookupOr(targets_, &link, nullptr); }
  /// Whether its messages come from a given process.
  bool isProvided(const PartnerLink& link) const { return provided_.contains(&link); }
  /// `PROCESS.LINK`.
  std::string nameOf(const PartnerLink& link) const { return owners_.at(&link)->name.local + "." + link.name; }
  /// A sentence for each connection.
  std::vector<std::string> notes() const;

private:
  void connect(const PartnerLink& from, const PartnerLink& to);
  void connectToOnly(const PartnerLink& link, const std::vector<const PartnerLink*>& candidates);
  const PartnerLink& named(const std::string& option, const std::string& name) const;
  void followOption(const std::string& connection);
  void followWires(const std::vector<const Process*>& processes, const std::vector<ProcessFile>& files);
  /// Without a source, the wire comes from outside.
  void followWire(const std::vector<const PartnerLink*>& sources, const PartnerLink& target);
  void followDeployment(const std::vector<const Process*>& processes);
  void followType(const PartnerLink& link);

  std::vector<const PartnerLink*> links_;
  std::map<const PartnerLink*, const Process*> owners_;
  /// Null where a deployment says that the partner is none of the given processes.
  std::map<const PartnerLink*, const PartnerLink*> targets_;
  std::set<const PartnerLink*> provided_;
  std::map<const PartnerLink*, const PartnerLink*> wires_;
  std::set<const PartnerLink*> exposed_;
  /// The targets of the wires that are not followed.
  std::set<const PartnerLink*> openedWires_;
  /// For the links of a component.
  std::map<const PartnerLink*, const Composite*> composites_;
  /// Those that the command line names, or that a wire joins, take part in nothing else.
  std::set<const PartnerLink*> reserved_;
};

} // namespace lowerc::bpel
