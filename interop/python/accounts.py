"""The task and the tools that every Python program shares."""

from collections.abc import Callable

QUESTION = "Close account 7."
LOCKED = "The account is locked."
ACCOUNT: dict[str, object] = {"type": "object", "properties": {"id": {"type": "integer"}}, "required": ["id"]}


def lookup_account(id: int) -> str:
    """Find an account."""
    return "Owned by Ada."


def delete_account(id: int) -> str:
    """Delete an account."""
    return LOCKED


TOOLS: dict[str, Callable[..., str]] = {tool.__name__: tool for tool in (lookup_account, delete_account)}


def run_tool(name: str, id: int) -> tuple[str, bool]:
    """Return what a tool gives back, and whether that is an error."""
    text = TOOLS[name](id)
    return text, text == LOCKED
