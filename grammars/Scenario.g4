// Scenario files. docs/run.md explains them. A statement is a line, and every keyword may also be a name, so that new
// keywords break no stored file.
grammar Scenario;
import Words;

file: statement? (NEWLINE statement?)* EOF;

statement: version | clock | whenever | send | answer | wait | expect;

version: 'scenario' NUMBER;
clock: 'clock' STRING;
whenever: 'whenever' call 'answer' fault? data? ('after' duration)?;
send: 'send' name data?;
answer: 'answer' name fault? data?;
wait: 'wait' duration;
expect: 'expect' no='no'? (reply | invoke | unhandled | ending=('exit' | 'end')) ('within' duration)?;

reply: 'reply' name fault? data?;
invoke: 'invoke' call;
unhandled: fault ('carrying' (literal | nothing='nothing'))?;
call: name data? ('at' STRING)?;
fault: 'fault' name;

data: '(' datum? ((',' | NEWLINE) datum?)* ')';
datum: name (op=('=' | '!=' | '<' | '<=' | '>' | '>=') (literal | ECHO) | presence=('present' | 'absent'));
literal: truth=('true' | 'false') | NUMBER | STRING;
duration: NUMBER unit=IDENTIFIER;
name
  : IDENTIFIER | QUOTED | 'scenario' | 'clock' | 'whenever' | 'send' | 'answer' | 'wait' | 'expect' | 'no' | 'reply'
  | 'invoke' | 'fault' | 'exit' | 'end' | 'within' | 'after' | 'at' | 'carrying' | 'nothing' | 'present' | 'absent'
  | 'true' | 'false';

IDENTIFIER: LETTER (PART | ('-' | '.' | ':' | '/' | '/@') PART | '#' [0-9] | '[' [0-9]+ ']')*;
QUOTED: '`' ~[`\r\n]+ '`';
ECHO: '$' (IDENTIFIER | QUOTED);
STRING: '"' (~["\\\r\n] | '\\' ~[\r\n])* '"' | '\'' (~['\\\r\n] | '\\' ~[\r\n])* '\'';
NUMBER: '-'? [0-9]+ ('.' [0-9]+)?;
NEWLINE: '\r'? '\n' | '\r';
COMMENT: ('#' | '//') ~[\r\n]* -> skip;
SPACE: BLANK+ -> skip;

fragment PART: LETTER | [0-9] | JOINER;
fragment LETTER: [A-Za-z_] | WIDE_LETTER;
