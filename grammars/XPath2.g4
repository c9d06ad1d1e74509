// XPath 2.0 (W3C Recommendation, 23 January 2007) without its sequence types. Every expression of XPath 1.0 is one of
// these, with the precedence that 1.0 gives it. `*` and the operator names are told apart by position.
grammar XPath2;

main: sequence EOF;

sequence: expr (',' expr)*;
expr
  : 'if' '(' test=sequence ')' 'then' cases+=expr 'else' cases+=expr
  | binder=('for' | 'some' | 'every') binding (',' binding)* ('return' | 'satisfies') body=expr
  | conjunction ('or' conjunction)*;
binding: VARIABLE 'in' expr;
conjunction: equality ('and' equality)*;
equality: relation (ops+=('=' | '!=' | 'eq' | 'ne' | 'is') relation)*;
relation: range (ops+=('<' | '<=' | '>' | '>=' | 'lt' | 'le' | 'gt' | 'ge' | '<<' | '>>') range)*;
range: sum (ops+='to' sum)?;
sum: product (ops+=('+' | '-') product)*;
product: cast (ops+=('*' | 'div' | 'idiv' | 'mod') cast)*;
cast: unary (how=('cast' | 'castable') 'as' qName '?'?)?;
unary: signs+=('-' | '+')* intersection (('|' | 'union') intersection)*;
intersection: path (ops+=('intersect' | 'except') path)*;

path: filter next* | root=('/' | '//')? step next* | root='/';
next: separator=('/' | '//') (step | filter);
filter: primary predicate*;
step: (axis=ncName '::' | attribute='@')? nodeTest predicate* | dots='..' predicate* | dots='.' predicate*;
nodeTest
  : kind=('text' | 'node' | 'comment' | 'processing-instruction') '(' LITERAL? ')'
  | any=('*' | PREFIXED_STAR | STARRED_NAME)
  | qName;
predicate: '[' sequence ']';

primary
  : VARIABLE
  | LITERAL
  | NUMBER
  | open='(' group=sequence? ')'
  | function=(NCNAME | PREFIXED_NAME) '(' (arguments+=expr (',' arguments+=expr)*)? ')';

qName: PREFIXED_NAME | ncName;
ncName
  : NCNAME | 'or' | 'and' | 'div' | 'mod' | 'text' | 'node' | 'comment' | 'processing-instruction'
  | 'if' | 'then' | 'else' | 'eq' | 'ne' | 'lt' | 'le' | 'gt' | 'ge' | 'is' | 'to' | 'idiv' | 'union' | 'intersect'
  | 'except' | 'for' | 'some' | 'every' | 'in' | 'return' | 'satisfies' | 'cast' | 'castable' | 'as';

VARIABLE: '$' NAME (':' NAME)?;
NUMBER: ([0-9]+ ('.' [0-9]*)? | '.' [0-9]+) ([eE] [-+]? [0-9]+)?;
LITERAL: '"' (~'"' | '""')* '"' | '\'' (~'\'' | '\'\'')* '\'';
PREFIXED_STAR: NAME ':*';
STARRED_NAME: '*:' NAME;
PREFIXED_NAME: NAME ':' NAME;
NCNAME: NAME;
COMMENT: '(:' .*? ':)' -> skip;
SPACE: [ \t\r\n]+ -> skip;

fragment NAME: START (START | [0-9.\-\u00B7\u203F\u2040])*;
fragment START: [A-Za-z_\u00C0-\u1FFF\u200C\u200D\u2070-\u218F\u2C00-\u2FEF\u3001-\uD7FF\uF900-\uFFFD\u{10000}-\u{EFFFF}];
