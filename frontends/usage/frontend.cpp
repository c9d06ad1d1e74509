// The whole usage, each `mu` and each framing become a class of frames, and each event a rule. A frame gets the fresh
// names that it needs as arguments, by Johnsson's lambda lifting. Control only moves forward within a frame, so a field
// is free for another name after the last use of its own.
#include "frontends/registry.h"
#include "frontends/usage/read/syntax.h"
#include "ir/build/builder.h"
#include "ir/core/diagnostics.h"

#include <llvm/ADT/STLExtras.h>

#include <filesystem>
#include <map>
#include <set>

namespace lowerc::usage {

using namespace ir;

namespace {

bool hasFrame(const Term& term) {
  return term.kind == Term::Kind::Mu || term.kind == Term::Kind::Framing;
}

/// Names flow up to the callers of inner frames, and down to those that call an outer one.
void passToCallers(const std::vector<Term>& terms, std::vector<std::pair<Id, Id>> calls,
                   std::map<Id, std::set<Id>>& needed) {
  constexpr std::size_t mostPassed = 1'000'000;
  std::size_t passed = 0;
  for (bool changed = true; std::exchange(changed, false); std::reverse(calls.begin(), calls.end())) {
    for (const auto& [caller, callee] : calls) {
      for (const Id name : needed.at(callee)) {
        if (name < caller && needed.at(caller).insert(name).second) {
          changed = true;
          ++passed;
        }
      }
      if (passed > mostPassed) {
        throw Error(code::limit, terms[caller].place,
                    "fresh names are passed into recursions and framings more than " + std::to_string(mostPassed) +
                        " times");
      }
    }
  }
}

/// For each `mu` and framing, the fresh names from outside that it or its callees use.
std::map<Id, std::set<Id>> namesNeeded(const std::vector<Term>& terms) {
  std::map<Id, std::set<Id>> needed;
  std::vector<std::pair<Id, Id>> calls;
  std::vector<Id> around;
  for (Id id = 0; id < countOf(terms); ++id) {
    while (!around.empty() && terms[around.back()].end <= id) {
      around.pop_back();
    }
    const Term& term = terms[id];
    if (!around.empty() && (hasFrame(term) || term.kind == Term::Kind::Again)) {
      calls.emplace_back(around.back(), hasFrame(term) ? id : term.binder);
    }
    for (const Argument& argument : term.arguments) {
      if (!around.empty() && argument.binder != none && argument.binder < around.back()) {
        needed[around.back()].insert(argument.binder);
      }
    }
    if (hasFrame(term)) {
      needed.try_emplace(around.emplace_back(id));
    }
  }
  passToCallers(terms, std::move(calls), needed);
  return needed;
}

class UsageLowering {
public:
  UsageLowering(const Usage& usage, const std::string& name)
      : usage_(usage), terms_(usage.terms), needed_(namesNeeded(terms_)) {
    model_.name = name;
    while (llvm::any_of(terms_, [&](const Term& term) { return term.name == selfName_; })) {
      selfName_ += "'";
    }
    model_.rules.reserve(terms_.size());
  }

  Model run() {
    const Origin whole{terms_.front().place, builder_.addElement("usage", model_.name, terms_.front().place, none)};
    resources_ = Sort::ref(builder_.addClass("Resource", {whole.place}));
    for (const std::string& name : usage_.resources) {
      builder_.addObject(name, resources_.id, {whole.place});
    }
    const Id main = builder_.addSingleton("usage", {whole.place});
    const Id start = builder_.addLocation(main, "start");
    const Frame outside{model_.objectExpr(main)};
    open(none, "main", whole);
    call(outside, none, whole.place, start, builder_.addLocation(main, "ended", none, true));
    while (!waiting_.empty()) {
      const Id owner = waiting_.back();
      waiting_.pop_back();
      lowerBody(owner);
    }
    return std::move(model_);
  }

private:
  struct Frame {
    Expr self;
    Origin origin;
    /// By the `nu`, the field that holds its name.
    std::map<Id, Expr> fields;
    /// Those that come as arguments.
    std::map<Id, Expr> parameters;
    /// By the `nu`, the last term here that uses its name.
    std::map<Id, Id> lastUses;
  };

  void open(Id owner, const std::string& name, const Origin& origin) {
    Frame& frame = frames_[owner];
    frame.self = Expr::variable(selfName_, Sort::ref(builder_.addClass(name, origin)));
    frame.origin = origin;
    if (owner != none) {
      for (const Id each : needed_.at(owner)) {
        frame.parameters[each] = builder_.addFieldTo(frame.self, terms_[each].name, resources_, {terms_[each].place});
      }
    }
    waiting_.push_back(owner);
  }

  Id location(const Frame& frame) {
    std::vector<Location>& locations = model_.classes[frame.self.sort().id].locations;
    return append(locations, {"l" + std::to_string(locations.size())});
  }

  void findLastUses(Frame& frame, Id first, Id end) const {
    for (Id id = first; id < end; id = hasFrame(terms_[id]) ? terms_[id].end : id + 1) {
      const Term& term = terms_[id];
      for (const Argument& argument : term.arguments) {
        frame.lastUses[argument.binder] = id;
      }
      if (hasFrame(term) || term.kind == Term::Kind::Again) {
        for (const Id name : needed_.at(hasFrame(term) ? id : term.binder)) {
          frame.lastUses[name] = id;
        }
      }
    }
  }

