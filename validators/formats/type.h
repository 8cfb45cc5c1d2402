/* The types of the values in a YAML or JSON document. */
#ifndef KG_FORMATS_TYPE_H
#define KG_FORMATS_TYPE_H

enum kg_type {
    KG_NONE, /* absent */
    KG_NULL,
    KG_BOOL,
    KG_INT,
    KG_FLOAT,
    KG_STRING,
    KG_DATE,
    KG_BINARY,
    KG_LIST,
    KG_MAP,
    KG_SET,     /* stored as a mapping */
    KG_UNTYPED, /* only in node->tag: a plain scalar of KG_YAML_TENSILE, typed on demand */
};

/* Python's own limit; converting more digits would cost quadratic time. */
enum { KG_MAX_INTEGER_DIGITS = 4300 };

#endif
