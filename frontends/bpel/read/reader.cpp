#include "frontends/bpel/read/reader.h"

#include "frontends/bpel/read/dialects.h"
#include "frontends/bpel/read/element_readers.h"
#include "frontends/bpel/read/expression_reader.h"
#include "frontends/bpel/read/extensions.h"
#include "frontends/bpel/read/project/project.h"
#include "frontends/bpel/read/tree_edits.h"
#include "frontends/bpel/read/vocabulary.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

using ir::inQuotes;
using xml::Node;
using Kind = Activity::Kind;

namespace {

Kind kindOf(const std::string& word) {
  static const std::map<std::string, Kind> kinds = {{"receive", Kind::Receive},
                                                    {"reply", Kind::Reply},
                                                    {"invoke", Kind::Invoke},
                                                    {"assign", Kind::Assign},
                                                    {"validate", Kind::Validate},
                                                    {"empty", Kind::Empty},
                                                    {"opaqueActivity", Kind::Empty},
                                                    {"extensionActivity", Kind::Extension},
                                                    {"exit", Kind::Exit},
                                                    {"throw", Kind::Throw},
                                                    {"rethrow", Kind::Rethrow},
                                                    {"compensate", Kind::Compensate},
                                                    {"compensateScope", Kind::Compensate},
                                                    {"wait", Kind::Wait},
                                                    {"sequence", Kind::Sequence},
                                                    {"if", Kind::If},
                                                    {"pick", Kind::Pick},
                                                    {"while", Kind::While},
                                                    {"repeatUntil", Kind::RepeatUntil},
                                                    {"forEach", Kind::ForEach},
                                                    {"flow", Kind::Flow},
                                                    {"scope", Kind::Scope},
                                                    {"process", Kind::Scope}};
  return kinds.at(word);
}

/// Works out what the activity has in it, once its children know.
void summarise(Activity& activity) {
  const auto isStart = [](const Branch& branch) { return branch.exchange.createsInstance; };
  activity.holdsStartActivity = activity.exchange.createsInstance || llvm::any_of(activity.branches, isStart);
  activity.entering = activity.targets;
  for (const Activity::Source& source : activity.sources) {
    activity.leaving.push_back(source.link);
  }
  forEachChild(activity, [&](const Activity& child) {
    const auto crosses = [&](const Link* link) { return link->flow != &activity; };
    llvm::copy_if(child.leaving, std::back_inserter(activity.leaving), crosses);
    llvm::copy_if(child.entering, std::back_inserter(activity.entering), crosses);
    activity.holdsStartActivity = activity.holdsStartActivity || child.holdsStartActivity;
    const bool isBody = child.role == Role::Body || child.role == Role::EventHandler;
    activity.holdsCompensation =
        activity.holdsCompensation || child.role == Role::CompensationHandler || (isBody && child.holdsCompensation);
  });
}

class Reader {
public:
  explicit Reader(Reading& reading) : reading_(reading), names_(reading.names), findings_(reading.findings) {}

  /// `owner` is the event or loop that declares variables in this scope.
  std::unique_ptr<Activity> activity(const Node& node, const Activity* parent, Role role, const Node* owner = nullptr) {
    const std::string& word = node.name.local;
    const bool isNamed = !node["name"].empty() && !isOpaque(node, "name");
    const std::string fallback = node["operation"].empty() ? word : word + "." + node["operation"];
    auto read = std::make_unique<Activity>(Activity{kindOf(word), word, isNamed ? node["name"] : fallback, node.place,
                                                    parent, role, isNamed, node.isImplied});
    read->exitsOnStandardFault = isYes(node.inherited("exitOnStandardFault"));
    read->isIsolated = parent != nullptr && isYes(node["isolated"]);
    linkEnds(node, *read);
    names_.open(read.get());
    if (read->kind == Kind::Scope) {
      scope(node, *read, owner);
    } else {
      content(node, *read);
    }
    if (word != "extensionActivity" && parent != nullptr) {
      read->extensions = readAttachedExtensions(reading_, node);
    }
    names_.close();
    summarise(*read);
    return read;
  }

private:
  Expression expression(const Node& parent, const std::string& child) {
    return readExpression(reading_, reading_.requiredChild(parent, child), parent.place);
  }

  const Link* attach(const Node& end, const Activity& read, const Activity* Link::* side) {
    Link* link = names_.link(end);
    if (link == nullptr) {
      return nullptr;
    }
    const Activity* earlier = std::exchange(link->*side, &read);
    if (earlier != nullptr) {
      findings_.fatal(earlier != &read        ? "SA00066"
                      : side == &Link::source ? "SA00068"
                                              : "SA00069",
                      end.place, "the link " + inQuotes(link->name) + " already has a " + end.name.local);
    }
    return earlier == &read ? nullptr : link;
  }

