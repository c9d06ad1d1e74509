#include "frontends/bpel/analyse/static_rules.h"
#include "frontends/bpel/lint.h"
#include "frontends/bpel/lower/control/built_in_properties.h"
#include "frontends/bpel/lower/control/partners.h"
#include "frontends/bpel/lower/data/named_data.h"
#include "frontends/bpel/lower/data/sent_messages.h"
#include "frontends/bpel/read/reader.h"
#include "frontends/common/trees/choice_names.h"
#include "frontends/registry.h"
#include "ir/core/ranges.h"
#include "ir/semantics/interpreter.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <deque>

namespace lowerc::bpel {

using namespace ir;

namespace {

std::map<std::string, EventRole> rolesOfEvents() {
  using enum EventRole;
  return {{"invoke", Send},
          {"receive", Receive},
          {"reply", Reply},
          {"response", ReceiveReply},
          {"send", PartnerSend},
          {"answer", PartnerReply},
          {"silence", PartnerSilence},
          {"enqueue", Transport},
          {"deliver", Transport},
          {"discard", Transport},
          {"return", Transport},
          {"partner", Addressee},
          {"address", Address},
          {"line", Channel},
          {"fault", Fault},
          {"catch", Catch},
          {"unhandled", Unhandled},
          {"carries", FaultData},
          {"exit", Exit},
          {"ended", End},
          {"unanswered", Unanswered},
          {"race", Race},
          {"timer", SetTimer},
          {"due", Timeout},
          {"started", Start},
          {"completed", Complete},
          {"skipped", Skip},
          {"links", SetLinks},
          {"terminate", Interrupt}};
}

class Composition {
public:
  Composition(const std::vector<std::string>& paths, const Options& options, Warnings& warnings)
      : options_(options), files_(processFilesAt(paths, options.searchFolders, warnings)),
        pieces_(options.bounds.repeats) {
    Findings findings(warnings);
    for (const ProcessFile& file : files_) {
      processes_.push_back(&documents_.emplace_back(file, options, findings).process());
      checkStaticRules(documents_.back(), findings);
    }
    if (!findings.fatal().empty()) {
      throw Error(findings.fatal());
    }
    requireDistinctProcesses();
  }

  Model lower(Warnings& warnings) {
    const Wiring wiring(processes_, files_, options_);
    routes_ = routeInstances(processes_, wiring, options_.bounds.instances, warnings);
    while (true) {
      Model model{.name = name(), .notes = notes(wiring), .eventRoles = rolesOfEvents()};
      Builder builder(model);
      Warnings approximations;
      Round round{options_, pieces_, builder, approximations, routes_.size() > 1};
      pieces_.beginRound(builder);
      locatedAt(processes_.front()->root->place, [&] { lowerRound(round); });
      if (pieces_.endRound()) {
        for (const Diagnostic& warning : approximations.all()) {
          warnings.add(warning.code, warning.place, warning.message);
        }
        xml::declarePresenceAndLengths(model);
        return model;
      }
    }
  }

  /// A correlation set puts values of the state into a message, so the run is replayed.
  std::vector<std::string> messagesOf(const Model& model, const std::vector<ir::Step>& steps, Warnings& warnings) {
    const Interpreter interpreter(model);
    std::optional<State> state = interpreter.start({});
    std::vector<std::string> messages;
    for (const ir::Step& step : steps) {
      if (!state || step.rule == none || !interpreter.advance(*state, step)) {
        break;
      }
      messages.push_back(writeSentMessage(pieces_, schemas_, model, model.rules[step.rule], *state, warnings));
    }
    return messages;
  }

private:
  void requireDistinctProcesses() const {
    std::map<std::string, const ProcessFile*> names;
    for (const auto& [process, file] : llvm::zip(processes_, files_)) {
      if (process->isSubprocess) {
        throw Error(code::unsupported, process->root->place, "this is a subprocess; check a process that calls it");
      }
      const auto [first, isNew] = names.try_emplace(process->name.local, &file);
      // One process may implement several components.
      if (!isNew && (file.composite != first->second->composite || file.component == first->second->component)) {
        throw Error(code::duplicateName, process->root->place,
                    "another of the given processes is named " + inQuotes(process->name.local) +
                        "; for several instances of one, use --bound instances=N");
      }
    }
  }

  std::string name() const {
    return join(mapToVector(processes_, [](const Process* process) { return process->root->name; }), " and ");
  }

  std::vector<std::string> notes(const Wiring& wiring) const {
    const int instances = options_.bounds.instances;
    std::vector<std::string> notes = wiring.notes();
    const bool hasCallees = llvm::any_of(routes_, [](const Routes& each) { return each.callersLink != nullptr; });
    notes.insert(notes.begin(), std::string(processes_.size() > 1 ? "Each" : "The") + " process is started " +
                                    (instances == 1 ? "once" : "up to " + std::to_string(instances) + " times") +
                                    (hasCallees ? " from outside, and once for each call over a wire." : "."));
    const auto hasPartners = [](const Process* process) { return !process->partnerLinks.empty(); };
    if (llvm::any_of(processes_, hasPartners)) {
      const std::string partners = processes_.size() > 1 ? "Partners that are not given" : "Partners";
      notes.push_back(partners + " send any valid message that the process can take, and answer every invoke with any "
                                 "response or declared fault.");
      if (options_.hasUnreliablePartners) {
        notes.emplace_back("Any invoke of such a partner may also raise an undeclared fault, and any callback may "
                           "never come.");
      }
    }
    for (const Process* process : processes_) {
      std::vector<std::string> own = process->notes;
      own.push_back("The rules are those of " + process->engine.title + " (--dialect=" + process->engine.name + ").");
      for (const std::string& note : own) {
        addOnce(notes, note);
      }
    }
    return notes;
  }