  void lowerBody(Id owner) {
    Frame& frame = frames_.at(owner);
    const Id body = owner == none ? 0 : terms_[owner].parts.front();
    frame.fields = frame.parameters;
    findLastUses(frame, body, terms_[body].end);
    const Id entry = location(frame);
    const Id exit = location(frame);
    lower(frame, body, entry, exit);
    Rule leave = ruleFor(frame, "leave", frame.origin.place, exit, exit);
    leave.effects.push_back({.kind = Effect::Kind::Return, .object = frame.self, .name = "done"});
    builder_.addRule(std::move(leave));
  }

  /// Only events belong to the outline, so that only they show in a trace.
  Rule ruleFor(const Frame& frame, const std::string& name, const Place& place, Id from, Id to) const {
    Rule rule{
        .name = name + "_" + std::to_string(model_.rules.size()), .moves = {{frame.self, from, to}}, .origin = {place}};
    if (!frame.self.isConstant()) {
      rule.parameters.push_back({frame.self.name(), frame.self.sort()});
    }
    return rule;
  }

  void lower(Frame& frame, Id id, Id from, Id to) {
    const Term& term = terms_[id];
    switch (term.kind) {
    case Term::Kind::Empty:
      builder_.addRule(ruleFor(frame, "skip", term.place, from, to));
      break;
    case Term::Kind::Event:
      emit(frame, term, from, to);
      break;
    case Term::Kind::Sequence:
      for (const Id part : term.parts) {
        const Id next = part == term.parts.back() ? to : location(frame);
        lower(frame, part, std::exchange(from, next), next);
      }
      break;
    case Term::Kind::Choice:
      for (const Id part : term.parts) {
        lower(frame, part, from, to);
      }
      break;
    case Term::Kind::Nu:
      lower(frame, term.parts.front(), makeName(frame, id, from), to);
      break;
    case Term::Kind::Again:
      call(frame, term.binder, term.place, from, to);
      break;
    default:
      open(id, term.name,
           {term.place,
            builder_.addElement(term.kind == Term::Kind::Mu ? "recursion" : "framing", term.name, term.place, 0)});
      if (term.kind != Term::Kind::Mu) {
        model_.classes[frames_.at(id).self.sort().id].framing = term.name;
      }
      call(frame, id, term.place, from, to);
    }
  }

  void emit(const Frame& frame, const Term& term, Id from, Id to) {
    Rule rule = ruleFor(frame, term.name, term.place, from, to);
    rule.origin.element = frame.origin.element;
    std::vector<Expr>& arguments = rule.events.emplace_back(Event{term.name}).arguments;
    for (const Argument& argument : term.arguments) {
      arguments.push_back(argument.binder != none ? frame.fields.at(argument.binder)
                                                  : model_.objectExpr(argument.resource));
    }
    builder_.addRule(std::move(rule));
  }

  /// Returns the location after it.
  Id makeName(Frame& frame, Id nu, Id from) {
    const Term& term = terms_[nu];
    const auto isOver = [&](const auto& entry) { return frame.lastUses.at(entry.first) < nu; };
    const auto spare = llvm::find_if(frame.fields, isOver);
    const Expr field = spare != frame.fields.end()
                           ? frame.fields.extract(spare).mapped()
                           : builder_.addFieldTo(frame.self, term.name, resources_, {term.place});
    frame.fields.emplace(nu, field);
    const Id to = location(frame);
    Rule rule = ruleFor(frame, "nu", term.place, from, to);
    rule.effects = {{.kind = Effect::Kind::New, .name = term.name, .owner = resources_.id},
                    Effect::assign(field, Expr::variable(term.name, resources_))};
    builder_.addRule(std::move(rule));
    return to;
  }

  void call(const Frame& frame, Id owner, const Place& place, Id from, Id to) {
    const Frame& target = frames_.at(owner);
    const Expr callee = Expr::variable("callee", target.self.sort());
    Effect effect{.kind = Effect::Kind::Call,
                  .object = frame.self,
                  .name = callee.name(),
                  .owner = callee.sort().id,
                  .exits = {{"done", to}}};
    for (const auto& [name, field] : target.parameters) {
      effect.body.push_back(Effect::assign(Expr::field(callee, field.id(), resources_), frame.fields.at(name)));
    }
    Rule rule = ruleFor(frame, "enter", place, from, location(frame));
    rule.effects.push_back(std::move(effect));
    builder_.addRule(std::move(rule));
  }

  const Usage& usage_;
  const std::vector<Term>& terms_;
  std::map<Id, std::set<Id>> needed_;
  Model model_;
  Builder builder_{model_};
  Sort resources_;
  /// What a rule calls its frame. It must not hide a fresh name.
  std::string selfName_ = "frame";
  /// By their term; the whole usage's is under `none`.
  std::map<Id, Frame> frames_;
  std::vector<Id> waiting_;
};

frontends::Lowered lowerUsage(const frontends::Request& request, Warnings& /*warnings*/) {
  const Source source = request.source();
  return {UsageLowering(readUsage(source), std::filesystem::path(source->name()).stem().string()).run()};
}

} // namespace

frontends::Frontend frontend() {
  return {.names = {"usage"},
          .description = "this is a usage",
          .extensions = {".usage"},
          .bounds = {"depth"},
          .adviceOnProperties = "give a .policy or .props file",
          .lower = lowerUsage};
}

} // namespace lowerc::usage
