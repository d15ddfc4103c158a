"""Run a plugin that is a single file."""

import sys
from pathlib import Path
from types import ModuleType

_plugin_folders: list[str] = []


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
    _put_on_path(str(path.parent))
    try:
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    finally:
        sys.dont_write_bytecode = wrote_bytecode
        added = set(sys.modules) - before
        neighbours = {
            name
            for name in added
            if "." not in name and _folder_of(sys.modules[name]) == path.parent
        }
        for name in added:
            if name.partition(".")[0] in neighbours:
                del sys.modules[name]
    return module


def _put_on_path(folder: str) -> None:
    """After all that is installed, but before other plugins' folders, which may use its names."""
    if folder in _plugin_folders or folder not in sys.path:
        sys.path[:] = [entry for entry in sys.path if entry not in _plugin_folders]
        _plugin_folders[:] = dict.fromkeys([folder, *_plugin_folders])
        sys.path += _plugin_folders


def _folder_of(module: ModuleType) -> Path | None:
    """The folder from which a module or a package was imported."""
    place = next(iter(getattr(module, "__path__", ())), getattr(module, "__file__", None))
    return Path(place).resolve().parent if place else None
