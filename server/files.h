/* Writing the daemon's own files so that they survive a crash. A failure leaves errno set. */
#ifndef KG_SERVER_FILES_H
#define KG_SERVER_FILES_H

#include "validators/base/memory.h"

/* Flushes a file to disk and closes it, whatever happens. */
bool kg_files_close(int fd);
/* A new file of mode 0600 holding the text. */
bool kg_files_create(const char *path, const char *text);
/* Flushes a folder's entries to disk. */
bool kg_files_sync(const char *folder);

#endif
