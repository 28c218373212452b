"""A call with aiohttp, which ignores the proxy variables unless it is given --trust-env."""

import os
import sys

import aiohttp

from apps import PROMPT, chat, serve_async

URL = "https://api.openai.com/v1/chat/completions"
HEADERS = {"Authorization": "Bearer " + os.environ["OPENAI_API_KEY"]}


async def answer(question: str) -> str:
    body = {"model": "gpt-5-mini", "messages": chat.opening(PROMPT, question)}
    async with aiohttp.ClientSession(headers=HEADERS, trust_env="--trust-env" in sys.argv) as session:
        reply = await session.post(URL, json=body, raise_for_status=True)
        return str((await reply.json())["choices"][0]["message"]["content"])


serve_async(answer)
