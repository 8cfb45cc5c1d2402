"""Runs inside the sandbox. Imports a family's two modules and reports on descriptor 3, a fact a line."""
import importlib
import os
import resource
import sys

REPORT = 3
FORBIDDEN = sys.argv.pop().split()
LIMITS = {resource.RLIMIT_AS: 2 << 30, resource.RLIMIT_CPU: 20, resource.RLIMIT_NPROC: 64, resource.RLIMIT_CORE: 0}


def tell(fact: str) -> None:
    os.write(REPORT, f"{fact}\n".encode())


class Watcher:
    """Refuses the forbidden packages, so that the verdict does not depend on what is installed."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> None:
        if name in FORBIDDEN:
            tell(f"forbidden {name}")
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)


for limit, value in LIMITS.items():
    ceiling = resource.getrlimit(limit)[1]
    value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
    resource.setrlimit(limit, (value, value))
sys.meta_path.insert(0, Watcher)
sys.path.insert(0, "/family")
tell("started")
modules = {"make_inputs": importlib.import_module("inputs"), "reference": importlib.import_module("reference")}
for function, module in modules.items():
    if not hasattr(module, function):
        tell(f"absent {function}")
tell("finished")
# Threads and exit handlers that the modules left behind are not waited for.
os._exit(0)