  void linkEnds(const Node& node, Activity& read) {
    read.suppressesJoinFailure = isYes(node.inherited("suppressJoinFailure"));
    for (const Node* target : node.listed("targets", "target")) {
      if (const Link* link = attach(*target, read, &Link::target)) {
        read.targets.push_back(link);
      }
    }
    for (const Node* condition : node.listed("targets", "joinCondition")) {
      reading_.requiredChild(*condition->parent, "target");
      read.joinCondition = readJoinCondition(reading_, *condition, read.targets);
    }
    for (const Node* source : node.listed("sources", "source")) {
      if (const Link* link = attach(*source, read, &Link::source)) {
        read.sources.push_back({link});
        if (source->first("transitionCondition") != nullptr) {
          read.sources.back().condition = expression(*source, "transitionCondition");
        }
      }
    }
  }

  void extensionActivity(const Node& node, Activity& read) {
    if (readRestCall(reading_, node, read) || readPeopleActivity(reading_, node, read) ||
        readOracleActivity(reading_, node, read)) {
      return;
    }
    read.extensions = {readExtension(reading_, node)};
    if (!read.isNamed) {
      read.name = read.extensions.front().name;
    }
    nestedActivities(node, read);
  }

  void content(const Node& node, Activity& read) {
    switch (read.kind) {
    case Kind::Receive:
      read.exchange = readInbound(reading_, node);
      read.alarm = readTimeout(reading_, node);
      break;
    case Kind::Reply:
      readReply(reading_, node, read);
      break;
    case Kind::Invoke:
      read.exchange = readInvoke(reading_, node);
      reading_.invokes.emplace_back(&read, &node);
      faultHandlers(node, read);
      otherHandlers(node, read);
      break;
    case Kind::Assign:
      readAssign(reading_, node, read);
      break;
    case Kind::Validate:
      for (const std::string& name : xml::words(reading_.required(node, "variables"))) {
        read.validated.push_back(&names_.variable(name, node.find("variables")->place));
      }
      break;
    case Kind::Extension:
      extensionActivity(node, read);
      break;
    case Kind::Throw:
      reading_.required(node, "faultName");
      read.faultName = reading_.faultName(node);
      read.faultVariable = names_.variable(node, "faultVariable");
      if (read.faultName == xml::QName{oracleNamespace, "replay"}) {
        read.replayed = *reading_.process.replayedScopes.insert(&scopeAround(read)).first;
      }
      break;
    case Kind::Compensate:
      read.target = read.word == "compensate" ? "" : reading_.required(node, "target");
      break;
    case Kind::Wait:
      read.alarm = alarm(node);
      break;
    case Kind::If:
    case Kind::While:
    case Kind::RepeatUntil:
      conditional(node, read);
      break;
    case Kind::Pick:
      pick(node, read);
      break;
    case Kind::ForEach:
      forEach(node, read);
      break;
    case Kind::Flow:
    case Kind::Sequence:
      declareLinks(reading_, node, read);
      read.children = activitiesIn(node, read, Role::Body);
      break;
    default:
      break;
    }
  }

  std::vector<std::unique_ptr<Activity>> activitiesIn(const Node& node, const Activity& parent, Role role) {
    const bool declares = node.name.local == "onEvent" || node.name.local == "forEach";
    // A second one is an error that has been reported. It is not read, or links would lead to what is not kept.
    const bool takesMany = node.name.local == "sequence" || node.name.local == "flow";
    std::vector<std::unique_ptr<Activity>> found;
    for (const std::unique_ptr<Node>& child : node.children) {
      if (isActivity(*child) && (takesMany || found.empty())) {
        found.push_back(activity(*child, &parent, role, declares ? &node : nullptr));
      }
    }
    if (found.empty()) {
      if (!reading_.dialect().isAbstract) {
        findings_.flaw(ir::code::invalidDocument, node.place,
                       "<" + node.name.local + "> needs an activity; it is taken as empty");
      }
      found.push_back(
          std::make_unique<Activity>(Activity{Kind::Empty, "empty", "empty", node.place, &parent, role, false, true}));
    }
    return found;
  }

  /// The standard activities within a vendor's element.
  void nestedActivities(const Node& node, Activity& read) {
    for (const std::unique_ptr<Node>& child : node.children) {
      if (isActivity(*child)) {
        read.children.push_back(activity(*child, &read, Role::Body));
      } else {
        nestedActivities(*child, read);
      }
    }
  }

  Branch& addBranch(const Node& node, Activity& read, Branch branch) {
    branch.body = std::move(activitiesIn(node, read, branch.role).front());
    return read.branches.emplace_back(std::move(branch));
  }

