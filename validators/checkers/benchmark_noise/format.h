/* The tools whose result files are read. */
#ifndef KG_BENCHMARK_NOISE_FORMAT_H
#define KG_BENCHMARK_NOISE_FORMAT_H

#include "validators/checkers/benchmark_noise/file.h"
#include "validators/formats/builder.h"

struct kg_noise_format {
    const char *name;
    /* A file is of this format when its top has the list key, and the header key too if other
     * formats share the list key. The header key may be NULL. */
    const char *list_key, *header_key;
    bool shares_list_key;
    /* These tell it from unrelated JSON: two keys of an entry, and the key that opens a file. */
    const char *entry_keys[2], *first_key;
    const char *how_to_repeat; /* advice for a file in which no entry has a noise figure */
    /* Optional. False, after one finding, when nothing in the file can be used. */
    bool (*accept)(struct kg_noise_file *file);
    /* For a file whose entry list has items. */
    void (*read)(struct kg_noise_file *file);
};

extern const struct kg_noise_format kg_noise_primbench, kg_noise_nvbench, kg_noise_google,
    kg_noise_pytest, kg_noise_hyperfine, kg_noise_timings;
/* The table of all of them ends with NULL. */
extern const struct kg_noise_format *const kg_noise_formats[];

/* Parses the dialect of JSON that result files are in. */
enum kg_result kg_noise_format_parse(const struct kg_buffer *text, struct kg_arena *arena,
                                     struct kg_document *document, struct kg_error *err);
/* Whether a document has more of a format than a list key, which unrelated JSON may have too. */
bool kg_noise_format_is_certain(const struct kg_node *top);

/* Judges file->top. False, after one finding, when nothing in the file can be used. */
bool kg_noise_format_read(struct kg_noise_file *file);

#endif
