// The tree of valid input. It ties together the choice of a case, of the numbers of children, and of the text.
#include "frontends/common/xsd/input.h"

#include "frontends/common/trees/texts.h"
#include "frontends/common/trees/trees.h"
#include "frontends/common/xsd/identity.h"
#include "frontends/common/xsd/input_choices.h"
#include "ir/build/expressions.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

namespace lowerc::xml {

using namespace ir;

namespace {

/// An item of one of the lists in `names`.
class MarkerItem : public LeafTree {
public:
  explicit MarkerItem(LazyText make) : make_(std::move(make)) {}

  Lexical text(Use use) override {
    if (!text_) {
      text_ = make_(use);
    }
    return *text_;
  }

private:
  LazyText make_;
  std::optional<Lexical> text_;
};

/// The item trees refer to their parent, so all of one input live as long as any of them is held.
struct InputWhole {
  Schemas& schemas;
  Choices& choices;
  /// The trees and lists.
  std::vector<std::shared_ptr<void>> parts;
  std::weak_ptr<InputWhole> self;

  template <class Part>
  std::shared_ptr<Part> shared(Part* part) const {
    return {self.lock(), part};
  }
  template <class Part, class... Arguments>
  Part* add(Arguments&&... arguments) {
    const auto made = std::make_shared<Part>(std::forward<Arguments>(arguments)...);
    parts.push_back(made);
    return made.get();
  }
};

class InputTree : public ValidInput {
public:
  InputTree(InputWhole& whole, std::vector<Declared> declared, InputSite site, Expr present)
      : whole_(whole), schemas_(whole.schemas), contents_(whole.schemas.contents()), choices_(whole.choices),
        declared_(std::move(declared)), site_(std::move(site)), present_(std::move(present)) {
    const auto isUnknown = [](const Declared& each) {
      const bool lacksPart = anyLeaf(each.type->content, [](const Particle& leaf) { return leaf.wildcard.isUnknown; });
      return lacksPart || each.type->isUnknown || (each.type->text && each.type->text->isUnknown());
    };
    if (site_.whyUndefined.empty() && llvm::any_of(declared_, isUnknown)) {
      const Node* declaration = declared_.front().type->declaration;
      site_.whyUndefined = schemas_.whyUndefined(declaration != nullptr ? schemas_.nameOf(*declaration).space : "");
    }
  }

  void expect(const Needs& needs) override {
    if (counts_ != nullptr) {
      return;
    }
    needs_ = needs;
    const Question question = questionOf(needs);
    counts_ = std::make_unique<ChosenCounts>(question, site_, choices_);
    for (const Declared& declared : declared_) {
      addGroups(declared, question);
    }
    const auto mayBeNil = [&](const CaseGroup& each) {
      return each.first().type->nillable &&
             (needs.lists.contains(names::nil) || !each.projection.shape.allowsNothing());
    };
    if (llvm::any_of(groups_, mayBeNil)) {
      const Expr chosen = choices_.choose(site_.path + " is nil", Sort::boolean());
      isNil_ = select([&](const CaseGroup& each) { return Expr::boolean(each.first().type->nillable) && chosen; });
    }
    for (CaseGroup& each : groups_) {
      each.number = counts_->add(each.projection);
    }
  }

  Lexical text(Use use) override {
    expect({});
    if (!text_) {
      // Whether there are text nodes at all depends on the type, so that is not left to a real choice if the type is
      // missing.
      const bool isUnknown = llvm::any_of(allCases(), [](const Case& option) { return option.type->isUnknown; });
      use_ = isUnknown && use == Use::Copy && needs_.lists.contains(names::splitText) ? Use::Number : use;
      text_ = chooseText();
    }
    return *text_;
  }

  ListPtr list(const QName& name) override {
    return whole_.shared<List>(getOrCreate(lists_, name, [&] { return whole_.add<Items>(*this, name); }));
  }

  std::vector<QName> names() override {
    llvm::SetVector<QName, std::vector<QName>, std::set<QName>> all;
    for (const Case& option : allCases()) {
      all.set_union(contents_.namesIn(*option.type));
      if (option.type->nillable) {
        all.insert(names::nil);
      }
      if (option.type != option.declared) {
        all.insert(names::type);
      }
    }
    return all.takeVector();
  }

