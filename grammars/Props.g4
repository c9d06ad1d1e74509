// Property files. docs/properties.md explains them.
grammar Props;
import Words;

// A name that goes on as an XPath. frontends/properties/path_lexer.h makes these.
tokens { PATH }

file: ((predicate | group | eventName | property | quantified | fair) ';'?)* EOF;

predicate: 'predicate' name '=' formula;
group: 'group' own=name '=' '{' members+=name (',' members+=name)* '}';
fair: 'fair' formula;
eventName: 'event' name parameters? '=' events;
property
  : kind=('property' | 'assume') name parameters? ('where' restriction=comparisons)? (':' | '=')
    (automaton | quantified | pattern | formula);
parameters: '(' name (',' name)* ')';
comparisons: term ops+=('=' | '!=') term ('and' term ops+=('=' | '!=') term)*;

events: event ('or' event)*;
event: name arguments? narrowing*;
arguments: '(' (term (',' term)*)? ')';
narrowing: how=('by' | 'on' | 'with') (name | STRING);

automaton: 'automaton' '{' 'start' first=name ';'? (marking ';'?)+ (edge ';'?)* '}';
marking: kind=('accepting' | 'offending') name (',' name)*;
edge: from+=name (',' from+=name)* '->' to=name ('on' events ('when' formula)? | 'when' formula);

pattern
  : (kind=('never' | 'eventually') events | events kind='precedes' events | events kind='responds' 'to' events) scope?;
scope
  : 'before' closing=events
  | 'after' opening=events (isOpenEnded='until' closing=events)?
  | 'between' opening=events 'and' closing=events;

quantified
  : ('for' 'events' '{' letter (',' letter)* '}')? 'show' quantifier=('all' | 'no') 'executions' 'satisfy' regular;
regular: sequence ('|' sequence)*;
sequence: repetition (';' repetition)*;
repetition: atom (repeats+=('*' | '+' | '?') | '^' repeats+=NUMBER)*;
atom: letter | anything='.' | '[' complement='-'? letter (',' letter)* ']' | '(' regular ')';
letter: '{' events '}';

formula: disjunction ('->' formula)?;
disjunction: conjunction ('or' conjunction)*;
conjunction: unary ('and' unary)*;
// Where several alternatives fit, the first is meant, so `F -x < 0` is about the future, and `F` no number.
unary
  : prefix=('not' | '!' | 'AX' | 'EX' | 'AF' | 'EF' | 'AG' | 'EG') unary
  | '<' coalition=name '>' (prefix=('X' | 'F' | 'G') unary | until)
  | prefix=('A' | 'E') until
  | prefix=('K' | 'GK' | 'DK' | 'GCK') '(' knower=name ',' formula ')'
  | test=name (arguments narrowing* | narrowing+)
  | term (op=('=' | '!=' | '<>' | '<' | '<=' | '>' | '>=') term)?
  | linear=('X' | 'F' | 'G' | 'A' | 'E') unary
  | sum (op=('=' | '!=' | '<>' | '<' | '<=' | '>' | '>=') sum)?;
until: '(' formula 'U' formula ')';

sum: product (ops+=('+' | '-') product)*;
// A slash is read only to say that division is `div`.
product: factor (ops+=('*' | 'div' | 'mod' | '/') factor)*;
factor
  : term
  | '-' factor
  | '(' formula (isUntil='U' formula)? ')'
  | function=(IDENTIFIER | 'true' | 'false') '(' (sum (',' sum)*)? ')';
term: truth=('true' | 'false') | '-'? NUMBER | STRING | PATH | name;
// The words of automata and of arithmetic are not reserved, nor is any single letter.
name
  : IDENTIFIER | QUOTED | 'accepting' | 'after' | 'all' | 'assume' | 'automaton' | 'before' | 'between' | 'by' | 'event'
  | 'events' | 'eventually' | 'executions' | 'fair' | 'for' | 'never' | 'no' | 'offending' | 'on' | 'precedes' | 'responds'
  | 'satisfy' | 'show' | 'start' | 'to' | 'until' | 'when' | 'where' | 'with' | 'div' | 'mod'
  | 'A' | 'E' | 'F' | 'G' | 'K' | 'U' | 'X';

IDENTIFIER: '$'? LETTER (PART | ('-' | '.' | '/' | '/@') PART | '[' [0-9]+ ']')*;
QUOTED: '`' ~[`\r\n]* '`';
STRING: '"' ~["\r\n]* '"' | '\'' ~['\r\n]* '\'';
NUMBER: [0-9]+ ('.' [0-9]+)? | '.' [0-9]+;
// A comment too, but after a formula it is more likely a mistaken arrow.
LONG_ARROW: '-->' ~[\r\n]* -> channel(HIDDEN);
COMMENT: ('#' | '//' | '--') ~[\r\n]* -> skip;
SPACE: (BLANK | [\r\n])+ -> skip;

fragment PART: LETTER | [0-9] | JOINER;
fragment LETTER: [A-Za-z_] | WIDE_LETTER;
