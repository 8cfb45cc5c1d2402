/* The tokens of Python. Operators that the grammar treats alike share a kind. */
#ifndef KG_FORMATS_PYTHON_TOKENS_H
#define KG_FORMATS_PYTHON_TOKENS_H

#include <string.h>

#include "validators/base/memory.h"

enum kg_python_kind {
    KG_PY_END, /* of the file, or of the reading after a fault */
    KG_PY_NEWLINE,

    /* These may start an expression. */
    KG_PY_NAME,
    KG_PY_NUMBER,
    KG_PY_STRING,
    KG_PY_BYTES,
    KG_PY_F_STRING, /* only the prefix and the opening quotes, since code may follow */
    KG_PY_T_STRING, /* likewise */
    KG_PY_CONSTANT, /* None, True, False */
    KG_PY_ELLIPSIS,
    KG_PY_OPEN_PAREN,
    KG_PY_OPEN_SQUARE,
    KG_PY_OPEN_BRACE,
    KG_PY_LAMBDA,
    KG_PY_NOT,
    KG_PY_AWAIT,
    KG_PY_TILDE,

    /* These may stand between two operands, and the first two may also start an expression. */
    KG_PY_SIGN,
    KG_PY_STAR,
    KG_PY_DOUBLE_STAR,
    KG_PY_SLASH,
    KG_PY_BAR,
    KG_PY_AT,
    KG_PY_ARITHMETIC, /* % & ^ // << >> */

    KG_PY_COMPARISON,
    KG_PY_IN,
    KG_PY_IS,
    KG_PY_AND_OR,

    KG_PY_CLOSE_PAREN,
    KG_PY_CLOSE_SQUARE,
    KG_PY_CLOSE_BRACE,
    KG_PY_COMMA,
    KG_PY_COLON,
    KG_PY_SEMICOLON,
    KG_PY_DOT,
    KG_PY_EQUALS,
    KG_PY_AUGMENTED, /* += and its like */
    KG_PY_WALRUS,
    KG_PY_ARROW,
    KG_PY_BANG,

    KG_PY_AS,
    KG_PY_ASSERT,
    KG_PY_ASYNC,
    KG_PY_CLASS,
    KG_PY_DEF,
    KG_PY_DEL,
    KG_PY_ELIF,
    KG_PY_ELSE,
    KG_PY_EXCEPT,
    KG_PY_FINALLY,
    KG_PY_FOR,
    KG_PY_FROM,
    KG_PY_GLOBAL_NONLOCAL,
    KG_PY_IF,
    KG_PY_IMPORT,
    KG_PY_BREAK_CONTINUE,
    KG_PY_PASS,
    KG_PY_RAISE,
    KG_PY_RETURN,
    KG_PY_TRY,
    KG_PY_WHILE,
    KG_PY_WITH,
    KG_PY_YIELD,

    KG_PY_KINDS
};

struct kg_python_token {
    enum kg_python_kind kind;
    const char *start, *end;
};

static inline bool kg_python_starts_expression(enum kg_python_kind kind)
{
    return kind >= KG_PY_NAME && kind <= KG_PY_STAR;
}

static inline bool kg_python_is_string(enum kg_python_kind kind)
{
    return kind >= KG_PY_STRING && kind <= KG_PY_T_STRING;
}

static inline bool kg_python_is_arithmetic(enum kg_python_kind kind)
{
    return kind >= KG_PY_SIGN && kind <= KG_PY_ARITHMETIC;
}

static inline bool kg_python_spells(const struct kg_python_token *token, const char *text)
{
    size_t length = strlen(text);
    return (size_t)(token->end - token->start) == length && memcmp(token->start, text, length) == 0;
}

#endif