  bool mayHaveElements() override {
    return llvm::any_of(allCases(),
                        [](const Case& option) { return option.type->opaque || option.type->hasElements(); });
  }

  bool mayPrecede(const QName& first, const QName& second) override {
    return llvm::any_of(
        allCases(), [&](const Case& option) { return contents_.order(*option.type, first, second) != Order::Never; });
  }

  bool mayHold(const NameTest& test) override {
    return llvm::any_of(allCases(), [&](const Case& option) { return contents_.mayHold(*option.declared, test); });
  }

  void finish() override {
    Occurrence root;
    describe(root);
    const Facet identity = identityOf(root, Rest::IsFree, schemas_);
    choices_.assume(identity.possible);
    if (identity.sure != identity.possible) {
      const std::string why = subject() + " is restricted by " + identity.name + ", which is not applied exactly";
      choices_.assume(identity.sure || choices_.approximate(Sort::boolean(), {why, site_.place, true}));
    }
  }

private:
  class Items : public List {
  public:
    Items(InputTree& parent, QName name) : parent_(parent), name_(std::move(name)) {}

    int most() override {
      if (!most_) {
        int greatest = 0;
        for (const Case& option : parent_.allCases()) {
          greatest = std::max(greatest, occurrencesIn(option, name_, parent_.contents_).most);
        }
        most_ = greatest;
      }
      return *most_;
    }

    Expr has(int position) override {
      if (!has_.contains(position)) {
        has_[position] = position > most() ? Expr::boolean(false) : parent_.has(name_, position);
        if (position == 1 && parent_.isAssumedPresent(name_)) {
          parent_.choices_.assume(!parent_.present_ || std::exchange(has_[position], Expr()));
        }
      }
      return has_.at(position);
    }

    Expr count() override {
      if (!count_) {
        if (parent_.isAssumedPresent(name_)) {
          has(1);
        }
        count_ = most() <= 1 ? oneIf(has(1)) : parent_.count(name_);
      }
      return *count_;
    }

    TreePtr item(int position) override {
      return parent_.whole_.shared(getOrCreate(items_, position, [&] {
        return isMarker(name_) ? parent_.markerItem(name_) : parent_.item(name_, position, has(position));
      }));
    }

    TreePtr anyAfter(int skipped) override {
      return isMarker(name_) ? item(1) : parent_.whole_.shared<Tree>(parent_.anyItem(name_, skipped));
    }

    /// Adds the items that have been asked for.
    void describe(std::vector<Occurrence>& siblings) {
      const int last = has_.empty() ? 0 : has_.rbegin()->first;
      for (int position = 1; position < last || (position == 1 && count_); ++position) {
        has(position);
      }
      for (const auto& [position, present] : has_) {
        if (isMarker(name_) || present.isFalse()) {
          continue;
        }
        Occurrence occurrence{.name = name_, .present = present, .isCounted = count_ && most() > 1};
        item(position);
        dynamic_cast<InputTree&>(*items_.at(position)).describe(occurrence);
        siblings.push_back(std::move(occurrence));
      }
    }

  private:
    InputTree& parent_;
    QName name_;
    std::optional<int> most_;
    std::optional<Expr> count_;
    std::map<int, Expr> has_;
    std::map<int, Tree*> items_;
  };

  static Question questionOf(const Needs& needs) {
    constexpr int exactCounts = 3;
    Question question;
    for (const auto& [name, asked] : needs.lists) {
      if (!isMarker(name) && !isAttribute(name)) {
        question.names[name] = {asked.count ? std::max(asked.positions, exactCounts) + 1 : std::max(asked.positions, 1),
                                asked.count};
      }
    }
    return question;
  }

  const std::vector<Case>& allCases() {
    if (allCases_.empty()) {
      for (const Declared& declared : declared_) {
        const std::vector<Case> cases = casesOf(declared, schemas_);
        llvm::append_range(allCases_, cases.empty() ? std::vector{Case{declared.type, declared.type}} : cases);
      }
    }
    return allCases_;
  }

