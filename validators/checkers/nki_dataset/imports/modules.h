/* Follows a family's imports through its own modules, by reading them. */
#ifndef KG_NKI_DATASET_IMPORTS_MODULES_H
#define KG_NKI_DATASET_IMPORTS_MODULES_H

#include "validators/checkers/nki_dataset/files.h"

struct kg_nki_module {
    struct kg_nki_file *file;
    bool usable; /* it was read, and it parses */
    struct kg_python_module scan;
    KG_VECTOR(struct kg_nki_module *) starred; /* whose names it takes with `import *` */
    const char *searched_for;                  /* by kg_nki_module_lacks */
};

/* Set family, zero the rest. */
struct kg_nki_modules {
    struct kg_nki_family *family;
    KG_VECTOR(struct kg_nki_module *) reached;
    struct kg_texts forbidden;   /* "torch at inputs.py:3" */
    struct kg_texts packageless; /* the places of relative imports that have no package */
    bool incomplete;             /* a module was not usable */
};

struct kg_nki_module *kg_nki_modules_add(struct kg_nki_modules *modules, struct kg_nki_file *file);
/* Scans the modules added and all that they reach, and reports each one's warnings, and one that
 * does not compile. */
void kg_nki_modules_follow(struct kg_nki_modules *modules);

/* Whether it is certain that the module does not bind the name. Ask once for each name. */
bool kg_nki_module_lacks(struct kg_nki_module *module, const char *name, struct kg_arena *arena);

#endif
