/* A task is one checker's work on one target. It gives a report, or one part of a report. */
#ifndef KG_ENGINE_RUN_TASK_H
#define KG_ENGINE_RUN_TASK_H

#include "validators/engine/model/checker.h"
#include "validators/input/unpack.h"

struct kg_task {
    const struct kg_checker *checker;
    struct kg_sources targets; /* several only for a checker with `several_targets` */
    const char *folder;        /* where the first lies below the top; an archive is a folder here */
    const char *archive;       /* the file below the top that it was unpacked from, or NULL */
    struct kg_settings settings;
    bool detected; /* `auto` chose the checker, so upstream's demands need not hold */

    /* Both are NULL unless the task began while its archive was being unpacked; see stream.h. */
    struct kg_stream *stream;
    const struct kg_texts *streamed_files; /* as kg_tree_walk_with takes them */
};

struct kg_tasks {
    struct kg_task *items;
    size_t count, capacity;
};

#endif
