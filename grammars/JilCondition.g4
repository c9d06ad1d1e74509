// The predicates of Little-JIL. No grammar of them is published; this is the part that Java and plain English share.
grammar JilCondition;

condition: disjunction EOF;
disjunction: conjunction (('||' | 'or') conjunction)*;
conjunction: unary (('&&' | 'and') unary)*;
unary
  : negation=('!' | 'not') unary
  | '(' disjunction ')'
  | operand (op=('==' | '=' | '!=' | '<' | '<=' | '>' | '>=') operand)?;
operand: literal=('true' | 'false' | NUMBER | STRING) | own=NAME ('.' members+=NAME ('(' ')')?)*;

NAME: [A-Za-z_$\u00C0-\u{EFFFF}] [A-Za-z0-9_$\u00B7\u00C0-\u{EFFFF}]*;
NUMBER: '-'? [0-9]+;
STRING: '"' ~["\\]* '"';
SPACE: [ \t\r\n]+ -> skip;
