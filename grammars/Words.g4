// The characters beyond ASCII that the other grammars share.
lexer grammar Words;

// Those that can start a name in XML, less the fullwidth punctuation that a keyboard gives in place of ASCII's.
fragment WIDE_LETTER
  : [\u00AA\u00B5\u00BA\u00C0-\u1FFF\u200C\u200D\u2070-\u218F\u2C00-\u2FEF\u3001-\uD7FF\uF900-\uFEFE\u{10000}-\u{EFFFF}]
  | [\uFF10-\uFF19\uFF21-\uFF3A\uFF3F\uFF41-\uFF5A\uFF66-\uFFDC];
fragment JOINER: [\u00B7\u203F\u2040];
// With the marks of direction that editors put around Arabic and Hebrew, and the byte-order mark of an appended file.
fragment BLANK: [ \t\f\u00A0\u2000-\u200A\u200E\u200F\u202F\u3000\uFEFF];
