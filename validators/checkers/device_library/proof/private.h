/* The steps of kg_library_prove. Each applies some of the library.* rules to one folder. A file
 * keeps its first finding, so a step that finds causes comes before one that finds their effects.
 */
#ifndef KG_DEVICE_LIBRARY_PROOF_PRIVATE_H
#define KG_DEVICE_LIBRARY_PROOF_PRIVATE_H

#include "validators/checkers/device_library/model/lookup.h"

/* Every shard has a master that reaches it. */
void kg_prove_masters(struct kg_library *library, struct kg_library_folder *folder);
/* The loader takes each catalog's keys, types and names. */
void kg_prove_fields(struct kg_library *library, struct kg_library_folder *folder);
/* Each index leads to one solution. */
void kg_prove_catalogs(struct kg_library *library, struct kg_library_folder *folder);
/* Each code object loads, in every xnack mode that is shipped. */
void kg_prove_code_objects(struct kg_library *library, struct kg_library_folder *folder);
/* Each solution's kernel is where the runtime will look, and can be launched. */
void kg_prove_kernels(struct kg_library *library, struct kg_library_folder *folder);
/* hipBLASLt's Mapping, ExtOp and Transform files serve every architecture. */
void kg_prove_hipblaslt_files(struct kg_library *library, struct kg_library_folder *folder);
/* Warns of the names that the tables lack. It comes last, so that it hides no fault. */
void kg_prove_names_known(struct kg_library *library, struct kg_library_folder *folder);

/* These two come after every folder. The library has each xnack mode that an option names. */
void kg_prove_demanded_modes(struct kg_library *library);
/* The host library loads, and suits the kernel files. */
void kg_prove_host(struct kg_library *library);

#define KG_PROOF_REPORT(library, file, rule, ...)                                                  \
    kg_library_report(library, file, &kg_library_rules[rule], __VA_ARGS__)
#define KG_PROOF_REPORT_FAULTS(library, file, rule, ...)                                           \
    kg_library_report_faults(library, file, &kg_library_rules[rule], __VA_ARGS__)
#define KG_PROOF_REPORT_MISSING(library, path, rule, ...)                                          \
    kg_library_report_missing(library, path, &kg_library_rules[rule], __VA_ARGS__)

#endif
