"""A streaming RAG bot. It reads a case from each line, and prints its answer as a JSON string."""

import json
import os
import sys
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

SYSTEM = Path("system.txt").read_text()
BASE = urlsplit(os.environ["OPENAI_BASE_URL"])
HEADERS = {"Content-Type": "application/json", "Authorization": f"Bearer {os.environ['OPENAI_API_KEY']}"}
connection = HTTPConnection(BASE.netloc)


def post(path: str, body: dict[str, object]) -> bytes:
    connection.request("POST", BASE.path + path, json.dumps(body).encode(), HEADERS)
    response = connection.getresponse()
    if response.status != 200:
        raise RuntimeError(response.read())
    return response.read()


for line in sys.stdin:
    case = json.loads(line)
    json.loads(post("/embeddings", {"model": "embedder", "input": case["input"]}))
    messages = [
        {"role": "system", "content": SYSTEM},
        {"role": "user", "content": f"{case['metadata']['passages']}\n\n{case['input']}"},
    ]
    events = post("/chat/completions", {"model": "app", "stream": True, "messages": messages}).split(b"\n\n")
    chunks = [json.loads(event.removeprefix(b"data: ")) for event in events if event.startswith(b"data: {")]
    print(json.dumps("".join(chunk["choices"][0]["delta"].get("content", "") for chunk in chunks)), flush=True)
