/* A family's files: listed once, and scanned for identifiers when first read. */
#ifndef KG_NKI_DATASET_FILES_H
#define KG_NKI_DATASET_FILES_H

#include "validators/checkers/nki_dataset/context.h"
#include "validators/formats/python/scan.h"

struct kg_nki_files {
    struct kg_nki_file *first, *end;
};

/* False, after a finding, if the family's folder cannot be listed. */
bool kg_nki_list_files(struct kg_nki_family *family);

/* NULL unless the folder has such an entry that is not a folder. It may yet be unreadable. */
struct kg_nki_file *kg_nki_file(struct kg_nki_family *family, const char *folder, const char *name);
/* The same, with a finding if it is NULL. */
struct kg_nki_file *kg_nki_require_file(struct kg_nki_family *family, const char *folder,
                                        const char *name);
/* A link to a folder does not count. */
bool kg_nki_has_folder(struct kg_nki_family *family, const char *name);
/* The entries at any depth below a subfolder. */
struct kg_nki_files kg_nki_files_below(struct kg_nki_family *family, const char *folder);

/* Puts the file in family->text. False, after a finding, if it cannot be read. */
bool kg_nki_read(struct kg_nki_family *family, struct kg_nki_file *file);
/* Reads and scans Python source, and sets file->digest. False after a finding. */
bool kg_nki_read_python(struct kg_nki_family *family, struct kg_nki_file *file,
                        enum kg_python_detail detail, struct kg_python_module *module);
/* NULL, after a finding, if the file cannot be read. */
const char *kg_nki_digest(struct kg_nki_family *family, struct kg_nki_file *file);

/* `extra` says that upstream would not have read the file. */
void kg_nki_report_unreadable(struct kg_nki_family *family, const struct kg_nki_file *file,
                              enum kg_result result, const struct kg_error *err, bool extra);

#endif
