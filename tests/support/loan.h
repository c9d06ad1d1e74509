#pragma once

#include "tests/support/program.h"

namespace lowerc::test {

/// Checks a loan approval process against examples/loan-approval/loan.props.
inline void requireLoanVerdicts(const std::vector<std::string>& arguments) {
  const Checked checked(arguments);
  CHECK(checked.status() == 1);
  CHECK(checked.failures() == "big_loans_refused customer_knows_low_risk");
  for (const char* property : {"paper_epistemic", "customer_knows_approver", "can_get_answer"}) {
    CHECK(checked.verdict(property) == "holds");
  }
  CHECK(contains(checked.events("big_loans_refused"), "answer(approve) response(approve)"));
  const std::string codes = checked.codes();
  CHECK(codes.find("vacuous") == codes.rfind("vacuous"));
  CHECK(contains(checked.text(), "'paper_epistemic' holds vacuously"));
}

} // namespace lowerc::test
