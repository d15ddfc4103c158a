"""Run a plugin that is a single file."""

import sys
from pathlib import Path
from types import ModuleType


def load_file(path: Path) -> ModuleType:
    """Run the file as a module that can import its neighbours.

    It and they are left out of `sys.modules`. So the next load sees every edit, and their
    classes are pickled whole for workers that could not import them.
    """
    module = ModuleType(f"rlkatas_plugin_{path.stem}")
    module.__file__ = str(path)
    before, wrote_bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.modules[module.__name__] = module
    sys.dont_write_bytecode = True  # cached bytecode would hide an edit made within a second
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    try:
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    finally:
        sys.dont_write_bytecode = wrote_bytecode
        for name in set(sys.modules) - before:
            file = getattr(sys.modules[name], "__file__", None)
            if file and Path(file).resolve().parent == path.parent:
                del sys.modules[name]
    return module
