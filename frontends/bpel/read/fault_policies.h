// Oracle's `fault-policies.xml` and `fault-bindings.xml`.
#pragma once

#include "frontends/bpel/read/project/project.h"
#include "frontends/bpel/read/syntax.h"

namespace lowerc::bpel {

class FaultPolicies {
public:
  struct Condition {
    /// Null if the condition always matches.
    const xml::Node* test = nullptr;
    std::vector<Recovery> recoveries;
  };

  FaultPolicies(const ProcessFile& file, xml::Library& library);

  /// The conditions for a fault of a call on the link, in the order in which the engine tries them.
  std::vector<Condition> conditionsFor(const PartnerLink& link, const xml::QName& fault) const;
  bool hasAny() const { return policies_ != nullptr; }
  /// Set if a file of policies or bindings is not there.
  const std::optional<xml::Unknown>& whyUnknown() const { return whyUnknown_; }

private:
  std::unique_ptr<xml::Node> read(const std::string& property, const std::string& name, xml::Library& library);
  /// The `reference`, `component` and `composite` bindings that apply to the link.
  std::vector<const xml::Node*> bindingsOf(const PartnerLink& link) const;
  const xml::Node& policyOf(const xml::Node& binding) const;

  const ProcessFile& file_;
  std::optional<xml::Unknown> whyUnknown_;
  std::unique_ptr<xml::Node> bindings_;
  std::unique_ptr<xml::Node> policies_;
};

} // namespace lowerc::bpel