  void addGroups(const Declared& declared, const Question& question) {
    std::vector<CaseGroup> found = groupsOf(declared, needs_, question, contents_);
    if (!found.empty() && found.front().when.isFalse()) {
      choices_.assume(!(present_ && declared.when));
    }
    if (found.empty()) {
      // All that could stand here is abstract, but a partner may know more types and elements than we do.
      approximateIf(declared.when, "the schemas allow no " + subject() + ", since something in it is abstract");
      found.push_back({declared.when, {{declared.type, declared.type}}, project(*declared.type, question, contents_)});
    }
    const Expr choice =
        found.size() > 1 ? choices_.choose(site_.path + " type", Sort::range(1, std::ssize(found))) : Expr::number(1);
    for (int index = 0; index < std::ssize(found); ++index) {
      CaseGroup& group = groups_.emplace_back(std::move(found[index]));
      group.when = declared.when && equal(choice, Expr::number(index + 1));
      if (const std::string& construct = group.first().type->unmodelled; !construct.empty()) {
        approximateIf(group.when, subject() + " is restricted by " + construct + ", which is not applied");
      }
    }
  }

  std::string subject() const { return inQuotes(site_.qualifier + site_.path); }

  /// Makes the step approximate where the element is there and the condition holds.
  void approximateIf(const Expr& when, const std::string& why) {
    choices_.assume(!(present_ && when) || choices_.approximate(Sort::boolean(), {why, site_.place}));
  }

  /// What `make` gives for the case that has been chosen.
  Expr select(const std::function<Expr(const CaseGroup&)>& make) {
    expect({});
    std::vector<Expr> values = mapToVector(groups_, make);
    Expr value = values.back();
    for (std::size_t index = values.size() - 1; index-- > 0;) {
      value = eitherText(groups_[index].when, values[index], value);
    }
    return value;
  }

  /// A truth value that is chosen or approximated once.
  Expr flag(const std::string& name, bool isApproximate) {
    return getOrCreate(flags_, {name, isApproximate}, [&] {
      return isApproximate ? choices_.approximate(Sort::boolean(), unknownOpenContent(site_))
                           : choices_.choose(name, Sort::boolean());
    });
  }

  Expr isNil() const { return isNil_.value_or(Expr::boolean(false)); }

  bool isExpected(const QName& name, int position) const {
    const auto asked = needs_.lists.find(name);
    return asked != needs_.lists.end() && (asked->second.count || position <= asked->second.positions);
  }

  /// Only what every case can have beside all else, since assumptions must not contradict each other.
  bool isAssumedPresent(const QName& name) {
    if (!schemas_.isAssumedPresent || isMarker(name)) {
      return false;
    }
    const auto allowsIt = [&](const Case& option) { return contents_.canAlwaysOccur(*option.type, name); };
    return llvm::all_of(allCases(), allowsIt) &&
           schemas_.isAssumedPresent(pathOfItem(site_, name, 1), site_.rootElement);
  }

  Expr has(const QName& name, int position) {
    return select([&](const CaseGroup& each) {
      const Type& type = *each.first().type;
      const Occurs occurs = occurrencesIn(each.first(), name, contents_);
      if (!isExpected(name, position)) {
        // Nothing ties such an answer to the others.
        return flag(pathOfItem(site_, name, position), true);
      }
      if (!isMarker(name) && !isAttribute(name)) {
        return !isNil() && counts_->has(each.number, name, position, occurs);
      }
      if (position <= occurs.least || position > occurs.most) {
        return Expr::boolean(position <= occurs.least);
      }
      if (!isMarker(name) && !contents_.hasInstances(*contents_.admissionOfAttribute(type, name).type)) {
        return Expr::boolean(false);
      }
      if (name == names::splitText) {
        return !isNil() && flag(site_.path + " has split text", type.isUnknown);
      }
      const bool isApproximate = isMarker(name) ? type.opaque && !(name == names::nil && type.nillable)
                                                : contents_.admissionOfAttribute(type, name).isUnsure;
      Expr isThere = position > 1 ? lists_.at(name)->has(position - 1) : Expr();
      const bool isPresumed = isApproximate && !isMarker(name) && !site_.whyUndefined.empty() && position == 1;
      const Expr isUsual = isPresumed ? !counts_->isUnusual() : Expr::boolean(false);
      isThere = isThere && (isUsual || flag(pathOfItem(site_, name, position) + "?", isApproximate));
      return name == names::nil ? isNil() || isThere : isThere;
    });
  }

