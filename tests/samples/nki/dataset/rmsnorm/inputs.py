"""Seeded inputs."""
import numpy as np


def make_inputs(shape: dict[str, int], seed: int = 0) -> np.ndarray:
    return np.random.default_rng(seed).standard_normal((shape["rows"], shape["columns"]), dtype=np.float32)
