"""Benchmark result files, shaped as primbench writes them or in the timings format."""
import json
from collections.abc import Mapping, Sequence
from typing import Any

Json = dict[str, Any]


def entry(name: str, noise: float, seconds: float = 0.001, index: int = 0) -> Json:
    return {
        "index": index, "name": name,
        "bytes_per_second": float(f"{268435456 / seconds:.6g}"), "items_per_second": float(f"{134217728 / seconds:.6g}"),
        "bytes_per_item": 2, "items": 134217728, "noise_timeout": False, "noise_percent": noise,
        "meta": {"algo": "copy", "type": "char"},
        "elapsed_secs": {"host": 1.01423, "gpu": float(f"{seconds * 1000:.6g}")},
        "gpu_temp_celsius": {"start": 49, "end": 51},
        "calls": {"kernel_calls_per_batch": 25, "ms_per_batch": 11.3546, "batches": 40, "kernel_calls": 1000},
    }


def primbench(entries: Mapping[str, float | tuple[float, float]], *, gpu: str = "MI300X", driver: str = "6.4",
              settings: Json | None = None, indent: int | None = None, **general: Any) -> str:
    """`entries` gives each name its noise, or its noise and seconds. Other keywords go into context.general."""
    specializations = [
        entry(name, *(figures if isinstance(figures, tuple) else (figures,)), index=index)
        for index, (name, figures) in enumerate(entries.items())
    ]
    context = {
        "results_version": "4.0.0",
        "general": {
            "algorithm": "copy", "specialization_count": len(entries), "library_build_type": "release",
            "gpu": {"name": gpu, "arch": "gfx942", "pci_bus_id": "0000:83:00.0"},
            "backend": {"name": "hip", "runtime_version": "6.4", "driver_version": driver,
                        "compiler": {"name": "clang", "version": "19.0.0"}},
            "host_name": "rack1", **general,
        },
        "settings": {"size": 134217728, "hot": False, "dry": False, "noise_tolerance_percent": 1, **(settings or {})},
    }
    return json.dumps({"context": context, "specializations": specializations}, indent=indent)


def timings(entries: Mapping[str, Sequence[float]], unit: str = "ms", **labels: Any) -> str:
    """`entries` gives each name its repeated times. Other keywords go to the file's top."""
    return json.dumps({"unit": unit, **labels, "timings": [{"name": name, "times": times} for name, times in entries.items()]})