  Expr count(const QName& name) {
    expect({});
    Items& items = *lists_.at(name);
    if (isAttribute(name) || !isExpected(name, unbounded)) {
      const int known = needs_.lists.contains(name) ? needs_.lists.at(name).positions : 0;
      Expr total = clamped(choices_.approximate(Sort::integer(), {unknownOpenContent(site_).why, site_.place, true}),
                           {std::min(known, items.most()), items.most()});
      for (int position = known; position > 0; --position) {
        total = ifThenElse(items.has(position), total, Expr::number(position - 1));
      }
      return total;
    }
    const auto ownCount = [&](const CaseGroup& each) {
      return counts_->count(each.number, name, occurrencesIn(each.first(), name, contents_));
    };
    return ifThenElse(isNil(), Expr::number(0), select(ownCount));
  }

  /// Adds the types, among which an approximate value chooses.
  void addDeclared(std::vector<Declared>& all, Expr when, const std::vector<const Type*>& types,
                   const std::string& path) {
    for (const Type* const& type : types) {
      Expr own = when;
      if (&type != &types.back()) {
        const Expr isIt = choices_.approximate(
            Sort::boolean(),
            {"which declaration " + inQuotes(site_.qualifier + path) + " has is not known", site_.place, true});
        own = when && isIt;
        when = when && !isIt;
      }
      if (Declared* known = findOrNull(all, [&](const Declared& each) { return areAlike(*each.type, *type); })) {
        known->when = known->when || own;
      } else {
        all.push_back({own, type});
      }
    }
  }

  InputTree* child(std::vector<Declared> declared, const std::string& path, const Expr& present) {
    if (declared.size() <= 1) {
      declared = {{Expr(), declared.empty() ? &schemas_.builtIn("string") : declared.front().type}};
    }
    return whole_.add<InputTree>(whole_, std::move(declared),
                                 InputSite{path, site_.qualifier, site_.place, site_.whyUndefined, site_.rootElement},
                                 present_ && present);
  }

  Tree* item(const QName& name, int position, const Expr& present) {
    const std::string path = pathOfItem(site_, name, position);
    if (!isExpected(name, position)) {
      return anyItem(name, position - 1);
    }
    std::vector<Declared> declared;
    for (const CaseGroup& each : groups_) {
      if (position <= occurrencesIn(each.first(), name, contents_).most) {
        addDeclared(declared, each.when, contents_.typesOfItems(*each.first().type, name, position, position), path);
      }
    }
    return child(std::move(declared), path, present);
  }

  InputTree* anyItem(const QName& name, int skipped) {
    std::vector<const Type*> types;
    for (const Case& option : allCases()) {
      for (const Type* type : contents_.typesOfItems(*option.type, name, skipped + 1, unbounded)) {
        if (llvm::none_of(types, [&](const Type* known) { return areAlike(*known, *type); })) {
          types.push_back(type);
        }
      }
    }
    const std::string path = pathOfItem(site_, name, skipped + 1);
    std::vector<Declared> declared;
    addDeclared(declared, Expr(), types, path);
    return child(std::move(declared), path, Expr::boolean(false));
  }

  Lexical textOfNil(Use use) {
    const bool isUndeclared = llvm::any_of(
        groups_, [](const CaseGroup& each) { return !each.first().type->nillable && each.first().type->opaque; });
    const Expr isTrue = isNil() || (isUndeclared ? flag(site_.path + " is nil", true) : Expr::boolean(false));
    const SimpleType* type = &schemas_.builtInText("boolean");
    if (use < Use::Number) {
      return {isTrue, type};
    }
    const Expr digit = ifThenElse(isTrue, Expr::string("1"), Expr::string("0"));
    return {ifThenElse(flag(site_.path + "/@nil is a digit", false), digit, asString(isTrue)), type};
  }

