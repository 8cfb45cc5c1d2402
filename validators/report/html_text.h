/* Small pieces of the HTML report and the dashboard's pages. */
#ifndef KG_REPORT_HTML_TEXT_H
#define KG_REPORT_HTML_TEXT_H

#include "validators/report/markup.h"

/* How much of a text is shown. One name or message must not fill a page. */
enum { KG_HTML_NAME_BYTES = 200, KG_HTML_PROSE_BYTES = 1000 };

/* Each tone has a sign as well as a colour. */
enum kg_tone { KG_TONE_PLAIN, KG_TONE_GOOD, KG_TONE_BAD, KG_TONE_WARNING, KG_TONE_WAITING };

const char *kg_html_tone_class(enum kg_tone tone);
void kg_html_badge(struct kg_buffer *out, enum kg_tone tone, const char *text);

/* Text of our own tables, which marks code with backticks. NULL writes nothing. */
void kg_html_prose(struct kg_buffer *out, const char *text);

/* The text, or its start and an ellipsis. NULL gives NULL. */
const char *kg_html_clip(struct kg_arena *arena, const char *text, size_t max_bytes);
/* A message that starts in lower case, clipped and with a capital. */
const char *kg_html_sentence(struct kg_arena *arena, const char *text);
/* Keeps both ends of a long name, since paths and template names differ at theirs. */
const char *kg_html_name(struct kg_arena *arena, const char *text);
/* A digest by its first digits; any other name of a commit as it is. NULL gives NULL. */
const char *kg_html_commit(struct kg_arena *arena, const char *commit);

/* "1.25%", or a dash for NaN. */
const char *kg_html_percent(struct kg_arena *arena, double percent);
/* "2026-03-01" and "2026-03-01 12:00", in UTC. */
const char *kg_html_date(struct kg_arena *arena, int64_t seconds);
const char *kg_html_time(struct kg_arena *arena, int64_t seconds);

/* Opens a table that scrolls sideways on a narrow screen. `columns` are separated by |; one that
 * starts with # holds numbers. */
void kg_html_table_begin(struct kg_buffer *out, const char *label, const char *columns);
void kg_html_table_end(struct kg_buffer *out);

/* One term of a <dl>; nothing for a NULL or empty value. `link` may be NULL. */
void kg_html_fact(struct kg_buffer *out, const char *term, const char *value, const char *link);

/* From the doctype to the title; the head stays open. */
void kg_html_begin_document(struct kg_buffer *out, const char *title);

#endif
