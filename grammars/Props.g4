// Property files. docs/properties.md explains them.
grammar Props;

file: ((predicate | group | property) ';'?)* EOF;

predicate: 'predicate' name '=' formula;
group: 'group' own=name '=' '{' members+=name (',' members+=name)* '}';
property: 'property' name (':' | '=') formula;

formula: disjunction ('->' formula)?;
disjunction: conjunction ('or' conjunction)*;
conjunction: unary ('and' unary)*;
unary
  : prefix=('not' | '!' | 'AX' | 'EX' | 'AF' | 'EF' | 'AG' | 'EG') unary
  | '<' coalition=name '>' (prefix=('X' | 'F' | 'G') unary | until)
  | prefix=('A' | 'E') until
  | prefix=('K' | 'GK' | 'DK' | 'GCK') '(' knower=name ',' formula ')'
  | '(' formula ')'
  | test=name '(' subject=name ')'
  | term (op=('=' | '!=' | '<>' | '<' | '<=' | '>' | '>=') term)?;
until: '(' formula 'U' formula ')';
term: truth=('true' | 'false') | NUMBER | STRING | name;
name: IDENTIFIER | QUOTED;

IDENTIFIER: '$'? LETTER (PART | ('-' | '.' | '/' | '/@') PART | '[' [0-9]+ ']')*;
QUOTED: '`' ~[`\r\n]* '`';
STRING: '"' ~["\r\n]* '"' | '\'' ~['\r\n]* '\'';
NUMBER: '-'? [0-9]+ ('.' [0-9]+)?;
COMMENT: ('#' | '//' | '--') ~[\r\n]* -> skip;
SPACE: [ \t\r\n\f\u00A0\u3000]+ -> skip;

fragment PART: LETTER | [0-9\u00B7];
fragment LETTER: [A-Za-z_\u00C0-\u1FFF\u2070-\u218F\u2C00-\u2FEF\u3001-\uD7FF\uF900-\uFEFE\u{10000}-\u{EFFFF}];
