/* What a Python module would import and define. */
#ifndef KG_FORMATS_PYTHON_MODULE_H
#define KG_FORMATS_PYTHON_MODULE_H

#include "validators/base/text.h"

/* When a statement runs. A statement inside another runs no sooner than it. */
enum kg_python_reach {
    KG_PYTHON_TOP_LEVEL, /* on import, and it binds the module's names */
    KG_PYTHON_IN_CLASS,  /* on import */
    KG_PYTHON_IN_FUNCTION,
    KG_PYTHON_DEAD, /* under `if False`, `if TYPE_CHECKING`, `if __name__ == "..."` */
};

struct kg_python_place {
    uint32_t line, column;
};

/* One module of an `import`, or one `from` statement. */
struct kg_python_import {
    const char *module;    /* dotted, without leading dots; may be empty */
    size_t level;          /* how many leading dots */
    struct kg_texts names; /* what `from` takes: "*", or names as the module has them */
    enum kg_python_reach reach;
    struct kg_python_place place;
};

/* A plain `def` with a decorator that is `jit` or ends in `.jit`. */
struct kg_python_jit {
    const char *name;
    bool nested;  /* in a def or class */
    bool foreign; /* no decorator is `jit` or ends in `nki.jit` */
};

struct kg_python_module {
    KG_VECTOR(struct kg_python_jit) jit_functions;
    KG_VECTOR(struct kg_python_import) imports;
    struct kg_texts names; /* bound at top level, star imports apart */
    /* The first call of __import__, import_module or exec that is not dead; line 0 for none. */
    struct kg_python_place dynamic_import;
    /* The first thing found that parses but does not compile, such as `return` outside a function;
     * NULL for none. Only the usual kinds are looked for. */
    const char *compile_error;
    uint32_t compile_error_line;
};

#endif
