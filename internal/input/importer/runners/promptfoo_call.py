"""Calls FUNCTION in FILE for promptfoo.mjs. Written by assay import; yours to edit.

The arguments come as a JSON list on standard input, and the result leaves as JSON.
"""

import asyncio
import dataclasses
import functools
import importlib.util
import inspect
import json
import os
import sys
from pathlib import Path


def plain(value: object) -> object:
    """Returns a dataclass, a Pydantic model or a NumPy value as something that JSON can hold."""
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    for method in ("model_dump", "tolist"):
        if hasattr(value, method):
            return getattr(value, method)()
    raise TypeError(f"a {type(value).__name__} cannot be returned")


def main(file: str, function: str) -> None:
    args = json.load(sys.stdin.buffer)
    with os.fdopen(os.dup(1), "w") as out:
        os.dup2(2, 1)  # what the code prints must not mix with the result
        sys.path[0] = str(Path(file).parent)
        spec = importlib.util.spec_from_file_location(Path(file).stem, file)
        if spec is None or spec.loader is None:
            sys.exit(f"{file} cannot be loaded")
        module = importlib.util.module_from_spec(spec)
        sys.modules.setdefault(spec.name, module)
        spec.loader.exec_module(module)
        result = functools.reduce(lambda parent, name: getattr(parent, name), function.split("."), module)
        if not callable(result):
            sys.exit(f"{function} in {file} is not a function")
        value = result(*args)
        if inspect.iscoroutine(value):
            value = asyncio.run(value)
        json.dump(value, out, default=plain, allow_nan=False)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2])
