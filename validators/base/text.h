/* Small operations on NUL-terminated text. */
#ifndef KG_BASE_TEXT_H
#define KG_BASE_TEXT_H

#include "validators/base/buffer.h"
#include "validators/base/error.h"

/* Stands for text that may be confidential. */
#define KG_REDACTED "[redacted]"

struct kg_texts {
    const char **items;
    size_t count, capacity;
};

/* NULL equals only NULL. */
bool kg_text_equal(const char *a, const char *b);
/* `text`, unless it is NULL or empty. */
const char *kg_text_or(const char *text, const char *fallback);
bool kg_text_starts_with(const char *text, const char *prefix);
bool kg_text_ends_with(const char *text, const char *suffix);
/* For sorting an array of strings bytewise. */
int kg_text_compare(const void *a, const void *b);
/* "" for one, "s" otherwise. */
const char *kg_text_plural(size_t count);
/* "12,345" */
const char *kg_text_count(struct kg_arena *arena, size_t count);

/* A copy without the spaces, tabs and line ends around it. */
char *kg_text_trim(struct kg_arena *arena, const char *text);
/* Splits at any of the separators, trims spaces and tabs, and drops empty pieces. */
struct kg_texts kg_text_split(struct kg_arena *arena, const char *text, const char *separators);
char *kg_text_join(struct kg_arena *arena, const struct kg_texts *texts, const char *separator);
/* Sorts bytewise and drops repeats. */
void kg_text_sort_unique(struct kg_texts *texts);

/* Decimal digits only, with a value from min to max. */
bool kg_text_to_integer(const char *text, int64_t min, int64_t max, int64_t *value);
/* hex needs 2 * length + 1 bytes. */
void kg_text_hex(char *hex, const void *bytes, size_t length);

/* The line and column, from 1, of a byte. Lines end at LF, CRLF or CR. */
void kg_text_locate(const char *text, size_t offset, uint32_t *line, uint32_t *column);
/* Fails with the line and column of the first byte that is not UTF-8. */
enum kg_result kg_text_require_utf8(const char *bytes, size_t length, struct kg_error *err);
/* Valid UTF-8 with no NUL: any other byte is spelt \xNN, so different names stay different. */
char *kg_text_sanitise(struct kg_arena *arena, const char *bytes, size_t length);
/* Whether a character steers a terminal, breaks a line or overrides the direction of text. */
bool kg_text_is_control(uint32_t c);
/* Appends text for a terminal or log: those characters are spelt out too. */
void kg_text_append_printable(struct kg_buffer *out, const char *text);
char *kg_text_printable(struct kg_arena *arena, const char *text);
/* Appends text percent-encoded for a URL; the bytes in `keep` stay as they are. */
void kg_text_append_url(struct kg_buffer *out, const char *text, const char *keep);

#endif
