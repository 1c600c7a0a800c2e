"""`./dev bench [NAME ...]` runs each module of this folder that has a `main`, or those named."""

import importlib
import pkgutil
import sys
from pathlib import Path

names = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)]) if module.name != "__main__"]
unknown = set(sys.argv[1:]) - set(names)
if unknown:
    sys.exit(f"error: there is no benchmark {', '.join(sorted(unknown))}; there are: {', '.join(names)}")
for name in sys.argv[1:] or names:
    module = importlib.import_module(f"benchmarks.{name}")
    if hasattr(module, "main"):
        print(f"\n## {name}\n", flush=True)
        module.main()
