"""A sample for kernelgate, which reads it and never runs it."""
import nki
import nki.language as nl


@nki.jit
def rmsnorm_kernel(x: nl.ndarray) -> nl.ndarray:
    out = nl.ndarray(x.shape, dtype=x.dtype, buffer=nl.shared_hbm)
    tile = nl.load(x)
    nl.store(out, tile * nl.rsqrt(nl.mean(tile * tile, axis=1, keepdims=True)))
    return out
