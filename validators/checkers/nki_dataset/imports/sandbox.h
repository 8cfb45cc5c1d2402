/* Imports a family's inputs.py and reference.py inside bubblewrap: no network, nothing writable,
 * and of this machine's files only /usr and the family. */
#ifndef KG_NKI_DATASET_IMPORTS_SANDBOX_H
#define KG_NKI_DATASET_IMPORTS_SANDBOX_H

#include "validators/base/map.h"
#include "validators/input/tree.h"

/* The code in the sandbox can forge any of this. */
struct kg_nki_trial {
    bool ran;
    const char *forbidden; /* the first forbidden package that it asked for, or NULL */
    const char *failure;   /* why the import did not finish, or NULL */
    struct kg_map absent;  /* the set of required functions that the modules lack */
};

/* Fails if the sandbox does not start; the code is then not run. */
enum kg_result kg_nki_sandbox_import(const struct kg_tree *family, struct kg_arena *arena,
                                     struct kg_nki_trial *trial, struct kg_error *err);

#endif
