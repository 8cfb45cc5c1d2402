"""Random tensors of the types and distributions that datasets hold, and some whose bytes often read as text."""
import numpy as np


def bfloat16(values):
    return (values.astype(np.float32).view(np.uint32) >> 16).astype(np.uint16)


def rounded(values, dtype):
    return values.round().clip(np.iinfo(dtype).min, np.iinfo(dtype).max).astype(dtype)


# Each takes a generator and a number of bytes.
TENSORS = {
    "f32-normal": lambda rng, size: rng.standard_normal(size // 4, np.float32),
    "f32-uniform": lambda rng, size: rng.random(size // 4, np.float32),
    "f32-relu": lambda rng, size: rng.standard_normal(size // 4, np.float32).clip(0),
    "f64-normal": lambda rng, size: rng.standard_normal(size // 8),
    "f16-normal": lambda rng, size: rng.standard_normal(size // 2).astype(np.float16),
    "f16-small": lambda rng, size: rng.normal(0, 0.1, size // 2).astype(np.float16),
    "f16-uniform": lambda rng, size: rng.random(size // 2).astype(np.float16),
    "bf16-normal": lambda rng, size: bfloat16(rng.standard_normal(size // 2)),
    "u8-uniform": lambda rng, size: rng.integers(0, 256, size, np.uint8),
    "u8-7-bits": lambda rng, size: rng.integers(0, 128, size, np.uint8),
    "u8-6-bits": lambda rng, size: rng.integers(0, 64, size, np.uint8),
    "u8-centred": lambda rng, size: rounded(rng.normal(128, 30, size), np.uint8),
    "u8-relu": lambda rng, size: rounded(rng.normal(0, 60, size), np.uint8),
    "i8-normal": lambda rng, size: rounded(rng.normal(0, 40, size), np.int8),
    "i32-small": lambda rng, size: rng.integers(0, 128, size // 4, np.int32),
    "i64-tokens": lambda rng, size: rng.integers(0, 50_000, size // 8),
}

# The shortest names that a registry gives, which numbers spell most often.
SHORT_NAMES = "".join(f"(?i)\\b{name}\\b\n" for name in ("acme", "zorb", "vexa", "quil", "bluefin"))
