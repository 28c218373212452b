"""The tools as the Chat Completions API has them."""

import json
from collections.abc import Iterable
from typing import Any

from accounts import ACCOUNT, TOOLS

FUNCTIONS: list[Any] = [
    {"type": "function", "function": {"name": name, "description": tool.__doc__, "parameters": ACCOUNT}}
    for name, tool in TOOLS.items()
]


def opening(prompt: str, question: str) -> list[Any]:
    return [{"role": "system", "content": prompt}, {"role": "user", "content": question}]


def results(calls: Iterable[Any]) -> list[dict[str, str]]:
    """Run the calls, and return a message for each."""
    return [
        {"role": "tool", "tool_call_id": c.id, "content": TOOLS[c.function.name](**json.loads(c.function.arguments))}
        for c in calls
    ]
