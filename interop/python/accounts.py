"""The task and the tools that every Python program shares."""

QUESTION = "Close account 7."
LOCKED = "The account is locked."


def lookup_account(id: int) -> str:
    """Find an account."""
    return "Owned by Ada."


def run_tool(name: str, id: int) -> tuple[str, bool]:
    """Return what a tool gives back, and whether that is an error."""
    return (lookup_account(id), False) if name == "lookup_account" else (LOCKED, True)