  void scope(const Node& node, Activity& read, const Node* owner) {
    const bool isEvent = owner != nullptr && owner->name.local == "onEvent";
    // In BPEL4WS 1.1, any part of a process can answer any request.
    names_.innermost().hasDefaultExchange = read.parent == nullptr || (isEvent && !reading_.dialect().isBpel4ws()) ||
                                            (owner != nullptr && isYes((*owner)["parallel"]));
    passArguments(reading_, node);
    declareInterface(reading_, node, read);
    if (isEvent) {
      declareEventVariables(reading_, *owner, read);
      read.exchange = readInbound(reading_, *owner);
    } else if (owner != nullptr) {
      const std::string name = reading_.required(*owner, "counterName");
      read.variables.push_back(&names_.declare(
          {name.empty() ? "counter" : name, owner->place, nullptr, &reading_.schemas.builtIn("unsignedInt")}, ""));
    }
    declareVariables(reading_, node, read, isEvent ? "SA00086" : "SA00076");
    for (const Node* holder : node.all("eventHandlers")) {
      eventHandlers(*holder, read);
    }
    read.children.push_back(std::move(activitiesIn(node, read, Role::Body).front()));
    if (const Node* holder = node.first("faultHandlers")) {
      if (holder->first("catch") == nullptr && holder->first("catchAll") == nullptr) {
        findings_.flaw("SA00080", holder->place, "<faultHandlers> needs a <catch> or a <catchAll>");
      }
      faultHandlers(*holder, read);
    }
    otherHandlers(node, read);
  }

  void eventHandlers(const Node& holder, Activity& read) {
    if (holder.first("onEvent") == nullptr && holder.first("onAlarm") == nullptr) {
      findings_.flaw("SA00083", holder.place, "<eventHandlers> needs an <onEvent> or an <onAlarm>");
    }
    for (const char* kind : {"onEvent", "onAlarm"}) {
      for (const Node* node : holder.all(kind)) {
        Branch branch{kind, node->place, Role::EventHandler};
        branch.alarm = branch.kind == "onAlarm" ? alarm(*node) : Alarm();
        if (addBranch(*node, read, std::move(branch)).body->kind != Kind::Scope) {
          findings_.fatal(ir::code::invalidDocument, node->place, "an event handler needs a <scope>");
        }
      }
    }
  }

  void faultHandlers(const Node& holder, Activity& read) {
    const xml::QName forced{bpelNamespace, "forcedTermination"};
    for (const char* kind : {"catch", "catchAll"}) {
      for (const Node* node : holder.all(kind)) {
        Branch handler{
            .kind = kind, .place = node->place, .role = Role::FaultHandler, .faultName = reading_.faultName(*node)};
        // Before 2.0, termination was a fault.
        if (handler.faultName == forced && !reading_.dialect().isStandard()) {
          handler.role = Role::TerminationHandler;
        }
        names_.open(nullptr);
        declareFaultVariable(reading_, *node, handler);
        addBranch(*node, read, std::move(handler));
        names_.close();
      }
    }
  }

  void otherHandlers(const Node& holder, Activity& read) {
    if (const Node* node = holder.first("compensationHandler"); node != nullptr && read.parent == nullptr) {
      findings_.flaw(ir::code::approximation, node->place,
                     "only the platform can compensate a whole process, so this handler never runs");
    } else if (node != nullptr) {
      names_.open(nullptr).isCompensationHandler = true;
      Branch& handler = addBranch(*node, read, {node->name.local, node->place, Role::CompensationHandler});
      handler.shared = names_.innermost().shared;
      names_.close();
    }
    if (const Node* node = holder.first("terminationHandler")) {
      addBranch(*node, read, {node->name.local, node->place, Role::TerminationHandler});
    }
  }

  Alarm alarm(const Node& node) {
    Alarm read{.isDeadline = node.first("until") != nullptr};
    const bool hasDuration = node.first("for") != nullptr;
    if (node.first("repeatEvery") != nullptr) {
      read.interval = expression(node, "repeatEvery");
    }
    if (read.isDeadline && hasDuration) {
      findings_.fatal(ir::code::invalidDocument, node.place, "<for> cannot stand beside <until>");
    }
    if (read.isDeadline || hasDuration || !read.interval) {
      read.time = expression(node, read.isDeadline ? "until" : "for");
    }
    return read;
  }

  void conditional(const Node& node, Activity& read) {
    std::vector<const Node*> cases = node.all("elseif");
    cases.insert(cases.begin(), &node);
    if (const Node* otherwise = node.first("else")) {
      cases.push_back(otherwise);
    }
    for (const Node* each : cases) {
      Branch branch{each->name.local, each->place};
      if (branch.kind != "else") {
        branch.condition = expression(*each, "condition");
      }
      addBranch(*each, read, std::move(branch));
    }
  }

