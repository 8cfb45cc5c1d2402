#ifndef KG_BASE_ERROR_H
#define KG_BASE_ERROR_H

#include "validators/base/memory.h"

enum kg_result { KG_OK, KG_NOT_FOUND, KG_FAILED };

struct kg_error {
    char message[1024];
    uint32_t line, column; /* from 1; 0 when the failure has no place in a file */
};

/* Both return KG_FAILED. The arguments may include err->message. */
KG_PRINTF(2) enum kg_result kg_error_set(struct kg_error *err, const char *format, ...);
KG_PRINTF(4)
enum kg_result kg_error_at(struct kg_error *err, uint32_t line, uint32_t column, const char *format,
                           ...);

#endif
