"""Output shaped as hipblaslt-bench prints it."""
from collections.abc import Mapping
from typing import Any

PREAMBLE = """\
hipBLASLt version: 100200
hipBLASLt git version: {version}
Query device success: there are 2 devices. (Target device ID is 1)
Device ID 0 : AMD Radeon Graphics gfx1036
Device ID 1 : AMD Instinct MI300X gfx942:sramecc+:xnack-
with 206.1 GB memory, max. SCLK 2100 MHz, max. MCLK 1300 MHz, compute capability 9.4

"""


def kernel(tile: str) -> str:
    return f"Cijk_Alik_Bljk_BBS_BH_Bias_UserArgs_MT{tile}_MI16x16x1_SN_LDSB0_GRVWA8_GRVWB8_WG32_8_1"


def row(m: int, us: float, rank: int = 0, index: int | None = None, tile: str = "256x256x64", after: Mapping[str, Any] = {},
        **columns: Any) -> str:
    """Keywords add or replace columns before the figures, and `after` adds columns after them."""
    cells = {"transA": "T", "transB": "N", "grouped_gemm": 0, "batch_count": 1, "m": m, "n": 512, "k": 1024, "alpha": 1,
             "lda": 1024, "stride_a": 1024 * m, "beta": 0, "ldb": 1024, "ldc": m, "ldd": m,
             **dict.fromkeys(["a_type", "b_type", "c_type", "d_type"], "bf16_r"), "compute_type": "f32_r",
             "activation_type": "none", "bias_vector": 0, "bias_type": "non-supported type", **columns,
             "hipblaslt-Gflops": f"{2 * m * 512 * 1024 / us / 1e3:g}", "us": f"{us:g}", **after}
    text = f"[{rank}]:{','.join(cells)}\n    {','.join(map(str, cells.values()))}\n"
    return text if index is None else f"{text}    --Solution index: {index}\n    --kernel name:    {kernel(tile)}\n"


def call(*rows: str, version: str = "1a2b3c4d") -> str:
    return PREAMBLE.format(version=version) + "".join(rows)


def name(m: int, rest: str = "") -> str:
    return f"matmul TN bf16/bf16/bf16/f32 m={m} n=512 k=1024{rest}"
