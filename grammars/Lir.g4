// The text form of the IR. docs/ir.md explains it.
grammar Lir;
import Words;

file: 'lir' version=NUMBER 'model' name halts='halts'? declaration* EOF;

declaration
  : sourceFile | note | outline | eventRole | enumeration | classDeclaration | object | agent | group | port
  | initially | fair | predicate | ruleDeclaration | monitor | query;

sourceFile: 'source' STRING '=' STRING;
note: 'note' STRING;
outline: 'outline' '{' element* '}';
element
  : kind=name label=name (':' shape=name)? ('named' STRING)? PLACE? ('(' attribute (',' attribute)* ')')?
    ('{' element* '}')?;
attribute: name '=' STRING;
origin: PLACE? ('in' name)?;

eventRole: 'event' own=name ':' role=name;
enumeration: 'enum' own=name '{' names '}' sites='sites'? ('absent' absent=name)?;
classDeclaration: 'class' name framing? origin members;
object
  : 'object' own=name ('by' by=name)? framing? origin members
  | 'object' own=name ':' owner=name ('(' initializers ')')? ('at' first=name)? ('by' by=name)? origin;
framing: 'framing' name;
members: '{' (location | field)* '}';
location: isFinal='final'? 'location' own=name ('in' within=name)?;
field: 'field' name ':' sort ('=' (any='any' | initial=sum))? presence? ('defined' 'when' defined=expr)? origin;
presence: 'presence' STRING;
sort
  : basic=('bool' | 'integer' | 'decimal' | 'string')
  | low=bound '..' high=bound
  | isRef='ref'? name;
bound: '-'? NUMBER;
initializers: initializer (',' initializer)*;
initializer: name ':=' expr;

agent: 'agent' own=name ('peer' peer=name)? origin ('observes' observation (',' observation)*)?;
observation: isLocation='location' isClass='class'? target=name | isClass='class'? target=name ('.' member=name)?;
group: 'group' name '{' names? '}' isUniform='uniform'?;
port: 'port' partner=name '.' operation=name (inbound='inbound' | 'outbound') '(' STRING ',' STRING ')';
initially: 'initially' expr;
fair: 'fair' expr;
predicate: 'predicate' name origin '=' expr;

ruleDeclaration
  : 'rule' own=name parameters? ('by' by=name)? joint='joint'? halts='halts'? origin
    '{' ('approximate' approximation)? boundMark? move* ('when' expr)* ('do' effect)* ('emit' event (',' event)*)? '}';
approximation: why=STRING ('advice' advice=STRING)?;
boundMark: 'bound' STRING (option=name '=' NUMBER)?;
parameters: '(' parameter (',' parameter)* ')';
parameter
  : own=name ':' sort (presence | length='length')? ('by' by=name)? ('approximate' uniform='uniform'? approximation)?;
move: path ':' ('*' | from=name) '->' to=name;
effect
  : path ':=' expr                                                                    # assignEffect
  | 'new' creation                                                                    # newEffect
  | 'delete' path                                                                     # deleteEffect
  | 'forall' own=name ':' owner=name ('where' expr)? block                            # forallEffect
  | 'choose' '{' choice+ '}'                                                          # chooseEffect
  | 'call' creation 'from' path '{' (resumption (',' resumption)*)? '}'               # callEffect
  | 'return' name 'from' path                                                         # returnEffect;
creation: own=name ':' owner=name ('(' initializers ')')?;
choice: 'when' expr block;
block: '{' (effect (',' effect)*)? '}';
resumption: exit=name '->' to=name;
event
  : name ('(' arguments+=expr (',' arguments+=expr)* ')')? unanswered='unanswered'? relayed='relayed'?
    ('if' condition=expr)?;

monitor
  : 'monitor' name parameters? origin '{' 'states' states=names
    kind=('never' | 'accept' | 'exclude' | 'reach') marked=names ('while' expr)? ('never' offending=names)?
    edge* '}';
edge: from=name '->' to=name ('on' trigger=name ('(' pattern (',' pattern)* ')')?)? ('when' expr)?;
pattern: '_' | sum;
query
  : 'query' own=name builtin='builtin'? consistency='consistency'? origin
    '=' (deadlock='deadlock_free' | 'monitor' watcher=name | fairFormula);
fairFormula: 'fair' '(' expr '|' expr (',' expr)* ')' | expr;

expr: 'if' condition=expr 'then' then=expr 'else' otherwise=expr | disjunction ('->' consequence=expr)?;
disjunction: conjunction ('or' conjunction)*;
conjunction: unary ('and' unary)*;
unary
  : prefix=('not' | 'AX' | 'EX' | 'AF' | 'EF' | 'AG' | 'EG' | 'X' | 'F' | 'G') unary
  | '<' coalition=name '>' (prefix=('X' | 'F' | 'G') unary | until)
  | prefix=('A' | 'E') (until | '[' run=expr ']')
  | comparison;
until: '(' expr 'U' expr ')';
comparison: sum (op=('=' | '!=' | '<' | '<=' | '>' | '>=') sum | 'at' name)?;
sum: product (ops+=('+' | '-') product)*;
product: factor (ops+=('*' | '/' | 'mod') factor)*;
factor: '-' factor | path;
path: primary ('.' name)*;
primary
  : literal=(NUMBER | STRING | 'true' | 'false' | 'null')                             # literalPrimary
  | '(' expr ('U' expr)? ')'                                                          # groupPrimary
  | op=('exists' | 'forall' | 'count') '(' own=name ':' owner=name ('|' expr)? ')'    # quantifierPrimary
  | op=('K' | 'GK' | 'DK' | 'GCK') '(' name ',' expr ')'                              # knowledgePrimary
  | own=name ('::' member=name | '(' expr (',' expr)* ')')?                           # namePrimary;

names: name (',' name)*;
// These words are keywords only where one is expected.
name
  : IDENTIFIER | QUOTED | 'absent' | 'advice' | 'builtin' | 'consistency' | 'event' | 'framing' | 'inbound' | 'joint'
  | 'length' | 'outbound' | 'peer' | 'port' | 'presence' | 'relayed' | 'sites' | 'unanswered' | 'uniform';

IDENTIFIER: ([A-Za-z_] | WIDE_LETTER) ([A-Za-z0-9_] | WIDE_LETTER | JOINER)*;
QUOTED: '`' (~[`\\\r\n] | '\\' .)* '`';
STRING: '"' (~["\\\r\n] | '\\' .)* '"';
NUMBER: [0-9]+ ('.' [0-9]+)?;
PLACE: '@' [A-Za-z0-9_.\-]+ ':' [0-9]+ ':' [0-9]+;
COMMENT: '//' ~[\r\n]* -> channel(HIDDEN);
SPACE: (BLANK | [\r\n])+ -> skip;
