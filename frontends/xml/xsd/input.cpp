// An element of valid input has one of several forms: its own or a substitute's declaration, with the declared type or
// a variant. Forms that agree in all that is asked are one, and a choice is made only among the rest.
#include "frontends/xml/xsd/input.h"

#include "frontends/xml/trees/texts.h"
#include "frontends/xml/xsd/counts.h"
#include "frontends/xml/xsd/identity.h"
#include "frontends/xml/xsd/spellings.h"
#include "frontends/xml/xsd/valid_texts.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::xml {

using namespace ir;

namespace {

/// A declaration that the element may have.
struct Declared {
  Expr when;
  const Type* type;
  /// For a part or variable, for whose element others may stand.
  bool hasSubstitutes = false;
};

struct Form {
  const Type* declared;
  const Type* type;
  /// Empty unless it stands for the declared element.
  QName substitute;
};

/// Forms that agree in all that is asked but the text.
struct Alike {
  Expr when;
  std::vector<Form> forms;
  Projection projection;
  int number = 0;

  const Form& form() const { return forms.front(); }
};

bool holdsElements(const Type& type) {
  return type.opaque || type.hasElements();
}

class NoItems : public List {
public:
  int most() override { return 0; }
  Expr has(int /*position*/) override { return Expr::boolean(false); }
  Expr count() override { return Expr::number(0); }
  TreePtr item(int /*position*/) override { return nullptr; }
  TreePtr anyAfter(int /*skipped*/) override { return nullptr; }
};

/// An item of one of the lists in `names`.
class MarkerItem : public Tree {
public:
  explicit MarkerItem(std::function<Lexical(Use)> make) : make_(std::move(make)) {}

  Lexical text(Use use) override {
    if (!text_) {
      text_ = make_(use);
    }
    return *text_;
  }
  ListPtr list(const QName& /*name*/) override { return std::make_shared<NoItems>(); }
  std::vector<QName> names() override { return {}; }
  bool mayHaveElements() override { return false; }
  bool mayPrecede(const QName& /*first*/, const QName& /*second*/) override { return false; }
  bool mayHold(const NameTest& /*test*/) override { return false; }

private:
  std::function<Lexical(Use)> make_;
  std::optional<Lexical> text_;
};

/// The item trees refer to their parent, so all of one input live as long as any of them is held.
struct InputWhole {
  Schemas& schemas;
  Choices& choices;
  std::vector<std::unique_ptr<Tree>> trees;
  std::vector<std::unique_ptr<List>> lists;
  std::weak_ptr<InputWhole> self;

  template <class Part>
  std::shared_ptr<Part> shared(Part* part) const {
    return {self.lock(), part};
  }
  template <class Part, class... Arguments>
  Part* add(Arguments&&... arguments) {
    auto made = std::make_unique<Part>(std::forward<Arguments>(arguments)...);
    Part* part = made.get();
    if constexpr (std::is_base_of_v<Tree, Part>) {
      trees.push_back(std::move(made));
    } else {
      lists.push_back(std::move(made));
    }
    return part;
  }
};

class InputTree : public ValidInput {
public:
  InputTree(InputWhole& whole, std::vector<Declared> declared, InputSite site, Expr present)
      : whole_(whole), schemas_(whole.schemas), contents_(whole.schemas.contents()), choices_(whole.choices),
        declared_(std::move(declared)), site_(std::move(site)), present_(std::move(present)) {}

  void expect(const Needs& needs) override {
    if (counts_) {
      return;
    }
    needs_ = needs;
    const Question question = questionOf(needs);
    counts_.emplace(question, site_, choices_);
    for (const Declared& declared : declared_) {
      chooseForm(declared, question);
    }
    const auto mayBeNil = [&](const Alike& each) {
      return each.form().type->nillable && (needs.lists.contains(names::nil) || !each.projection.shape.allowsNothing());
    };
    if (llvm::any_of(alikes_, mayBeNil)) {
      const Expr chosen = choices_.choose(site_.path + " is nil", Sort::boolean());
      isNil_ = select([&](const Alike& each) { return Expr::boolean(each.form().type->nillable) && chosen; });
    }
    llvm::for_each(alikes_, [&](Alike& each) { each.number = counts_->add(each.projection); });
  }

