"""Ordinary apps, whose model calls the tests record. This file has all that they know of Assay."""

import asyncio
import json
import sys
from collections.abc import Callable, Coroutine
from pathlib import Path

PROMPT = Path("prompt.txt").read_text()


def serve(answer: Callable[[str], str]) -> None:
    """Answer each case on standard input, until it ends."""
    for line in sys.stdin:
        print(json.dumps({"answer": answer(json.loads(line)["input"])}), flush=True)


def serve_async(answer: Callable[[str], Coroutine[None, None, str]]) -> None:
    """Serve on one event loop, so that clients keep their connections."""
    with asyncio.Runner() as runner:
        serve(lambda question: runner.run(answer(question)))
