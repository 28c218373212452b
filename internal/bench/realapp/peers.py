"""What the peers' harnesses share."""

import hashlib
import json
import os
import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx2

CASES: list[dict[str, str]] = [json.loads(line) for line in Path("cases.jsonl").read_text().splitlines()]
CRITERION = "Is the answer supported by the passages?"
JUDGE = "gpt-4.1"
CONCURRENCY = 8
LIVE = "LIVE" in os.environ


class Memo(httpx2.AsyncHTTPTransport):
    """The cheapest replay there can be, for the calls that a peer's own cache cannot hold."""

    def __init__(self, replies: dict[bytes, bytes]) -> None:
        super().__init__()
        self.replies = replies

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        key = hashlib.sha256(request.content).digest()
        if key not in self.replies:
            self.replies[key] = await (await super().handle_async_request(request)).aread()
        return httpx2.Response(200, headers={"content-type": "application/json"}, content=self.replies[key])


@contextmanager
def memo_client(name: str) -> Iterator[httpx2.AsyncClient]:
    """Yield a client whose replies are kept in a file of that name, unless the run is live."""
    if LIVE:
        yield httpx2.AsyncClient()
        return
    path = Path(f"{name}.memo")
    recorded = path.exists()
    replies = pickle.loads(path.read_bytes()) if recorded else {}
    yield httpx2.AsyncClient(transport=Memo(replies))
    if not recorded:
        path.write_bytes(pickle.dumps(replies))


def report(passed: list[bool]) -> None:
    """Print the verdicts as pytest does."""
    print(f"{passed.count(False)} failed, {passed.count(True)} passed")
