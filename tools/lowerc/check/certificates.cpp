#include "tools/lowerc/check/certificates.h"

#include "backends/engines/cover/engine.h"
#include "passes/common/select.h"
#include "tools/lowerc/check/judge.h"
#include "tools/lowerc/input/json_file.h"

#include <llvm/Support/FormatVariadic.h>

namespace lowerc::driver {

using namespace ir;
namespace json = llvm::json;

namespace {

constexpr int certificateVersion = 1;

json::Object proofsIn(const std::string& path) {
  const json::Object root = readJsonFile(path, {"certificate", certificateVersion, "proofs", code::badCertificate,
                                                "certificate; 'check --certificate' writes one"});
  return root.getObject("proofs") != nullptr ? *root.getObject("proofs") : json::Object();
}

} // namespace

std::string formatCertificate(Report& report) {
  json::Object proofs;
  for (const Result& result : report.results) {
    if (result.proof) {
      proofs[result.property] = json::Object(*result.proof);
    } else if (result.verdict == Verdict::Holds) {
      report.diagnostics.push_back({Severity::Warning,
                                    code::omittedProperty,
                                    {},
                                    "the certificate has no proof of " + inQuotes(result.property) +
                                        ": only the cover engine writes them, for what forbids something"});
    }
  }
  const json::Value whole = json::Object{{"certificate", certificateVersion}, {"proofs", std::move(proofs)}};
  return llvm::formatv("{0:1}\n", whole);
}

std::vector<Result> certify(const Model& model, const Options& options, const Pipeline& pipeline) {
  const json::Object proofs = proofsIn(options.certificate);
  std::vector<Result> results;
  for (Id query = 0; query < countOf(model.queries); ++query) {
    const std::string& name = model.queries[query].name;
    const backends::Stop stop = backends::stopOf([&] {
      const json::Object* proof = proofs.getObject(name);
      if (proof == nullptr) {
        throw Error(code::badCertificate, {}, "the certificate has no proof of it");
      }
      const Model lowered =
          pipeline.run(passes::selectQueries(model, {query}), {backends::coverEngine().accepts}).model;
      backends::checkProof(lowered, *proof, options.resources);
    });
    // A proof also shows that no bound is reached, and it may have met any approximation.
    const Grounds proved{claimOf(problemOf(model, model.queries[query])), backends::Resolution::Proved,
                         Grounds::Added::Anything};
    results.push_back(stop.empty() ? Result{name, conclude(proved)} : stoppedResult(name, stop));
    results.back().engine = "certify";
    results.back().place = model.queries[query].origin.place;
  }
  return results;
}

} // namespace lowerc::driver
