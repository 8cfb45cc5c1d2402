/* Prints the scan of each Python file named, as one JSON value a line: for a syntax error, the
 * text "LINE:COLUMN: MESSAGE". */
#include <jansson.h>
#include <stdio.h>

#include "validators/formats/python/scan.h"
#include "validators/input/tree.h"

static json_t *list_of(const struct kg_texts *texts)
{
    json_t *list = json_array();

    for (size_t i = 0; i < texts->count; i++)
        json_array_append_new(list, json_string(texts->items[i]));
    return list;
}

static json_t *describe(const struct kg_python_module *module)
{
    static const char *const reaches[] = { "top", "class", "function", "dead" };
    json_t *functions = json_array(), *imports = json_array();

    for (size_t i = 0; i < module->jit_functions.count; i++) {
        const struct kg_python_jit *jit = &module->jit_functions.items[i];
        json_array_append_new(functions, json_pack("[sbb]", jit->name, jit->nested, jit->foreign));
    }
    for (size_t i = 0; i < module->imports.count; i++) {
        const struct kg_python_import *import = &module->imports.items[i];
        json_array_append_new(imports, json_pack("[iisos]", (int)import->place.line,
                                                 (int)import->level, import->module,
                                                 list_of(&import->names), reaches[import->reach]));
    }
    json_t *scan = json_pack("{sososo}", "jit", functions, "imports", imports, "names",
                             list_of(&module->names));
    if (module->compile_error)
        json_object_set_new(scan, "compile_error_line", json_integer(module->compile_error_line));
    return scan;
}

int main(int argc, char **argv)
{
    struct kg_arena arena = { 0 };
    struct kg_buffer text = { 0 };
    struct kg_python_module module;
    struct kg_error err;
    int i = 1;

    for (; i < argc; i++, kg_arena_reset(&arena)) {
        struct kg_tree file = kg_tree_local(&arena, argv[i]);
        if (kg_tree_read(&file, ".", UINT32_MAX, &text, &err) != KG_OK)
            break;
        enum kg_result result =
            kg_python_scan(text.data, text.length, KG_PYTHON_EVERYTHING, &arena, &module, &err);
        json_t *scan = result == KG_OK
                           ? describe(&module)
                           : json_sprintf("%u:%u: %s", err.line, err.column, err.message);
        json_dumpf(scan, stdout, JSON_ENCODE_ANY);
        putchar('\n');
        json_decref(scan);
    }
    kg_buffer_free(&text);
    kg_arena_free(&arena);
    return i < argc;
}
