// The policy automata of LocUsT. docs/properties.md explains them.
grammar Policy;
import Words;

file: policy* EOF;

policy
  : NAME_KEY own=name STATES_KEY states=names START_KEY first=name FINAL_KEY offending=names TRANS_KEY edge*;
names: name (','? name)*;
edge: from=name '--' event=name ('(' (argument (',' argument)*)? ')')? narrowing* '-->' to=name ('when' guard)?;
argument: name | STRING | NEGATIVE;
narrowing: how=('by' | 'on' | 'with') argument;

guard: conjunction (('or' | '||') conjunction)*;
conjunction: test (('and' | '&&') test)*;
test: negation=('not' | '!') test | '(' guard ')' | argument op=('=' | '==' | '!=') argument;
name: IDENTIFIER | 'by' | 'on' | 'with';

NAME_KEY: 'name' COLON;
STATES_KEY: 'states' COLON;
START_KEY: 'start' COLON;
FINAL_KEY: 'final' COLON;
TRANS_KEY: 'trans' COLON;
IDENTIFIER: PART (PART | [.\-] PART)*;
NEGATIVE: '-' [0-9]+ ('.' [0-9]+)?;
STRING: '"' (~["\\\r\n] | '\\' ~[\r\n])* '"';
COMMENT: '#' ~[\r\n]* -> skip;
SPACE: (BLANK | [\r\n])+ -> skip;

fragment COLON: BLANK* ':';
fragment PART: [A-Za-z0-9_'] | WIDE_LETTER | JOINER;
