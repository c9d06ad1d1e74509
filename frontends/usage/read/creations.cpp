// That `new(n)` is the first event on a fresh name, on every path.
#include "frontends/usage/read/syntax.h"
#include "ir/core/diagnostics.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace lowerc::usage {

using namespace ir;

namespace {

class CreationCheck {
public:
  CreationCheck(const Usage& usage, Id nu) : terms_(usage.terms), nu_(nu), name_(usage.terms[nu].name) {}

  void run() {
    // What follows a recursive use depends on what the whole recursion can do, so this is a least fixed point.
    for (std::size_t known = SIZE_MAX; std::exchange(known, passable_.size()) != passable_.size();) {
      mayPassBy(terms_[nu_].parts.front());
    }
    // It may also stand where no run comes.
    const auto creates = [&](const Term& term) { return term.name == "new" && isAbout(term); };
    if (std::none_of(terms_.begin() + nu_, terms_.begin() + terms_[nu_].end, creates)) {
      throw Error(code::missingNew, terms_[nu_].place,
                  "'nu " + name_ + "' needs a 'new(" + name_ + ")' as the first event on it");
    }
  }

private:
  bool isAbout(const Term& event) const {
    return llvm::any_of(event.arguments, [&](const Argument& argument) { return argument.binder == nu_; });
  }

  /// Whether the term can end with no event on the name.
  bool mayPassBy(Id id) {
    const Term& term = terms_[id];
    const auto passes = [&](Id part) { return mayPassBy(part); };
    switch (term.kind) {
    case Term::Kind::Event:
      if (isAbout(term) && (term.name != "new" || term.arguments.size() != 1)) {
        throw Error(code::missingNew, term.place,
                    inQuotes(term.name) + " can be the first event on " + inQuotes(name_) + ", which must be 'new(" +
                        name_ + ")'");
      }
      return !isAbout(term);
    case Term::Kind::Choice:
      return llvm::count_if(term.parts, passes) > 0;
    case Term::Kind::Again:
      // A recursion around the `nu` has names of its own.
      return term.binder < nu_ || passable_.contains(term.binder);
    case Term::Kind::Mu:
      if (passes(term.parts.front())) {
        passable_.insert(id);
      }
      return passable_.contains(id);
    default:
      return llvm::all_of(term.parts, passes);
    }
  }

  const std::vector<Term>& terms_;
  Id nu_;
  const std::string& name_;
  std::set<Id> passable_;
};

} // namespace

void requireCreations(const Usage& usage) {
  for (Id id = 0; id < countOf(usage.terms); ++id) {
    if (usage.terms[id].kind == Term::Kind::Nu) {
      CreationCheck(usage, id).run();
    }
  }
}

} // namespace lowerc::usage
