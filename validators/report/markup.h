/* The one writer of HTML, SVG and XML. */
#ifndef KG_REPORT_MARKUP_H
#define KG_REPORT_MARKUP_H

#include "validators/base/buffer.h"

/* printf, where the format is markup and each %s is text: it is escaped for an element or a quoted
 * attribute, and control characters and what XML cannot hold are spelt out. Conversions are %s
 * (with no width or precision; NULL is empty), %d, %u and %x (plain, l, ll or z), %f and %g, and
 * %%. */
KG_PRINTF(2) void kg_markup(struct kg_buffer *out, const char *format, ...);

#endif
