#include "frontends/bpel/frontend.h"

#include "frontends/bpel/activities.h"
#include "frontends/bpel/named_data.h"
#include "frontends/bpel/reader.h"

#include <algorithm>
#include <filesystem>

namespace lowerc::bpel {

using namespace ir;

namespace {

std::vector<std::string> notesOn(const Process& process) {
  std::vector<std::string> notes = {"The process is started once."};
  if (!process.partnerLinks.empty()) {
    notes.emplace_back("Partners send any valid message that the process can take, and answer every invoke with any "
                       "response or declared fault.");
  }
  return notes;
}

void trackForProperties(const Process& process, const Options& options, Pieces& pieces, xml::Schemas& schemas) {
  if (options.asksKnowledge) {
    trackWholeMessages(pieces, schemas);
  }
  for (const std::string& name : options.namedData) {
    if (std::none_of(process.links.begin(), process.links.end(), [&](const Link& link) { return link.name == name; })) {
      trackName(pieces, schemas, name);
    }
  }
}

} // namespace

Model lowerProcess(const xml::Node& document, const Options& options, Warnings& warnings) {
  xml::Library library(std::filesystem::path(document.place.file->name()).parent_path().string(), warnings);
  for (const std::string& path : options.definitionFiles) {
    library.addFile(path);
  }
  xml::Schemas schemas(library);
  xml::Wsdl wsdl(library, schemas);
  const Process process = readProcess(document, library, schemas, wsdl);
  const Activity& root = *process.root;
  for (Pieces pieces;;) {
    Model model{.name = root.name, .notes = notesOn(process)};
    Builder builder(model);
    Warnings approximations;
    Round round{process, schemas,        pieces,
                builder, approximations, {root.place, builder.addElement("process", root.name, root.place, none)}};
    round.object = builder.addSingleton(root.name, round.origin);
    round.agent = builder.addAgent(root.name, round.origin);
    pieces.beginRound(builder);
    locatedAt(root.place, [&] {
      lowerActivities(round);
      trackForProperties(process, options, pieces, schemas);
    });
    if (pieces.endRound()) {
      for (const Diagnostic& warning : approximations.all()) {
        warnings.add(warning.code, warning.place, warning.message);
      }
      return model;
    }
  }
}

} // namespace lowerc::bpel