  void pick(const Node& node, Activity& read) {
    if (node.first("onMessage") == nullptr) {
      findings_.fatal(ir::code::invalidDocument, node.place, "<pick> needs an <onMessage>");
    }
    for (const Node* each : node.all("onMessage")) {
      addBranch(*each, read, {.kind = "onMessage", .place = each->place, .exchange = readInbound(reading_, *each)});
    }
    for (const Node* each : node.all("onAlarm")) {
      if (addBranch(*each, read, {.kind = "onAlarm", .place = each->place, .alarm = alarm(*each)}).alarm.interval) {
        findings_.fatal(ir::code::invalidDocument, each->place, "only an event handler can repeat its alarm");
      }
    }
  }

  void forEach(const Node& node, Activity& read) {
    ForEach loop{expression(node, "startCounterValue"), expression(node, "finalCounterValue")};
    loop.isParallel = isYes(node["parallel"]);
    for (const Node* branches : node.listed("completionCondition", "branches")) {
      loop.branches = readExpression(reading_, branches, branches->place);
      loop.countsOnlySuccess = isYes((*branches)["successfulBranchesOnly"]);
    }
    read.children = activitiesIn(node, read, Role::Body);
    if (read.children.front()->kind == Kind::Scope) {
      loop.counter = read.children.front()->variables.front();
    } else {
      findings_.fatal(ir::code::invalidDocument, node.place, "<forEach> needs a <scope>");
    }
    read.forEach = std::move(loop);
  }

  Reading& reading_;
  NamesInScope& names_;
  Findings& findings_;
};

bool isAliasOfOde(const Node* alias) try {
  const Node* query = alias->first("query");
  return query != nullptr && startsAtMessageElement(xml::parseXPath(*query, query->text), (*alias)["part"]);
} catch (const ir::Error&) {
  return false; // It is reported where the alias is used.
}

} // namespace

Document::Document(ProcessFile file, const Options& options, Findings& findings)
    : file_(std::move(file)), root_(xml::parseFile(file_.path)),
      library_(file_.path, options.searchFolders, findings.warnings()), schemas_(library_), wsdl_(library_, schemas_) {
  process_.isSubprocess = isOracle(*root_, "subProcess");
  if (process_.isSubprocess) {
    root_->name = {bpelNamespace, "process"};
  }
  addStandaloneSubprocesses(*root_, file_);
  process_.dialect = normalise(*root_, findings.warnings());
  process_.name = {(*root_)["targetNamespace"], (*root_)["name"]};
  checkVocabulary(*root_, findings);
  Reading reading{file_, library_, schemas_, wsdl_, findings, process_, {process_, schemas_, findings}};
  reading.required(*root_, "name");
  readDefinitions(reading, options);
  process_.root = Reader(reading).activity(*root_, nullptr, Role::Body);
  addCallFaults(reading);
  noteTargets(process_);
  assumePresent(reading, options.assumedPresent);
  wsdl_.closeOpaqueMessages();
}

void Document::applyComposite(Findings& findings) {
  if (file_.composite == nullptr) {
    return;
  }
  if (file_.component == nullptr) {
    process_.notes.push_back("No component of " + file_.composite->root().place.file->name() + " names " + file_.path +
                             ".");
    return;
  }
  const Node* transaction = file_.composite->property(file_.component, "bpel.config.transaction");
  process_.joinsTransaction = transaction != nullptr && xml::trimmed(transaction->text.value) == "required";
  const std::vector<std::string> links = ir::mapToVector(process_.partnerLinks, &PartnerLink::name);
  for (const Wire& wire : file_.composite->wires()) {
    const auto isCalled = [&](const Component& each) { return each.name == wire.target.component; };
    if (llvm::any_of(file_.composite->subprocesses(), isCalled)) {
      continue;
    }
    for (const WireEnd* end : {&wire.source, &wire.target}) {
      if (end->component == file_.component->name && !llvm::is_contained(links, end->name)) {
        findings.flaw(ir::code::unknownName, wire.place,
                      "this wire joins nothing in " + inQuotes(end->component) + ": " +
                          ir::unknownNameMessage("partner link", end->name, links));
      }
    }
  }
}

/// Chooses the engine too, which the definitions may show.
void Document::readDefinitions(Reading& reading, const Options& options) {
  library_.setLocator(std::bind_front(&Checkout::filesAt, file_.checkout));
  supplyDefinitionsOfOracle(library_);
  for (const std::string& file : options.definitionFiles) {
    library_.addFile(file);
  }
  readImports(reading, *root_);
  addDefinitionsOfComposite(file_, library_);
  std::string engine =
      options.dialect.empty() ? recogniseEngine(*root_, file_.composite != nullptr).name : options.dialect;
  if (options.dialect.empty() && engine == "standard" && llvm::any_of(library_.propertyAliases(), isAliasOfOde)) {
    engine = "ode";
  }
  process_.engine = rulesFor(engineNamed(engine), *root_);
}

} // namespace lowerc::bpel
