#include "tools/lowerc/checking/certificates.h"

#include "tools/lowerc/checking/coverage.h"
#include "tools/lowerc/checking/judge.h"

#include <llvm/Support/FormatVariadic.h>

namespace lowerc::driver {

using namespace ir;
namespace json = llvm::json;

namespace {

constexpr int certificateVersion = 1;

json::Object proofsIn(const std::string& path) {
  const Source source = decodeSource(path, readBytes(path));
  llvm::Expected<json::Value> parsed = json::parse(source->text());
  if (!parsed) {
    throw Error(code::badCertificate, wholeFile(path), "this is not JSON: " + llvm::toString(parsed.takeError()));
  }
  json::Object* root = parsed->getAsObject();
  if (root == nullptr || !root->getInteger("certificate") || root->getObject("proofs") == nullptr) {
    throw Error(code::badCertificate, wholeFile(path), "this is no certificate; 'check --certificate' writes one");
  }
  if (*root->getInteger("certificate") != certificateVersion) {
    throw Error(code::formatVersion, wholeFile(path),
                "this lowerc reads certificates of version " + std::to_string(certificateVersion));
  }
  return std::move(*root->getObject("proofs"));
}

} // namespace

std::string formatCertificate(const std::vector<Result>& results, Warnings& warnings) {
  json::Object proofs;
  for (const Result& result : results) {
    if (result.proof) {
      proofs[result.property] = json::Object(*result.proof);
    } else if (result.verdict == backends::Verdict::Holds) {
      warnings.add(code::omittedProperty, {},
                   "the certificate has no proof of " + inQuotes(result.property) +
                       ": only the cover engine writes them, for what forbids something");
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
      results.push_back(refusedResult(name, error.diagnostic()));
    }
    results.back().engine = "certify";
  }
  return results;
}

} // namespace lowerc::driver
