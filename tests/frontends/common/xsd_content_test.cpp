// Complex types: which children valid input has, and which trees are valid.
#include "frontends/common/xsd/instances.h"
#include "ir/core/strings.h"
#include "tests/support/schema_trees.h"
#include "tests/support/texts.h"

#include <random>

namespace lowerc::test::xsd_content {
namespace {

using ir::Expr;
using Outcomes = std::set<std::string>;

xml::QName own(const std::string& local) {
  return {local.starts_with('@') ? "" : "urn:t", local};
}

/// Whether the first item of each list is there, in all the ways in which input can have them together.
Outcomes presences(TestSchema& schema, const std::vector<xml::QName>& names, int guesses = 0) {
  xml::Needs needs;
  for (const xml::QName& name : names) {
    needs.lists[name] = {};
  }
  TestInput input(schema, needs);
  std::vector<Expr> answers;
  answers.reserve(names.size());
  for (const xml::QName& name : names) {
    answers.push_back(input.tree->list(name)->has(1));
  }
  input.tree->finish();
  CHECK(input.choices.guesses == guesses);
  return input.choices.outcomes(answers);
}

/// A content model over the letters `a` to `c`, in XSD and as a regular expression.
std::pair<std::string, std::string> randomContent(std::mt19937& random, int depth) {
  const std::vector<std::array<std::string, 3>> repeats = {
      {"1", "1", ""},          {"1", "1", ""},      {"0", "1", "?"},  {"0", "unbounded", "*"},
      {"1", "unbounded", "+"}, {"0", "2", "{0,2}"}, {"2", "2", "{2}"}};
  const auto& [least, most, suffix] = repeats[random() % (depth == 0 ? repeats.size() : repeats.size() - 1)];
  const std::string occurs = " minOccurs='" + least + "' maxOccurs='" + most + "'";
  if (depth == 0 || random() % 4 == 0) {
    const std::string name(1, static_cast<char>('a' + random() % 3));
    return {"<element name='" + name + "' type='string'" + occurs + "/>", name + suffix};
  }
  const std::string kind = random() % 2 == 0 ? "choice" : "sequence";
  const auto [first, firstWords] = randomContent(random, depth - 1);
  const auto [second, secondWords] = randomContent(random, depth - 1);
  return {"<" + kind + occurs + ">" + first + second + "</" + kind + ">",
          "(" + firstWords + (kind == "choice" ? "|" : "") + secondWords + ")" + suffix};
}

std::vector<std::string> wordsUpTo(std::size_t length) {
  std::vector<std::string> words = {""};
  for (std::size_t next = 0; words[next].size() < length; ++next) {
    for (const char letter : {'a', 'b', 'c'}) {
      words.push_back(words[next] + letter);
    }
  }
  return words;
}

/// The numbers of `a` and `b` in the words of the particle, each up to `cap`.
std::set<std::pair<int, int>> numbersIn(const xml::Particle& particle, int cap) {
  using Numbers = std::set<std::pair<int, int>>;
  const auto sums = [&](const Numbers& left, const Numbers& right) {
    Numbers all;
    for (const auto& [a, b] : left) {
      for (const auto& other : right) {
        all.emplace(std::min(a + other.first, cap), std::min(b + other.second, cap));
      }
    }
    return all;
  };
  const bool isChoice = particle.kind == xml::Particle::Kind::Choice;
  Numbers once =
      isChoice ? Numbers() : Numbers{{particle.name.local == "a" ? 1 : 0, particle.name.local == "b" ? 1 : 0}};
  for (const xml::Particle& part : particle.parts) {
    if (isChoice) {
      once.merge(numbersIn(part, cap));
    } else {
      once = sums(once, numbersIn(part, cap));
    }
  }
  Numbers all;
  Numbers power = {{0, 0}};
  for (int round = 0; round <= std::min(particle.most, 2 * cap + 2); ++round, power = sums(power, once)) {
    if (round >= particle.least) {
      all.insert(power.begin(), power.end());
    }
  }
  return all;
}

TEST_CASE("input has children in exactly the numbers that a random content model allows") {
  for (int seed = 0; seed < randomRounds(150); ++seed) {
    std::mt19937 random(seed);
    const auto [content, words] = randomContent(random, 3);
    CAPTURE(words);
    TestSchema schema(recordElement("r", content));
    const bool isCounted = seed % 3 == 0;
    const int cap = isCounted ? 3 : 2;
    TestInput input(schema, {{{own("a"), {2, isCounted}}, {own("b"), {2}}}});
    const auto upToCap = [&](const std::string& name, bool byCount) {
      const xml::ListPtr list = input.tree->list(own(name));
      const Expr hasMore =
          byCount ? Expr::apply(ir::Op::Greater, {list->count(), Expr::number(2)}) : Expr::boolean(false);
      return ifThenElse(
          hasMore, Expr::number(3),
          ifThenElse(list->has(2), Expr::number(2), ifThenElse(list->has(1), Expr::number(1), Expr::number(0))));
    };
    const std::vector<Expr> answers = {upToCap("a", isCounted), upToCap("b", false)};
    Outcomes expected;
    for (const auto& [a, b] : numbersIn(schema.element().content, cap)) {
      expected.insert(std::to_string(a) + " " + std::to_string(std::min(b, 2)));
    }
    CHECK(input.choices.outcomes(answers, {"0", "1", "2", "3", "4", "8"}) == expected);
    CHECK((isCounted || (input.choices.assumed.empty() && input.choices.guesses == 0)));
  }
}

TEST_CASE("a tree is never judged wrongly against a random content model, and mostly judged") {
  int unknown = 0;
  int total = 0;
  for (int seed = 0; seed < randomRounds(40); ++seed) {
    std::mt19937 random(seed);
    const auto [content, words] = randomContent(random, 2);
    CAPTURE(words);
    TestSchema schema(recordElement("r", content));
    for (const std::string& word : wordsUpTo(3)) {
      CAPTURE(word);
      std::string document = "<r>";
      for (const char letter : word) {
        document += std::string{'<', letter, '/', '>'};
      }
      const std::string verdict = validityOfDocument(schema, document + "</r>");
      CHECK(verdict != (ir::matches(word, words) ? "invalid" : "valid"));
      unknown += verdict == "unknown" ? 1 : 0;
      ++total;
    }
  }
  CHECK(unknown * 5 < total);
}

TEST_CASE("wide content costs one choice for each optional element, and one for a choice") {
  xml::Needs needs;
  for (int index = 0; index < 100; ++index) {
    needs.lists[own("f" + std::to_string(index))] = {};
  }
  const auto choicesFor = [&](const std::string& content) {
    TestSchema schema(recordElement("r", content));
    TestInput input(schema, needs);
    for (const auto& asked : needs.lists) {
      input.tree->list(asked.first)->has(1);
    }
    CHECK(input.choices.assumed.empty());
    CHECK(input.choices.guesses == 0);
    return input.choices.names;
  };
  const std::string fields = chained("<element name='f%0' type='int'/>", 100);
  CHECK(choicesFor(replaceAll(fields, "/>", " minOccurs='0'/>")).size() == 100);
  CHECK(choicesFor("<choice>" + fields + "</choice>") == std::vector<std::string>{"r choice"});
  CHECK(choicesFor("<choice maxOccurs='unbounded'>" + fields + "</choice>").size() == 101);
  CHECK(choicesFor(fields).empty());
}

TEST_CASE("children are not written out without measure") {
  TestSchema schema(recordElement("r", "<sequence minOccurs='900' maxOccurs='900'><element name='a' minOccurs='0'/>"
                                       "<element name='b' minOccurs='900' maxOccurs='900'/></sequence>"));
  CHECK_THROWS_WITH(xml::arrange(schema.element().content, {{own("a"), 1}}, [](const xml::Particle&) { return true; }),
                    "an element must have more than 200000 children");
}

TEST_CASE("substitution groups are transitive, and keep out abstract and blocked elements") {
  const std::string group =
      "<complexType name='B'/><complexType name='D'><complexContent><extension "
      "base='t:B'/></complexContent></complexType>"
      "<element name='car' substitutionGroup='t:head' abstract='true'/>"
      "<element name='van' substitutionGroup='t:car'/><element name='bus' type='t:D' substitutionGroup='t:head'/>" +
      recordElement("r", "<element ref='t:head'/>");
  const std::vector<xml::QName> names = {own("head"), own("car"), own("van"), own("bus")};
  TestSchema open("<element name='head' type='t:B' abstract='true'/>" + group);
  CHECK(presences(open, names) == Outcomes{"false false true false", "false false false true"});
  CHECK(open.schemas.substitutes(own("van"), own("head")));
  CHECK(!open.schemas.substitutes(own("head"), own("van")));
  TestSchema narrow("<element name='head' type='t:B' block='extension'/>" + group);
  CHECK(presences(narrow, names) == Outcomes{"true false false false", "false false true false"});
  TestSchema closed("<element name='head' type='t:B' block='substitution'/>" + group);
  CHECK(presences(closed, names) == Outcomes{"true false false false"});
}

TEST_CASE("a derived type may take the place of a complex or a simple one") {
  const std::string types =
      "<complexType name='B'><sequence><element name='a' type='int'/></sequence></complexType>"
      "<complexType name='D'><complexContent><extension base='t:B'><sequence><element name='b' type='int'/></sequence>"
      "<attribute name='k' use='required'/></extension></complexContent></complexType>"
      "<complexType name='Money'><simpleContent><extension base='int'><attribute "
      "name='k'/></extension></simpleContent></complexType>";
  TestSchema schema("<element name='r' type='t:B'/>" + types);
  CHECK(presences(schema, {own("b"), own("@k")}) == Outcomes{"false false", "true true"});
  CHECK(TestInput(schema, {{{own("a"), {}}}}).choices.names.empty());
  CHECK(validityOfDocument(schema, "<r xsi:type='t:D' k=''><a>1</a><b>2</b></r>") == "valid");
  CHECK(validityOfDocument(schema, "<r k=''><a>1</a><b>2</b></r>") == "invalid");
  CHECK(validityOfDocument(schema, "<r xsi:type='t:Money'>1</r>") == "invalid");
  TestSchema blocked("<element name='r' type='t:B' block='#all'/>" + types);
  CHECK(presences(blocked, {own("b")}) == Outcomes{"false"});
  TestSchema simple("<element name='r' type='decimal'/>" + types);
  CHECK(presences(simple, {own("@k")}) == Outcomes{"false", "true"});
  CHECK(validityOfDocument(simple, "<r xsi:type='byte'>100</r>") == "valid");
  CHECK(validityOfDocument(simple, "<r xsi:type='byte'>300</r>") == "invalid");
}

TEST_CASE("a wildcard admits the names of its namespaces") {
  TestSchema schema(
      recordElement("r", "<element name='a' type='int'/><any namespace='##other' processContents='lax' minOccurs='0'/>",
                    "<anyAttribute namespace='##local' processContents='skip'/>"));
  CHECK(presences(schema, {{"urn:o", "x"}, {"urn:o", "y"}, own("b")}) ==
        Outcomes{"false false false", "true false false", "false true false"});
  CHECK(presences(schema, {own("@k"), {"urn:o", "@k"}}) == Outcomes{"false false", "true false"});
  CHECK(validityOfDocument(schema, "<r k=''><a>1</a><o:x><y/></o:x></r>") == "valid");
  CHECK(validityOfDocument(schema, "<r><o:x/><a>1</a></r>") == "invalid");
  CHECK(validityOfDocument(schema, "<r><a>1</a><b/></r>") == "invalid");
  CHECK(validityOfDocument(schema, "<r o:k=''><a>1</a></r>") == "invalid");
}

TEST_CASE("anyType really holds anything, but a type that nothing defines is guessed at and warned of once") {
  TestSchema any("<element name='r'/>");
  CHECK(presences(any, {own("a"), xml::names::splitText}).size() == 4);
  TestSchema missing("<element name='r' type='t:Missing'/>");
  CHECK(presences(missing, {own("a")}, 1).size() == 2);
  CHECK(validityOfDocument(missing, "<r/>") == "unknown");
  TestSchema deep(
      recordElement("r", recordElement("a", "<element name='b' type='t:Missing'/><element name='c' type='t:Missing'/>"),
                    "<attribute ref='xml:lang'/>"));
  deep.element();
  CHECK(deep.warnings.all().size() == 1);
  CHECK(validityOfDocument(deep, "<r xml:lang='not a language'><a><b/><c/></a></r>") == "invalid");
}

TEST_CASE("an assertion is not ignored") {
  TestSchema schema(recordElement("r", "<element name='a' type='int' minOccurs='0'/>", "<assert test='t:a'/>"));
  CHECK(presences(schema, {own("a")}, 1).size() == 2);
  CHECK(validityOfDocument(schema, "<r/>") == "unknown");
}

TEST_CASE("a nil element has its attributes and nothing else") {
  TestSchema schema(
      replaceAll(recordElement("r", "<element name='a' type='int'/>", "<attribute name='k' use='required'/>"),
                 "name='r'", "name='r' nillable='true'"));
  CHECK(presences(schema, {own("a"), own("@k")}) == Outcomes{"false true", "true true"});
  CHECK(validityOfDocument(schema, "<r k='' xsi:nil='1'/>") == "valid");
  CHECK(validityOfDocument(schema, "<r k='' xsi:nil='false'/>") == "invalid");
  CHECK(validityOfDocument(schema, "<r k='' xsi:nil='true'><a>1</a></r>") == "invalid");
  CHECK(validityOfDocument(schema, "<r k=''><a xsi:nil='true'/></r>") == "invalid");
  CHECK(validityOfDocument(schema, "<r k=''>text<a>1</a></r>") == "invalid");
}

TEST_CASE("an included schema without a namespace takes that of the including one, and can be redefined") {
  const std::string included =
      "<x:schema xmlns:x='http://www.w3.org/2001/XMLSchema' elementFormDefault='qualified'>"
      "<x:complexType name='B'><x:sequence><x:element name='a' type='U'/></x:sequence><x:attributeGroup "
      "ref='G'/></x:complexType>"
      "<x:simpleType name='U'><x:union memberTypes='N'/></x:simpleType><x:simpleType name='N'><x:restriction "
      "base='x:int'/></x:simpleType>"
      "<x:attribute name='v'/><x:attributeGroup name='G'><x:attribute ref='v' fixed='1'/></x:attributeGroup>"
      "<x:element name='r' type='B'/></x:schema>";
  TestSchema schema("<include schemaLocation='c.xsd'/>", {{"c.xsd", included}});
  CHECK(validityOfDocument(schema, "<r t:v='1'><a>1</a></r>") == "valid");
  CHECK(validityOfDocument(schema, "<r t:v='2'><a>1</a></r>") == "invalid");
  CHECK(validityOfDocument(schema, "<r><a>x</a></r>") == "invalid");
  CHECK(schema.warnings.all().empty());
  TestSchema redefined(
      "<redefine schemaLocation='c.xsd'><complexType name='B'><complexContent><extension base='t:B'>"
      "<sequence><element name='b' type='int'/></sequence></extension></complexContent></complexType></redefine>",
      {{"c.xsd", included}});
  CHECK(presences(redefined, {own("a"), own("b")}) == Outcomes{"true true"});
}

std::string withUniqueItems(const std::string& type) {
  return replaceAll(recordElement("r", "<element name='i' type='" + type + "' minOccurs='2' maxOccurs='unbounded'/>"),
                    "</complexType>",
                    "</complexType><unique name='u'><selector xpath='t:i'/><field xpath='.'/></unique>");
}

TEST_CASE("unique holds between the items that are asked for, by their values") {
  TestSchema schema(withUniqueItems("int"));
  TestInput input(schema, {{{own("i"), {2}}}});
  const xml::ListPtr items = input.tree->list(own("i"));
  const std::vector<Expr> texts = {items->item(1)->text(xml::Use::Spelling).value,
                                   items->item(2)->text(xml::Use::Number).value};
  input.tree->finish();
  CHECK(input.choices.guesses == 0);
  CHECK(input.choices.outcomes(texts, {"1", "01", "2"}) == Outcomes{"1 2", "01 2", "2 1"});
  CHECK(validityOfDocument(schema, "<r><i>1</i><i>2</i><i>3</i></r>") == "valid");
  CHECK(validityOfDocument(schema, "<r><i>1</i><i>2</i><i>01</i></r>") == "invalid");
}

TEST_CASE("few possible keys make a count approximate") {
  for (const std::string type : {"boolean", "string"}) {
    TestSchema schema(withUniqueItems(type));
    TestInput input(schema, {{{own("i"), {1, true}}}});
    input.tree->list(own("i"))->count();
    input.tree->finish();
    CHECK(input.choices.guesses == (type == "boolean" ? 1 : 0));
  }
}

TEST_CASE("keys, references and IDs are validated") {
  TestSchema keyed(replaceAll(
      recordElement("r",
                    "<element name='i' maxOccurs='9'><complexType><attribute name='k' type='int'/><attribute name='to' "
                    "type='int'/>"
                    "<attribute name='id' type='ID'/><attribute name='ref' type='IDREF'/></complexType></element>"),
      "</sequence></complexType>",
      "</sequence></complexType><key name='k'><selector xpath='.//t:i'/><field xpath='@k'/></key>"
      "<keyref name='f' refer='t:k'><selector xpath='t:*'/><field xpath='@to'/></keyref>"));
  CHECK(validityOfDocument(keyed, "<r><i k='1' to='2' id='a'/><i k='2' ref='a'/></r>") == "valid");
  CHECK(validityOfDocument(keyed, "<r><i k='1'/><i/></r>") == "invalid");
  CHECK(validityOfDocument(keyed, "<r><i k='1' to='2'/></r>") == "invalid");
  CHECK(validityOfDocument(keyed, "<r><i k='1' id='a'/><i k='2' id='a'/></r>") == "invalid");
  CHECK(validityOfDocument(keyed, "<r><i k='1' ref='a'/></r>") == "invalid");
}

} // namespace
} // namespace lowerc::test::xsd_content
