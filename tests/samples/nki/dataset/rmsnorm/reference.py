"""What every version must compute."""
import numpy as np


def reference(x: np.ndarray) -> np.ndarray:
    return x / np.sqrt((x * x).mean(axis=1, keepdims=True))
