#ifndef KG_SERVER_LOG_H
#define KG_SERVER_LOG_H

#include "validators/base/memory.h"

/* One line on standard error, after the time. Control characters are spelt out. */
KG_PRINTF(1) void kg_log(const char *format, ...);

#endif