  /// All instances get their names before any partner does.
  std::vector<Instance> addInstances(Round& round) {
    std::vector<Instance> instances;
    for (const Routes& routes : routes_) {
      Document& document = documents_[routes.process];
      const Activity& root = *document.process().root;
      const Origin origin = round.outline.of(root, none);
      const Id object = round.builder.addSingleton(root.name, origin);
      const std::string name = round.model().objects[object].name;
      instances.push_back({round, document.process(), routes, document.schemas(), origin, object,
                           round.builder.addAgentFor(object, origin),
                           processes_.size() > 1 || !instances.empty() ? name + "." : ""});
      instances.back().variables.schemas = &document.schemas();
      instances.back().variables.engine = &document.process().engine;
    }
    return instances;
  }

  void lowerRound(Round& round) {
    std::deque<Lowering> instances;
    std::vector<const Partners*> partners;
    std::vector<Signals*> signals;
    std::vector<Instance> added = addInstances(round);
    addViews(round.pieces, added.front().object, added.front().schemas, options_.namedData);
    for (Instance& instance : added) {
      Lowering& lowering = instances.emplace_back(std::move(instance));
      lowerProcess(lowering);
      addOpenPartners(lowering.partners);
      partners.push_back(&lowering.partners);
      signals.push_back(&lowering.signals);
    }
    addQueues(round, partners);
    for (Lowering& lowering : instances) {
      lowering.signals.connect(signals);
      lowering.threads.observe();
      lowering.partners.observe();
    }
    addBuiltInProperties(round, instances);
    trackForProperties(round.pieces, instances);
  }

  void trackForProperties(Pieces& pieces, const std::deque<Lowering>& instances) {
    schemas_.clear();
    std::set<std::string> links;
    for (const Lowering& lowering : instances) {
      const Instance& instance = lowering.instance;
      schemas_[instance.object] = &instance.schemas;
      for (const PartnerLink& link : instance.process.partnerLinks) {
        schemas_[lowering.partners[&link].object] = &instance.schemas;
      }
      for (const Link& link : instance.process.links) {
        links.insert(instance.prefix + link.name);
      }
    }
    if (options_.asksKnowledge) {
      trackWholeMessages(pieces, schemas_);
    }
    for (const std::string& name : options_.namedData) {
      if (!links.contains(name) && !isView(pieces, name)) {
        trackName(pieces, schemas_, name);
      }
    }
  }

  Options options_;
  std::vector<ProcessFile> files_;
  std::deque<Document> documents_;
  std::vector<const Process*> processes_;
  std::vector<Routes> routes_;
  Pieces pieces_;
  SchemasOfObjects schemas_;
};

Options optionsOf(const frontends::Request& request) {
  const Bounds usual;
  return {.definitionFiles = request.definitions,
          .searchFolders = request.values("-I"),
          .connections = request.values("--connect"),
          .externalLinks = request.values("--external"),
          .dialect = request.value("--dialect"),
          .assumedPresent = request.values("--assume-present"),
          .bounds = {.instances = request.bound("instances", usual.instances),
                     .queue = request.bound("queue", usual.queue),
                     .handlers = request.bound("handlers", usual.handlers),
                     .branches = request.bound("branches", usual.branches),
                     .compensations = request.bound("compensations", usual.compensations),
                     .repeats = std::max(request.bound("repeats", usual.repeats), request.highestPosition)},
          .hasUnreliablePartners = request.value("--partners") == "unreliable",
          .namedData = request.namedData,
          .asksKnowledge = request.asksKnowledge,
          .showsFaultData = request.showsFaultData};
}

frontends::Lowered lowerProcesses(const frontends::Request& request, Warnings& warnings) {
  const auto composition = std::make_shared<Composition>(request.files, optionsOf(request), warnings);
  frontends::Lowered lowered{composition->lower(warnings)};
  if (request.options.contains("--messages")) {
    lowered.renderMessages = std::bind_front(&Composition::messagesOf, composition);
  }
  return lowered;
}

std::vector<std::string> groupProjects(const std::string& folder, std::vector<std::string> paths) {
  std::erase_if(paths,
                [&](const std::filesystem::path& path) { return isBuildOutput(path.lexically_relative(folder)); });
  return groupByComposite(paths);
}

} // namespace

frontends::Frontend frontend() {
  return {.names = {"bpel"},
          .description = "this is BPEL",
          .extensions = {".bpel"},
          .partExtensions = {".sbpel"},
          .fileNames = {"composite.xml"},
          .composes = true,
          .filesInHelp = ".bpel processes",
          .takesDefinitions = true,
          .bounds = {"instances", "queue", "handlers", "branches", "compensations", "repeats"},
          .options = {"--messages", "-I", "--connect", "--external", "--dialect", "--assume-present", "--partners"},
          .dialects = {"standard", "oracle", "openesb", "ibm", "ode", "activebpel"},
          .builtInProperties = {{"deadlock-free", "No run gets stuck before its end."},
                                {"no-missing-reply", "Every request is answered."},
                                {"no-conflicting-receive", "No two activities wait for the same message."},
                                {"no-uninitialized-read", "No variable is read before it has a value."},
                                {"no-selection-failure", "Every copy selects exactly one node."},
                                {"no-unhandled-fault", "No fault leaves the process."},
                                {"no-data-race", "No activity writes data that a concurrent one uses."},
                                {"no-dead-activity", "Every activity starts in some run."}},
          .lower = lowerProcesses,
          .lint = [](const frontends::Request& request) { return lint(request.files.front(), optionsOf(request)); },
          .groupFiles = groupProjects};
}

} // namespace lowerc::bpel
