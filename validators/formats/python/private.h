/* What only the files of this folder use. The lexer and the parser have headers of their own. */
#ifndef KG_FORMATS_PYTHON_PRIVATE_H
#define KG_FORMATS_PYTHON_PRIVATE_H

#include "validators/base/arena.h"
#include "validators/base/error.h"
#include "validators/base/locator.h"
#include "validators/base/map.h"
#include "validators/formats/python/module.h"
#include "validators/formats/python/tokens.h"

/* encoding.c: the encoding of Python source: UTF-8, unless a comment on the first two lines names
 * another. */

/* Replaces the text, which a NUL must follow, by UTF-8 that has the same syntax, lines and columns,
 * and no byte order mark or NUL. Fails, with a line and column, where Python could not decode it.
 */
enum kg_result kg_python_decode(const char **text, size_t *length, struct kg_arena *arena,
                                struct kg_error *err);

/* notes.c: fills a kg_python_module with what the parser meets. */

/* The few expressions that the notes care about. Parentheses do not change a meaning. */
enum kg_python_meaning {
    KG_PY_MEANS_NOTHING,
    KG_PY_MEANS_STRING,
    KG_PY_MEANS_MODULE_NAME,
    KG_PY_MEANS_TYPING,
    KG_PY_MEANS_NEVER_TRUE,
    KG_PY_MEANS_IMPORTER, /* a function that may import anything */
    KG_PY_MEANS_NKI,
    KG_PY_MEANS_FOREIGN_JIT,
    KG_PY_MEANS_NKI_JIT,
    KG_PY_MEANS_FOREIGN_JIT_CALL,
    KG_PY_MEANS_NKI_JIT_CALL,
};

enum kg_python_owner { KG_PY_OF_MODULE, KG_PY_OF_CLASS, KG_PY_OF_DEF, KG_PY_OF_ASYNC_DEF };

/* Where the parser is in the module. */
struct kg_python_scope {
    enum kg_python_reach reach;
    enum kg_python_owner owner; /* the innermost definition */
    bool in_loop;               /* of that definition */
};

struct kg_python_notes {
    struct kg_python_module *module;
    struct kg_arena *arena;
    bool everything; /* if not, only jit functions are noted */
    struct kg_python_scope scope;
    struct kg_locator locator;
    struct kg_map bound, listed;
    /* The names that the expression being read would bind, if "=" followed it. */
    KG_VECTOR(struct kg_python_token) targets;
    struct kg_buffer name; /* the owner frees it */
};

enum kg_python_meaning kg_python_meaning_of_word(const struct kg_python_token *word);
enum kg_python_meaning kg_python_meaning_of_attribute(enum kg_python_meaning owner,
                                                      const struct kg_python_token *name);
enum kg_python_meaning kg_python_meaning_of_equality(enum kg_python_meaning left,
                                                     enum kg_python_meaning right);
/* Notes a call of what is named at `at`, and returns the call's meaning. */
enum kg_python_meaning kg_python_note_call(struct kg_python_notes *notes,
                                           enum kg_python_meaning callee, const char *at);

struct kg_python_place kg_python_place_of(struct kg_python_notes *notes, const char *at);
/* Appends a name to notes->name in the form that Python looks it up by (NFKC). */
void kg_python_append_name(struct kg_python_notes *notes, const struct kg_python_token *name);
/* That form of one name, in the arena. */
const char *kg_python_name(struct kg_python_notes *notes, const struct kg_python_token *name);

static inline bool kg_python_notes_bindings(const struct kg_python_notes *notes)
{
    return notes->everything && notes->scope.reach == KG_PYTHON_TOP_LEVEL;
}

void kg_python_note_binding(struct kg_python_notes *notes, const struct kg_python_token *name);
/* Binds the first so many of notes->targets, and empties it. */
void kg_python_note_targets(struct kg_python_notes *notes, size_t count);

void kg_python_note_compile_error(struct kg_python_notes *notes, const char *at,
                                  const char *problem);
/* Notes the problem if the list that starts at `list` already has this name. */
void kg_python_note_listed_name(struct kg_python_notes *notes, const char *list,
                                const struct kg_python_token *name, const char *problem);
/* Notes a compile error if no statement of the present scope may start with this token. */
void kg_python_note_statement(struct kg_python_notes *notes, const struct kg_python_token *keyword);

#endif
