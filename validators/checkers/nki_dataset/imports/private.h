/* What imports.c judges the imports with. */
#ifndef KG_NKI_DATASET_IMPORTS_PRIVATE_H
#define KG_NKI_DATASET_IMPORTS_PRIVATE_H

#include "validators/base/map.h"
#include "validators/base/memory.h"
#include "validators/checkers/nki_dataset/files.h"
#include "validators/input/tree.h"

/* packages.c: which top-level packages a family's inputs and reference may import. */

/* Separated by spaces. */
extern const char kg_nki_forbidden_packages[];

bool kg_nki_package_is_forbidden(const char *name);
/* Known not to load a forbidden one. */
bool kg_nki_package_is_harmless(const char *name);

/* modules.c: follows a family's imports through its own modules, by reading them. */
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

/* sandbox.c: imports a family's inputs.py and reference.py inside bubblewrap: no network, nothing
 * writable, and of this machine's files only /usr and the family. */

/* The code in the sandbox can forge any of this. */
struct kg_nki_sandbox_result {
    bool ran;
    const char *forbidden; /* the first forbidden package that it asked for, or NULL */
    const char *failure;   /* why the import did not finish, or NULL */
    struct kg_map absent;  /* the set of required functions that the modules lack */
};

/* Fails if the sandbox does not start; the code is then not run. */
enum kg_result kg_nki_sandbox_import(const struct kg_tree *family, struct kg_arena *arena,
                                     struct kg_nki_sandbox_result *sandbox, struct kg_error *err);

#endif
