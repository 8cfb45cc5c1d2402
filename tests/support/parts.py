"""A package of two libraries, which `auto` checks as two parts."""
from support.library_trees import below, tensile_tree

LOST = "TensileLibrary_Type_HH_gfx942.co"


def folders(version="7.1"):
    return [f"opt/rocm-{version}/lib/{name}/library" for name in ("hipsparselt", "rocblas")]


def two_libraries(*broken, version="7.1"):
    """Those whose index is in `broken` have lost the same code object, so their findings share fingerprints."""
    files = {}
    for index, folder in enumerate(folders(version)):
        files |= below(folder, {name: data for name, data in tensile_tree().items() if name != LOST or index not in broken})
    return files
