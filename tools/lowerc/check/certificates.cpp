#include "tools/lowerc/check/certificates.h"

#include "tools/lowerc/check/coverage.h"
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
    } else if (result.verdict == backends::Verdict::Holds) {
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
    try {
      const json::Object* proof = proofs.getObject(name);
      if (proof == nullptr) {
        throw Error(code::badCertificate, {}, "the certificate has no proof of it");
      }
      checkProof(model, query, *proof, options, pipeline);
      results.push_back({name, backends::Verdict::Holds});
    } catch (const Error& error) {
      if (error.diagnostic().code == code::internal) {
        throw;
      }
      results.push_back(refusedResult(name, error.diagnostic()));
    }
    results.back().engine = "certify";
    results.back().place = model.queries[query].origin.place;
  }
  return results;
}

} // namespace lowerc::driver