  Lexical text(Use use) override {
    expect({});
    if (!text_) {
      // Whether there are text nodes at all depends on the type, so that is not left to a real choice if the type is
      // missing.
      const bool isUnknown = llvm::any_of(allForms(), [](const Form& form) { return form.type->isUnknown; });
      use_ = isUnknown && use == Use::Copy && needs_.lists.contains(names::splitText) ? Use::Number : use;
      text_ = chooseText();
    }
    return *text_;
  }

  ListPtr list(const QName& name) override {
    if (!lists_.contains(name)) {
      lists_[name] = whole_.add<Items>(*this, name);
    }
    return whole_.shared<List>(lists_.at(name));
  }

  std::vector<QName> names() override {
    std::vector<QName> all;
    std::set<QName> seen;
    const auto add = [&](const QName& name) {
      if (seen.insert(name).second) {
        all.push_back(name);
      }
    };
    for (const Form& form : allForms()) {
      llvm::for_each(contents_.namesIn(*form.type), add);
      if (form.type->nillable) {
        add(names::nil);
      }
      if (form.type != form.declared) {
        add(names::type);
      }
    }
    return all;
  }

  bool mayHaveElements() override {
    return llvm::any_of(allForms(), [](const Form& form) { return holdsElements(*form.type); });
  }

  bool mayPrecede(const QName& first, const QName& second) override {
    return llvm::any_of(allForms(),
                        [&](const Form& form) { return contents_.order(*form.type, first, second) != Order::Never; });
  }

  bool mayHold(const NameTest& test) override {
    return llvm::any_of(allForms(), [&](const Form& form) { return contents_.mayHold(*form.declared, test); });
  }

  void finish() override {
    Occurrence root;
    describe(root);
    const Facet identity = identityOf(root, Rest::IsFree, schemas_);
    choices_.assume(identity.possible);
    if (identity.sure != identity.possible) {
      const std::string why = inQuotes(site_.qualifier + site_.path) + " is restricted by " + identity.name +
                              ", which is not applied exactly";
      choices_.assume(identity.sure || choices_.guess(Sort::boolean(), {why, site_.place, true}));
    }
  }

private:
  class Items : public List {
  public:
    Items(InputTree& parent, QName name) : parent_(parent), name_(std::move(name)) {}

    int most() override {
      if (!most_) {
        most_ = 0;
        llvm::for_each(parent_.allForms(),
                       [&](const Form& form) { most_ = std::max(*most_, parent_.occurrences(form, name_).most); });
      }
      return *most_;
    }

    Expr has(int position) override {
      if (!has_.contains(position)) {
        has_[position] = position > most() ? Expr::boolean(false) : parent_.has(name_, position);
      }
      return has_.at(position);
    }

    Expr count() override {
      if (!count_) {
        count_ = most() <= 1 ? ifThenElse(has(1), Expr::number(1), Expr::number(0)) : parent_.count(name_);
      }
      return *count_;
    }

    TreePtr item(int position) override {
      if (!items_.contains(position)) {
        items_[position] = isMarker(name_) ? parent_.markerItem(name_) : parent_.item(name_, position, has(position));
      }
      return parent_.whole_.shared(items_.at(position));
    }

    TreePtr anyAfter(int skipped) override {
      return isMarker(name_) ? item(1) : parent_.whole_.shared<Tree>(parent_.anyItem(name_, skipped));
    }

