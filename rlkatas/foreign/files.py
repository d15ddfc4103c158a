"""Open a file of arrays or text. Nothing in it is ever unpickled or run."""

import ast
import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from rlkatas.base.spreadsheets import lines_in, read_text
from rlkatas_registry import RlkatasError


def read_file(path: Path) -> Any:
    """An array, a dict, a list, or rows of cells."""
    with path.open("rb") as file:
        opening = file.read(6)
        if opening[:1] == b"\x80":
            raise _pickled(path, "is a pickle", f"pickle.load(open({str(path)!r}, 'rb'))")
        if not opening.startswith((b"PK\x03", b"\x93NUMPY")):
            return _parse_text(path)
        file.seek(0)
        try:
            loaded = np.load(file, allow_pickle=False)
            arrays = loaded if isinstance(loaded, np.ndarray) else dict(loaded)
        except Exception as error:  # numpy, zipfile and zlib each have their own
            if "allow_pickle" not in str(error):
                raise damaged(path, str(error)) from error
            item = "['NAME']" * opening.startswith(b"PK")
            loading = f"numpy.load({str(path)!r}, allow_pickle=True){item}.tolist()"
            raise _pickled(path, "holds pickled objects", loading) from error
    if isinstance(arrays, dict) and any(isinstance(item, bytes) for item in arrays.values()):
        raise RlkatasError(
            f"{path} is an archive, but not of arrays. Export a spreadsheet as CSV, and "
            "save a tensor with numpy.save."
        )
    return arrays


def damaged(path: Path, cause: str) -> RlkatasError:
    return RlkatasError(
        f"{path} is truncated or damaged ({cause}). Copy it again, or save it again."
    )


def _pickled(path: Path, what: str, loading: str) -> RlkatasError:
    return RlkatasError(
        f"{path} {what}, which could run code if opened. If you trust it, convert it in Python, "
        f"and load q.json:\n  import json, numpy, pickle; q = {loading}; json.dump({{str(k): v for "
        "k, v in q.items()} if isinstance(q, dict) else q, open('q.json', 'x'), default=lambda "
        "a: a.tolist())"
    )


def _parse_text(path: Path) -> Any:
    """JSON, a Python literal or rows of cells. Nothing in it is ever run."""
    whole = read_text(path)
    text = whole.strip()
    if not text.startswith(("[", "{", "defaultdict(", "array(")):
        if lines := lines_in(whole, path):
            return lines
        raise RlkatasError(f"{path} is empty or truncated.")
    if text.startswith("[") and "," not in text and "..." not in text:  # as numpy prints arrays
        text = re.sub(r"(?<=[^\[\s])\s+(?=[^\]\s])", ",", text)
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        literal = re.sub(
            r"^defaultdict\(<.*?>,|\b(?:np\.\w+|array)(?=\()",
            lambda m: "(" * m[0].startswith("d"),
            text,
        )
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return ast.literal_eval(literal)
        raise RlkatasError(
            f"{path} is neither JSON nor a plain Python list or dict: {error}."
        ) from error
