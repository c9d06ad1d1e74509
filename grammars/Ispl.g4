// MCMAS's input language. docs/ispl.md explains it. Conditions and formulas are checked, and formulas get their
// precedence, after parsing: the first depends on types, and the second on the logic.
grammar Ispl;
import Words;

file
  : ('Semantics' '=' semantics=('MultiAssignment' | 'SingleAssignment' | 'MA' | 'SA') ';')?
    agents+=agent+
    'Evaluation' atoms+=atom* 'end' 'Evaluation'
    'InitStates' initially=condition ';' 'end' 'InitStates'
    ('Groups' groups+=group* 'end' 'Groups')?
    ('Fairness' (fairness+=formula ';')* 'end' 'Fairness')?
    'Formulae' (queries+=query ';')+ 'end' 'Formulae' EOF;

agent
  : 'Agent' own=(IDENTIFIER | 'Environment')
    (hasShared='Obsvars' ':' shared+=variable* 'end' 'Obsvars' | 'Lobsvars' '=' seen=names ';')?
    ('Vars' ':' variables+=variable* 'end' 'Vars')?
    ('RedStates' ':' (red=condition ';')? 'end' 'RedStates')?
    'Actions' '=' actions=names ';'
    protocol='Protocol' ':' permissions+=permission* ('Other' ':' other=names ';')? 'end' 'Protocol'
    'Evolution' ':' lines+=evolution* 'end' 'Evolution'
    'end' 'Agent';
variable: own=IDENTIFIER ':' ('boolean' | low=number '..' high=number | values=names) ';';
permission: when=condition ':' actions=names ';';
evolution: changes=assignments 'if' when=condition ';';
assignments: parts+=assignment ('and' parts+=assignment)*;
assignment: '(' inner=assignments ')' | target=IDENTIFIER '=' value=term;
names: '{' (items+=IDENTIFIER (',' items+=IDENTIFIER)*)? '}';

atom: own=IDENTIFIER 'if' when=condition ';';
group: own=IDENTIFIER '=' '{' members+=(IDENTIFIER | 'Environment') (',' members+=(IDENTIFIER | 'Environment'))* '}' ';';

condition: parts+=literal (ops+=('and' | 'or') parts+=literal)*;
literal: '!' negated=literal | left=term (op=('=' | '<>' | '!=' | '<' | '<=' | '>' | '>=') right=term)?;
term: parts+=factor (ops+=('+' | '-' | '*' | '/' | '&' | '|' | '^') parts+=factor)*;
factor
  : '~' negated=factor
  | '(' inner=condition ')'
  | constant=number
  | truth=('true' | 'false')
  | first=(IDENTIFIER | 'Environment' | 'Action') ('.' member=(IDENTIFIER | 'Action'))?;
number: sign='-'? digits=NUMBER;

query: logic=('LTL' | 'CTL*')? body=formula;
formula: parts+=operand (ops+=('and' | 'or' | '->' | 'U') parts+=operand)*;
operand
  : prefixes+=prefix*
    ( '(' inner=formula ')'
    | op=('K' | 'GK' | 'DK' | 'GCK' | 'O') '(' subject=(IDENTIFIER | 'Environment') ',' inner=formula ')'
    | subject=(IDENTIFIER | 'Environment') ('.' colour=('RedStates' | 'GreenStates'))?);
prefix
  : op=('!' | 'AX' | 'EX' | 'AF' | 'EF' | 'AG' | 'EG' | 'A' | 'E' | 'X' | 'F' | 'G')
  | op='<' coalition=IDENTIFIER '>';

IDENTIFIER: ([A-Za-z] | WIDE_LETTER) ([A-Za-z0-9_] | WIDE_LETTER | JOINER)*;
NUMBER: [0-9]+;
COMMENT: '--' ~[\r\n]* -> skip;
SPACE: (BLANK | [\r\n])+ -> skip;