    /// Adds the items that have been asked for.
    void describe(std::vector<Occurrence>& siblings) {
      if (count_ && most() > 1) {
        has(1);
      }
      for (const auto& [position, present] : has_) {
        if (isMarker(name_) || present.isFalse()) {
          continue;
        }
        Occurrence occurrence{.name = name_, .present = present, .isCounted = count_ && most() > 1};
        item(position);
        static_cast<InputTree*>(items_.at(position))->describe(occurrence);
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

  static bool isMarker(const QName& name) {
    return !names::isOfNodes(name) || name == names::nil || name == names::type;
  }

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

  std::vector<Form> formsOf(const Declared& declared) const {
    std::vector<std::pair<const Type*, QName>> declarations;
    const Node* head = declared.hasSubstitutes ? declared.type->declaration : nullptr;
    if (head == nullptr) {
      declarations.emplace_back(declared.type, QName());
    } else {
      for (const Node* member : schemas_.substitutesOf(*head)) {
        declarations.emplace_back(member == head ? declared.type : &schemas_.typeOfDeclaration(member),
                                  member == head ? QName() : schemas_.nameOf(*member));
      }
    }
    std::vector<Form> forms;
    for (const auto& [type, substitute] : declarations) {
      for (const Type* variant : schemas_.variantsOf(*type)) {
        forms.push_back({type, variant, substitute});
      }
    }
    return forms;
  }

  const std::vector<Form>& allForms() {
    if (allForms_.empty()) {
      for (const Declared& declared : declared_) {
        const std::vector<Form> forms = formsOf(declared);
        llvm::append_range(allForms_, forms.empty() ? std::vector{Form{declared.type, declared.type}} : forms);
      }
    }
    return allForms_;
  }

  Occurs occurrences(const Form& form, const QName& name) {
    const Type& type = *form.type;
    if (name == names::nil) {
      return {0, type.nillable || (type.opaque && type.declaration == nullptr) ? 1 : 0};
    }
    if (name == names::type) {
      const bool isOfAttribute = type.declaration != nullptr && type.declaration->name.local == "attribute";
      return {form.type != form.declared ? 1 : 0, (!type.name.empty() || type.opaque) && !isOfAttribute ? 1 : 0};
    }
    if (name == names::substitute) {
      return form.substitute.empty() ? Occurs() : Occurs{1, 1};
    }
    if (name == names::splitText) {
      return {0, holdsElements(type) ? 1 : 0};
    }
    return name == names::remainder ? Occurs{1, 1} : contents_.occurrences(type, name);
  }

  bool agreeOn(const QName& name, const Form& left, const Form& right) {
    if (occurrences(left, name) != occurrences(right, name)) {
      return false;
    }
    if (isMarker(name)) {
      return name == names::type ? left.type->name == right.type->name
                                 : name != names::substitute || left.substitute == right.substitute;
    }
    const std::vector<const Type*> first = contents_.typesOfItems(*left.type, name, 1, unbounded);
    const std::vector<const Type*> second = contents_.typesOfItems(*right.type, name, 1, unbounded);
    return std::equal(first.begin(), first.end(), second.begin(), second.end(),
                      [](const Type* one, const Type* other) { return areAlike(*one, *other); });
  }

  bool agree(const Alike& known, const Form& form, const Projection& projection) {
    const Form& other = known.form();
    const bool sameIdentity = other.declared == form.declared ||
                              (!hasIdentityConstraints(*other.declared) && !hasIdentityConstraints(*form.declared));
    return known.projection == projection && other.type->nillable == form.type->nillable && sameIdentity &&
           llvm::all_of(needs_.lists, [&](const auto& asked) { return agreeOn(asked.first, other, form); });
  }

  void chooseForm(const Declared& declared, const Question& question) {
    std::vector<Alike> found;
    for (const Form& form : formsOf(declared)) {
      Projection projection = project(*form.type, question, contents_);
      if (projection.shape.isImpossible()) {
        continue;
      }
      const auto known = llvm::find_if(found, [&](const Alike& each) { return agree(each, form, projection); });
      if (known != found.end()) {
        known->forms.push_back(form);
      } else {
        found.push_back({declared.when, {form}, std::move(projection)});
      }
    }
    if (found.empty()) {
      // All that could stand here is abstract, but a partner may know more types and elements than we do.
      const std::string why =
          "the schemas allow no " + inQuotes(site_.qualifier + site_.path) + ", since something in it is abstract";
      choices_.assume(!(present_ && declared.when) || choices_.guess(Sort::boolean(), {why, site_.place}));
      found.push_back({declared.when, {{declared.type, declared.type}}, project(*declared.type, question, contents_)});
    }
    if (found.size() > 1) {
      const Expr choice = choices_.choose(site_.path + " type", Sort::range(1, std::ssize(found)));
      for (int index = 0; index < std::ssize(found); ++index) {
        found[index].when = declared.when && equal(choice, Expr::number(index + 1));
      }
    }
    llvm::append_range(alikes_, found);
  }

  /// What `make` gives for the form that has been chosen.
  Expr select(const std::function<Expr(const Alike&)>& make) {
    expect({});
    std::vector<Expr> values;
    llvm::transform(alikes_, std::back_inserter(values), make);
    Expr value = values.back();
    for (std::size_t index = values.size() - 1; index-- > 0;) {
      value = eitherText(alikes_[index].when, values[index], value);
    }
    return value;
  }

  /// A truth value that is chosen or guessed once.
  Expr flag(const std::string& name, bool isGuess) {
    if (!flags_.contains({name, isGuess})) {
      flags_[{name, isGuess}] =
          isGuess ? choices_.guess(Sort::boolean(), doubtOfOpenContent(site_)) : choices_.choose(name, Sort::boolean());
    }
    return flags_.at({name, isGuess});
  }

  Expr isNil() const { return isNil_.value_or(Expr::boolean(false)); }

  bool isExpected(const QName& name, int position) const {
    const auto asked = needs_.lists.find(name);
    return asked != needs_.lists.end() && (asked->second.count || position <= asked->second.positions);
  }

  Expr has(const QName& name, int position) {
    return select([&](const Alike& each) {
      const Type& type = *each.form().type;
      const Occurs occurs = occurrences(each.form(), name);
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
      if (name == names::splitText) {
        return !isNil() && flag(site_.path + " has split text", type.isUnknown);
      }
      const bool isGuess = isMarker(name) ? type.opaque && !(name == names::nil && type.nillable)
                                          : contents_.admissionOfAttribute(type, name).isUnsure;
      Expr isThere = position > 1 ? lists_.at(name)->has(position - 1) : Expr();
      isThere = isThere && flag(pathOfItem(site_, name, position) + "?", isGuess);
      return name == names::nil ? isNil() || isThere : isThere;
    });
  }

  Expr count(const QName& name) {
    expect({});
    Items& items = *lists_.at(name);
    if (isAttribute(name) || !isExpected(name, unbounded)) {
      const int known = needs_.lists.contains(name) ? needs_.lists.at(name).positions : 0;
      Expr total = clamped(choices_.guess(Sort::integer(), {doubtOfOpenContent(site_).why, site_.place, true}),
                           {std::min(known, items.most()), items.most()});
      for (int position = known; position > 0; --position) {
        total = ifThenElse(items.has(position), total, Expr::number(position - 1));
      }
      return total;
    }
    const auto ownCount = [&](const Alike& each) {
      return counts_->count(each.number, name, occurrences(each.form(), name));
    };
    return ifThenElse(isNil(), Expr::number(0), select(ownCount));
  }

  /// Adds the types, among which a guess chooses.
  void addDeclared(std::vector<Declared>& all, Expr when, const std::vector<const Type*>& types,
                   const std::string& path) {
    for (const Type* const& type : types) {
      Expr own = when;
      if (&type != &types.back()) {
        const Expr isIt = choices_.guess(
            Sort::boolean(),
            {"which declaration " + inQuotes(site_.qualifier + path) + " has is not known", site_.place, true});
        own = when && isIt;
        when = when && !isIt;
      }
      const auto known = llvm::find_if(all, [&](const Declared& each) { return areAlike(*each.type, *type); });
      if (known != all.end()) {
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
    return whole_.add<InputTree>(whole_, std::move(declared), InputSite{path, site_.qualifier, site_.place},
                                 present_ && present);
  }

  Tree* item(const QName& name, int position, const Expr& present) {
    const std::string path = pathOfItem(site_, name, position);
    if (!isExpected(name, position)) {
      return anyItem(name, position - 1);
    }
    std::vector<Declared> declared;
    for (const Alike& each : alikes_) {
      if (position <= occurrences(each.form(), name).most) {
        addDeclared(declared, each.when, contents_.typesOfItems(*each.form().type, name, position, position), path);
      }
    }
    return child(std::move(declared), path, present);
  }

  InputTree* anyItem(const QName& name, int skipped) {
    std::vector<const Type*> types;
    for (const Form& form : allForms()) {
      for (const Type* type : contents_.typesOfItems(*form.type, name, skipped + 1, unbounded)) {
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
        alikes_, [](const Alike& each) { return !each.form().type->nillable && each.form().type->opaque; });
    const Expr isTrue = isNil() || (isUndeclared ? flag(site_.path + " is nil", true) : Expr::boolean(false));
    const SimpleType* type = &*schemas_.builtIn("boolean").text;
    if (use != Use::Spelling) {
      return {isTrue, type};
    }
    const Expr digit = ifThenElse(isTrue, Expr::string("1"), Expr::string("0"));
    return {ifThenElse(flag(site_.path + "/@nil is a digit", false), digit, asString(isTrue)), type};
  }

  Lexical textOfType(Use use) {
    const Doubt doubt{"which type " + inQuotes(site_.qualifier + site_.path) + " names is not known", site_.place,
                      true};
    const Expr local = select([&](const Alike& each) {
      const Type& type = *each.form().type;
      const Expr own = Expr::string(type.name.empty() ? "anyType" : type.name.local);
      // Any simple type that restricts it may be named too.
      const bool isOpen = use == Use::Spelling && (type.opaque || type.simple);
      return isOpen ? ifThenElse(choices_.guess(Sort::boolean(), doubt), choices_.guess(Sort::string(), doubt), own)
                    : own;
    });
    if (use != Use::Spelling) {
      return {local};
    }
    const Expr prefix = choices_.choose(site_.path + "/@type prefix", Sort::string());
    choices_.assume(Expr::apply(Op::Matches, {prefix, Expr::string("([A-Za-z_][A-Za-z0-9_.-]*:)?")}));
    return {Expr::apply(Op::Concat, {prefix, local})};
  }

  Tree* markerItem(const QName& name) {
    expect({});
    if (name == names::remainder) {
      return child({}, site_.path + "/node()", Expr());
    }
    return whole_.add<MarkerItem>([this, name](Use use) -> Lexical {
      if (name == names::substitute) {
        return {select([](const Alike& each) { return Expr::string(each.form().substitute.str()); })};
      }
      return name == names::nil ? textOfNil(use) : name == names::type ? textOfType(use) : Lexical();
    });
  }

  /// Whether all the texts of the second type are texts of the first.
  static bool hasTextsOf(const Type& wide, const Type& narrow) {
    if (wide.isUnknown != narrow.isUnknown || (narrow.valueIfEmpty && !wide.valueIfEmpty)) {
      return false;
    }
    if (wide.text) {
      return narrow.text && (&wide == &narrow || isNarrower(*narrow.text, *wide.text));
    }
    return wide.mixed || wide.opaque ||
           (!narrow.text && !narrow.mixed && !narrow.opaque && (wide.hasElements() || !narrow.hasElements()));
  }

  Lexical spaceBetweenElements() {
    static const SimpleType spaces{.enumeration = {""}, .builtIn = "token"};
    if (use_ != Use::Spelling) {
      return {ifThenElse(flag(site_.path + " has white space", false), Expr::string(" "), Expr::string("")), &spaces};
    }
    const Expr text = choices_.choose(site_.path, Sort::string());
    choices_.assume(isWhiteSpace(text));
    return {text, &spaces};
  }

  Lexical textOf(const Type& type) {
    static const SimpleType unknown;
    static const SimpleType nothing{.enumeration = {""}, .builtIn = "string"};
    for (const auto& [known, text] : texts_) {
      if (known->nillable == type.nillable && hasTextsOf(*known, type) && hasTextsOf(type, *known)) {
        return text;
      }
    }
    Lexical text{Expr::string(""), &nothing};
    if (type.text || type.mixed || type.opaque) {
      const SimpleType& own = type.text ? *type.text : type.isUnknown ? unknown : *schemas_.builtIn("string").text;
      const bool mayBeEmpty = type.valueIfEmpty || (type.nillable && !isNil_);
      text = chooseValidText(
          own, {use_, needs_.keepsString || isNil_, needs_.avoidsDefault, mayBeEmpty, present_ && !isNil()}, site_,
          choices_);
    } else if (type.hasElements()) {
      text = spaceBetweenElements();
    }
    return texts_.emplace_back(&type, text).second;
  }

  static Lexical either(const Expr& condition, const Lexical& then, const Lexical& otherwise) {
    const bool areTyped = then.type != nullptr && otherwise.type != nullptr;
    const SimpleType* type = !areTyped                                 ? nullptr
                             : isNarrower(*otherwise.type, *then.type) ? then.type
                             : isNarrower(*then.type, *otherwise.type) ? otherwise.type
                                                                       : nullptr;
    return {eitherText(condition, then.value, otherwise.value), type, then.mayRound || otherwise.mayRound};
  }

  Lexical textOf(const Alike& alike) {
    std::vector<const Type*> widest;
    for (const Form& form : alike.forms) {
      if (llvm::none_of(widest, [&](const Type* known) { return hasTextsOf(*known, *form.type); })) {
        std::erase_if(widest, [&](const Type* known) { return hasTextsOf(*form.type, *known); });
        widest.push_back(form.type);
      }
    }
    const Expr choice =
        widest.size() > 1 ? choices_.choose(site_.path + " type", Sort::range(1, std::ssize(widest))) : Expr();
    Lexical text = textOf(*widest.front());
    for (int index = 1; index < std::ssize(widest); ++index) {
      text = either(equal(choice, Expr::number(index + 1)), textOf(*widest[index]), text);
    }
    return text;
  }

  Lexical chooseText() {
    Lexical text = textOf(alikes_.back());
    for (std::size_t index = alikes_.size() - 1; index-- > 0;) {
      text = either(alikes_[index].when, textOf(alikes_[index]), text);
    }
    if (!isNil_) {
      return text;
    }
    const bool staysValid = text.type != nullptr && doubtsAbout(*text.type, "").empty();
    return {eitherText(*isNil_, Expr::string(""), text.value), staysValid ? text.type : nullptr, text.mayRound};
  }

  void describe(Occurrence& occurrence) {
    occurrence.type = declared_.front().type;
    occurrence.hasType = declared_.front().when;
    for (const Alike& each : alikes_) {
      if (hasIdentityConstraints(*each.form().declared)) {
        occurrence.type = each.form().declared;
        occurrence.hasType =
            select([&](const Alike& other) { return Expr::boolean(other.form().declared == occurrence.type); });
        break;
      }
    }
    occurrence.isNil = isNil();
    if (text_ && use_ > Use::Emptiness) {
      occurrence.text = [value = text_->value] { return value; };
      occurrence.isSpelled = use_ == Use::Spelling;
      occurrence.isTested = use_ >= Use::Number;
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
  std::vector<Form> allForms_;
  Needs needs_;
  std::vector<Alike> alikes_;
  std::optional<ChosenCounts> counts_;
  /// Nothing if being nil shows in nothing but an empty text.
  std::optional<Expr> isNil_;
  std::map<std::pair<std::string, bool>, Expr> flags_;
  std::map<QName, Items*> lists_;
  Use use_ = Use::Emptiness;
  std::vector<std::pair<const Type*, Lexical>> texts_;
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
