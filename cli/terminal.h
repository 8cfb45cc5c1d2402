/* What the command says to the person running it, apart from the report. */
#ifndef KG_CLI_TERMINAL_H
#define KG_CLI_TERMINAL_H

#include <stdio.h>

#include "validators/base/buffer.h"

enum kg_exit { KG_EXIT_PASSED, KG_EXIT_FAILED, KG_EXIT_ERROR };

/* Prints "kernelgate: ..." on standard error, and returns KG_EXIT_ERROR. */
KG_PRINTF(1) enum kg_exit kg_terminal_complain(const char *format, ...);

bool kg_terminal_wants_colour(FILE *stream);

/* Writes and frees the text. A NULL path means standard output. */
enum kg_exit kg_terminal_write(struct kg_buffer *text, const char *path);

/* One line on standard error that rewrites itself. It shows only on a terminal, and only once
 * the work has taken long enough to wonder. */
struct kg_progress {
    double due;
    bool enabled, shown;
};

struct kg_progress kg_progress_start(void);
/* For a kg_watcher. */
void kg_progress_update(void *progress, const char *stage, uint64_t done, uint64_t total);
/* Shows the stage alone and at once, before a wait of unknown length. */
void kg_progress_show(struct kg_progress *progress, const char *stage);
void kg_progress_clear(struct kg_progress *progress);

#endif
