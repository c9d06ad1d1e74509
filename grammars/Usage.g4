// The usages of LocUsT. docs/usages.md explains them.
grammar Usage;
import Words;

file: choice EOF;

choice: sequence ('+' sequence)*;
sequence: item ('.' item)*;
// A binder takes as much as it can.
item
  : binder=('nu' | 'mu') own=IDENTIFIER '.' choice
  | '(' choice ')'
  | nothing='0'
  | own=IDENTIFIER (framing='[' choice ']' | event='(' (argument (',' argument)*)? ')')?;
argument: IDENTIFIER | STRING | '0';

IDENTIFIER: PART (PART | '-' PART)*;
STRING: '"' (~["\\\r\n] | '\\' ~[\r\n])* '"';
COMMENT: '#' ~[\r\n]* -> skip;
SPACE: (BLANK | [\r\n])+ -> skip;

fragment PART: [A-Za-z0-9_'] | WIDE_LETTER | JOINER;
