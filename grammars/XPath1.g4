// XPath 1.0 (W3C Recommendation, 16 November 1999), with `*` and the operator names told apart by position.
// From XPath 2.0 it takes conditionals and value comparisons.
grammar XPath1;

main: expr EOF;

expr: 'if' '(' cases+=expr ')' 'then' cases+=expr 'else' cases+=expr | conjunction ('or' conjunction)*;
conjunction: equality ('and' equality)*;
equality: relation (ops+=('=' | '!=' | 'eq' | 'ne') relation)*;
relation: sum (ops+=('<' | '<=' | '>' | '>=' | 'lt' | 'le' | 'gt' | 'ge') sum)*;
sum: product (ops+=('+' | '-') product)*;
product: unary (ops+=('*' | 'div' | 'mod') unary)*;
unary: signs+='-'* path ('|' path)*;

path
  : primary predicate* (separators+=('/' | '//') step)*
  | root=('/' | '//')? step (separators+=('/' | '//') step)*
  | root='/';
step: (axis=ncName '::' | attribute='@')? nodeTest predicate* | dots=('.' | '..');
nodeTest: kind=('text' | 'node' | 'comment' | 'processing-instruction') '(' LITERAL? ')' | any=('*' | PREFIXED_STAR) | qName;
predicate: '[' expr ']';

primary
  : VARIABLE
  | LITERAL
  | NUMBER
  | '(' group=expr ')'
  | function=(NCNAME | PREFIXED_NAME) '(' (arguments+=expr (',' arguments+=expr)*)? ')';

qName: PREFIXED_NAME | ncName;
ncName
  : NCNAME | 'or' | 'and' | 'div' | 'mod' | 'text' | 'node' | 'comment' | 'processing-instruction'
  | 'if' | 'then' | 'else' | 'eq' | 'ne' | 'lt' | 'le' | 'gt' | 'ge';

VARIABLE: '$' NAME (':' NAME)?;
NUMBER: [0-9]+ ('.' [0-9]*)? | '.' [0-9]+;
LITERAL: '"' ~'"'* '"' | '\'' ~'\''* '\'';
PREFIXED_STAR: NAME ':*';
PREFIXED_NAME: NAME ':' NAME;
NCNAME: NAME;
SPACE: [ \t\r\n]+ -> skip;

fragment NAME: START (START | [0-9.\-\u00B7\u203F\u2040])*;
fragment START: [A-Za-z_\u00C0-\u1FFF\u200C\u200D\u2070-\u218F\u2C00-\u2FEF\u3001-\uD7FF\uF900-\uFFFD\u{10000}-\u{EFFFF}];
