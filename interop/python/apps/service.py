"""A FastAPI service that embeds a corpus when it starts, and streams its answers as events."""

import json
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated

import uvicorn
from fastapi import Body, FastAPI
from fastapi.responses import StreamingResponse
from openai import AsyncOpenAI

from apps import PROMPT, chat

CORPUS = ["Whoever pays for an account owns it.", "Only its owner can close an account."]
client = AsyncOpenAI()
index: dict[str, list[float]] = {}


async def embed(texts: list[str]) -> list[list[float]]:
    reply = await client.embeddings.create(model="text-embedding-3-small", input=texts)
    return [item.embedding for item in reply.data]


async def search(question: str) -> str:
    [query] = await embed([question])
    return max(index, key=lambda text: sum(a * b for a, b in zip(index[text], query, strict=True)))


async def events(question: str) -> AsyncIterator[str]:
    messages = chat.opening(PROMPT + await search(question), question)
    while True:
        async with client.chat.completions.stream(
            model="gpt-5-mini", messages=messages, tools=chat.FUNCTIONS
        ) as stream:
            async for event in stream:
                if event.type == "content.delta":
                    yield f"data: {json.dumps({'delta': event.delta})}\n\n"
            reply = (await stream.get_final_completion()).choices[0].message
        if not reply.tool_calls:
            return
        messages += [reply, *chat.results(reply.tool_calls)]


@asynccontextmanager
async def lifespan(_: FastAPI) -> AsyncIterator[None]:
    index.update(zip(CORPUS, await embed(CORPUS), strict=True))
    yield


app = FastAPI(lifespan=lifespan)


@app.post("/ask")
async def ask(question: Annotated[str, Body(embed=True)]) -> StreamingResponse:
    return StreamingResponse(events(question), media_type="text/event-stream")


uvicorn.run(app, port=int(os.environ["PORT"]))
