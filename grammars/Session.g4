// Session systems. docs/sessions.md explains them.
grammar Session;
import Words;

file: ('sess' version=NUMBER)? declaration* EOF;

declaration: enumeration | archetype | protocol | arrival | agent | session | pattern | wall;

enumeration: 'enum' name '{' names '}';

archetype: 'archetype' name '{' (states | variable | move)* '}';
states: 'states' names;
variable: kind=('var' | 'ref') names ':' types ('=' term)?;
move: arrow (':' operation)? effects?;
operation
  : verb=('spawn' | 'join' | 'bjoin') subject=name 'as' role=name where?
  | verb='query' subject=name at? where?
  | verb='kill' subject=name;

protocol: 'protocol' name '{' (states | roles | action)* '}';
roles: 'roles' player (',' player)*;
player: name ':' types;
action: arrow ':' name '(' participant (',' participant)* ')' effects?;
participant: leaves='last'? name;

arrow: names '->' name ('when' term)?;
effects: 'do' assignment (',' assignment)*;
assignment: path ':=' (term | 'any');

arrival: 'arrive' names;
agent: 'agent' name ('[' NUMBER ']')? ':' name ('at' name)? settings?;
session: 'session' name ':' name 'by' name ('at' name)? settings?;
settings: '(' setting (',' setting)* ')';
setting: name '=' term;

pattern: 'pattern' name '{' shape '}';
wall: 'wall' name '{' shape 'then' shape '}';
shape: (node | where)*;
node: names ':' (request | types) ('by' name)? at?;
request: verb='join' subject=name 'as' role=name | verb='query' subject=name;

at: 'at' name ('|' name)*;
where: 'where' term;
types: name ('|' name)*;
names: name (',' name)*;

term: conjunction ('or' conjunction)*;
conjunction: negation ('and' negation)*;
negation: 'not' negation | comparison;
comparison: primary (sign=('=' | '!=') primary)?;
primary: literal=('true' | 'false' | 'none') | path | '(' term ')';
path: (self='self' | name) ('.' name)*;

name
  : IDENTIFIER | 'agent' | 'archetype' | 'arrive' | 'bjoin' | 'enum' | 'join' | 'kill' | 'last' | 'pattern' | 'protocol'
  | 'query' | 'ref' | 'roles' | 'sess' | 'session' | 'spawn' | 'states' | 'var' | 'wall';

NUMBER: [0-9]+;
IDENTIFIER: LETTER ('-'? (LETTER | [0-9'] | JOINER))*;
COMMENT: ('//' | '#') ~[\r\n]* -> skip;
BLOCK_COMMENT: '/*' .*? '*/' -> skip;
SPACE: (BLANK | [\r\n;])+ -> skip;

fragment LETTER: [A-Za-z_] | WIDE_LETTER;