  Lexical textOfType(Use use) {
    const Unknown unknown{"which type " + subject() + " names is not known", site_.place, true};
    const Expr local = select([&](const CaseGroup& each) {
      const Type& type = *each.first().type;
      const Expr own = Expr::string(type.name.empty() ? "anyType" : type.name.local);
      // Any simple type that restricts it may be named too.
      const bool isOpen = use == Use::Spelling && (type.opaque || type.simple);
      return isOpen ? ifThenElse(flag(site_.path + "/@type is in doubt", false),
                                 choices_.approximate(Sort::string(), unknown), own)
                    : own;
    });
    if (use != Use::Spelling) {
      return {local};
    }
    const Expr prefix = choices_.choose(site_.path + "/@type prefix", Sort::string());
    choices_.assume(matchesRegex(prefix, "([A-Za-z_][A-Za-z0-9_.-]*:)?"));
    return {Expr::apply(Op::Concat, {prefix, local})};
  }

  Tree* markerItem(const QName& name) {
    expect({});
    if (name == names::remainder) {
      return child({}, site_.path + "/node()", Expr());
    }
    return whole_.add<MarkerItem>([this, name](Use use) -> Lexical {
      if (name == names::substitute) {
        return {select([](const CaseGroup& each) { return Expr::string(each.first().substitute.str()); })};
      }
      return name == names::nil ? textOfNil(use) : name == names::type ? textOfType(use) : Lexical();
    });
  }

  Lexical chooseText() {
    ChosenTexts texts({use_, needs_.keepsString || isNil_, needs_.avoidsDefault, !isNil_, present_ && !isNil()}, site_,
                      schemas_, choices_);
    Lexical text = texts.of(groups_.back());
    for (std::size_t index = groups_.size() - 1; index-- > 0;) {
      text = eitherLexical(groups_[index].when, texts.of(groups_[index]), text);
    }
    if (!isNil_) {
      return text;
    }
    const bool staysValid = text.type != nullptr && isSurelyValid(*text.type, "");
    return {eitherText(*isNil_, Expr::string(""), text.value), staysValid ? text.type : nullptr, text.mayRound};
  }

  void describe(Occurrence& occurrence) {
    occurrence.type = declared_.front().type;
    occurrence.hasType = declared_.front().when;
    for (const CaseGroup& each : groups_) {
      if (hasIdentityConstraints(*each.first().declared)) {
        occurrence.type = each.first().declared;
        occurrence.hasType =
            select([&](const CaseGroup& other) { return Expr::boolean(other.first().declared == occurrence.type); });
        break;
      }
    }
    occurrence.isNil = isNil();
    if (text_ && use_ > Use::Emptiness) {
      occurrence.text = [value = text_->value] { return value; };
      occurrence.isSpelled = use_ == Use::Spelling;
      occurrence.isTested = use_ >= Use::Truth;
      if (occurrence.type->nillable && !isNil_ && text_->type == nullptr) {
        occurrence.isNil = isEmptyText(text_->value);
      }
    }
    for (Items* items : llvm::make_second_range(lists_)) {
      items->describe(occurrence.children);
    }
  }

  InputWhole& whole_;
  Schemas& schemas_;
  Contents& contents_;
  Choices& choices_;
  std::vector<Declared> declared_;
  InputSite site_;
  /// That it and all around it are there.
  Expr present_;
  std::vector<Case> allCases_;
  Needs needs_;
  std::vector<CaseGroup> groups_;
  std::unique_ptr<ChosenCounts> counts_;
  /// Nothing if being nil shows in nothing but an empty text.
  std::optional<Expr> isNil_;
  std::map<std::pair<std::string, bool>, Expr> flags_;
  std::map<QName, Items*> lists_;
  Use use_ = Use::Emptiness;
  std::optional<Lexical> text_;
};

} // namespace

std::shared_ptr<ValidInput> validInput(const Type& type, const QName& element, const InputSite& site, Schemas& schemas,
                                       Choices& choices) {
  const auto whole = std::make_shared<InputWhole>(InputWhole{schemas, choices});
  whole->self = whole;
  return whole->shared<ValidInput>(
      whole->add<InputTree>(*whole, std::vector{Declared{Expr(), &type, !element.empty()}}, site, Expr()));
}

} // namespace lowerc::xml
