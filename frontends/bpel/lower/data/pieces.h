// XML data as IR fields. Only what something asks of a variable gets a field: a presence bit, a text, or the count of a
// list. What is asked of one variable must be tracked in all that are copied to it, and what is known of its content
// follows from all that is written to it. So the process is lowered in rounds, each using what the earlier ones
// learned, until one learns nothing.
#pragma once

#include "frontends/bpel/read/syntax.h"
#include "frontends/common/trees/tree.h"
#include "ir/build/builder.h"

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>

namespace lowerc::bpel {

/// From a piece to one below it.
struct Step {
  /// The position of the piece that stands for any item of a list.
  static constexpr int anyItem = 0;

  /// As in `xml::Tree::list`.
  xml::QName name;
  int position = 1;
  bool isPart = false;

  static Step part(const std::string& name) { return {{"", name}, 1, true}; }
  auto operator<=>(const Step& other) const = default;
};

/// The least sort that holds every text that a piece gets. Numbers and truth values stand for their plain spelling.
enum class TextKind { None, Boolean, Integer, Decimal, String };

TextKind kindOf(const ir::Sort& sort);
ir::Sort sortOf(TextKind kind);

struct Store;
class Transaction;

/// What the process and its properties ask of a piece. It only grows.
struct Requirements {
  bool presence = false;
  /// Whether the text can be empty, which costs no field where it cannot.
  bool emptiness = false;
  std::optional<xml::Use> text;
  bool hasElements = false;
  /// It has a child piece for every name that it may hold.
  bool names = false;
  /// A property names it, so it has a field whether it needs one or not.
  bool isNamed = false;
  /// These two are for the first item of a list. The cursor holds one later item, and says which.
  bool count = false;
  bool cursor = false;
};

/// What holds of all that is ever written to a piece, as far as that is asked.
struct Facts {
  bool mayExist = false;
  /// It may be missing while its parent is there.
  bool mayLack = false;
  bool hasElements = false;
  /// It can be there with the empty string as its text.
  bool mayBeEmpty = false;
  /// Its text, or text that it is copied to or from, is tested or may be the default of its sort.
  bool mayBeBlank = false;
  /// A copy can make it uninitialised again.
  bool mayBeUnset = false;
  /// It is a part of a simple type, in which the engine may have left the children of a copied element.
  bool mayHoldStrayElements = false;
  TextKind kind = TextKind::None;
  /// As in `xml::Lexical`; nothing before the first text.
  std::optional<const xml::SimpleType*> textType;
  bool mayRound = false;
  /// For the first item of a list: how many there can be.
  int most = 0;
  /// The answers of `xml::Tree::mayPrecede` and `mayHold` that have been asked for.
  std::map<std::pair<xml::QName, xml::QName>, bool> order;
  std::map<xml::NameTest, bool> holds;
};

/// A variable, message part, element or attribute.
struct Piece {
  unsigned id = 0;
  std::string name;
  Store* store = nullptr;
  Piece* parent = nullptr;
  Step step;
  int depth = 0;
  /// For a variable or part: its type, and its element if it is declared by one.
  const xml::Type* declared = nullptr;
  xml::QName element;
  /// It is initialised as a whole, and always has a presence bit.
  bool isUnit = false;
  std::map<Step, Piece*> children;
  /// The names of its lists, in the order in which they became known.
  std::vector<xml::QName> lists;
  Requirements needs;
  Facts facts;

  std::optional<ir::Expr> bitField;
  std::optional<ir::Expr> textField;
  std::optional<ir::Expr> countField;
  std::optional<ir::Expr> cursorField;

  Piece& unit() { return isUnit ? *this : parent->unit(); }
  /// The first item of its list.
  const Piece& first() const { return parent == nullptr || step.isPart ? *this : *parent->children.at({step.name}); }
  /// False within an item that stands for any, unless a cursor holds that.
  bool hasFields() const;
  bool hasBit() const;
  bool isSimple() const { return declared != nullptr && declared->simple && element.empty(); }
  /// The name that XPath sees of a variable or part.
  xml::QName rootName() const;
};

/// A variable, or a record: a message or other data that is written only as a whole.
struct Store {
  Piece* root = nullptr;
  const xml::Message* message = nullptr;
  bool isVariable = false;
  /// The prefix of its name in a property file.
  std::string qualifier;
  ir::Id object = ir::none;
  ir::Origin origin;
  bool isSeenByPartner = false;
  /// Compensation may give its fields the values that they had earlier.
  bool isRestored = false;
  /// Null for a record.
  const Variable* declared = nullptr;

