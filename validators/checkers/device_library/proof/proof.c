#include "validators/checkers/device_library/proof/proof.h"

#include "validators/checkers/device_library/proof/private.h"

void kg_library_prove(struct kg_library *library)
{
    for (size_t i = 0; i < library->folders.count; i++) {
        struct kg_library_folder *folder = library->folders.items[i];
        kg_prove_masters(library, folder);
        kg_prove_fields(library, folder);
        kg_prove_catalogs(library, folder);
        kg_prove_code_objects(library, folder);
        kg_prove_kernels(library, folder);
        kg_prove_hipblaslt_files(library, folder);
        kg_prove_names_known(library, folder);
    }
    kg_prove_demanded_modes(library);
    kg_prove_host(library);
}
