// The usages of LocUsT. docs/usages.md explains them.
grammar Usage;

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
SPACE: [ \t\r\n\f\u00A0\u3000]+ -> skip;

fragment PART: [A-Za-z0-9_'\u00C0-\u1FFF\u2070-\u218F\u2C00-\u2FEF\u3001-\uD7FF\uF900-\uFEFE\u{10000}-\u{EFFFF}];
