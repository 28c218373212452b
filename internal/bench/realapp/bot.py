"""A small RAG bot on OpenAI's SDK. Every tool tests this same file.

It is asynchronous and does not stream, because Inspect's bridge takes no other kind.
"""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from openai import AsyncOpenAI

SYSTEM = Path("system.txt").read_text()
PASSAGES: list[str] = json.loads(Path("passages.json").read_text())
INDEX = np.fromfile("index.f32", dtype="<f4").reshape(len(PASSAGES), -1)


@dataclass
class Reply:
    answer: str
    passages: list[str]


async def ask(client: AsyncOpenAI, question: str, model: str = "gpt-4.1-mini") -> Reply:
    embedded = await client.embeddings.create(model="text-embedding-3-small", input=question)
    nearness = np.einsum("ij,j->i", INDEX, np.array(embedded.data[0].embedding, dtype="<f4"))
    passages = [PASSAGES[i] for i in np.argsort(-nearness)[:3]]
    completion = await client.chat.completions.create(
        model=model,
        messages=[
            {"role": "system", "content": SYSTEM},
            {"role": "user", "content": "\n\n".join([*passages, question])},
        ],
    )
    return Reply(completion.choices[0].message.content or "", passages)