  Piece& part(const xml::Part& which) const { return *root->children.at(Step::part(which.name)); }
  /// The parts of a message, or else the one piece that the store is.
  std::vector<Piece*> parts() const;
  /// All the fields that it has in this round.
  std::vector<ir::Expr> fields() const;
};

/// What a path finds among the later items of a list; see searches.cpp.
struct Search {
  struct Fields {
    ir::Expr isSearched;
    ir::Expr exists;
    /// Zero until the nodes are counted.
    ir::Expr count;
  };

  struct Result {
    ir::Expr exists;
    std::optional<ir::Expr> count;
  };

  std::string name;
  const Piece* holder = nullptr;
  std::set<const Store*> variables;
  /// In this round.
  const xml::XPathStep* firstUse = nullptr;
  /// Whether it stands in several places.
  bool isShared = false;
  /// How many writes to its variables have been lowered.
  int writes = 0;
  std::optional<Fields> fields;
};

class Pieces {
public:
  /// `width` is how many items of a long list are looked at one by one.
  explicit Pieces(int width) : width_(width) {}

  int width() const { return width_; }
  ir::Builder& builder() const { return *builder_; }
  void beginRound(ir::Builder& builder);
  /// Returns whether the round's model is final.
  bool endRound();

  Store& variable(const Variable& declared, const std::string& name, ir::Id object, const ir::Origin& origin);
  Store& record(const xml::Message& message, const std::string& name, ir::Id object, const ir::Origin& origin);
  /// A record that can hold what `other` does.
  Store& recordLike(const Store& other, const std::string& name, ir::Id object, const ir::Origin& origin);
  /// Holds one value that a property computes.
  Store& view(const std::string& name, ir::Id object, const ir::Origin& origin);
  std::map<std::string, Store>& stores() { return stores_; }
  const Piece& operator[](unsigned id) const { return pieces_[id]; }
  /// The one of this name in a property, or null.
  const Piece* named(const std::string& name) const;
  Piece& child(Piece& parent, const Step& step);

  ir::Expr bit(Piece& piece);
  ir::Expr text(Piece& piece);
  /// These two take the first item of a list.
  ir::Expr count(Piece& first);
  ir::Expr cursor(Piece& first);

  /// By key.
  std::map<std::string, Search>& searches() { return searches_; }

  /// Sets a flag that decides which pieces and fields there are.
  void learnShape(bool& flag);
  /// Sets a flag that follows from the shapes.
  void learn(bool& flag);
  void needText(Piece& piece, xml::Use use);
  /// Of the piece and of those above it.
  void needPresence(Piece& piece);
  /// The answer so far to a question about a piece, which all that write to it answer from now on.
  template <class Question>
  bool ask(std::map<Question, bool>& answers, const Question& question) {
    bool isKnown = answers.contains(question);
    learnShape(isKnown);
    return answers[question];
  }
  void widen(Piece& piece, TextKind kind);
  void learnText(Piece& piece, const xml::Lexical& text);
  void learnMost(Piece& first, int most);
  /// Notes that `to` gets the text of `from` and, if `deep`, all its content.
  void noteCopy(Piece& to, Piece& from, bool deep);

  /// A count that is needed before it is known, as earlier rounds have found it.
  int measure(const std::string& what) { return measures_[what]; }
  void measureAtLeast(const std::string& what, int count);

  /// Brings a field up to date that a property computes from a store.
  using Observer = std::function<void(Transaction&)>;
  std::multimap<const Store*, Observer> observers;

  /// Copies nest without end where a variable is copied into itself; below this depth their content is unknown.
  static constexpr int deepestCopy = 24;

private:
  Store& open(Store store, const std::string& name, const xml::Type* type, const xml::QName& element);
  void declareFields(Piece& piece);
  ir::Expr declare(std::optional<ir::Expr>& field, const Piece& piece, const std::string& name, const ir::Sort& sort);
  void mirrorText(Piece& to, Piece& from);
  void mirror(Piece& to, Piece& from);
  ir::Expr presence(Piece& piece);

  int width_;
  ir::Builder* builder_ = nullptr;
  std::deque<Piece> pieces_;
  std::map<std::string, Store> stores_;
  std::map<std::string, Search> searches_;
  std::set<std::tuple<unsigned, unsigned, bool>> knownCopies_;
  std::vector<std::tuple<Piece*, Piece*, bool>> copies_;
  std::map<std::string, int> measures_;
  /// How often `Facts::most` of each piece has been raised.
  std::map<unsigned, int> growths_;
  std::size_t lessons_ = 0;
  bool shapeChanged_ = false;
  std::size_t lessonsAtStart_ = 0;
};

} // namespace lowerc::bpel
