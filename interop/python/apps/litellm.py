"""A tool loop on LiteLLM, asynchronous and streamed. It turns OpenAI's shapes into Anthropic's."""

from typing import Any

import litellm

from apps import PROMPT, chat, serve_async


async def answer(question: str) -> str:
    messages = chat.opening(PROMPT, question)
    while True:
        stream = await litellm.acompletion("anthropic/claude-haiku-4-5", messages, tools=chat.FUNCTIONS, stream=True)
        completion: Any = litellm.stream_chunk_builder([chunk async for chunk in stream])
        reply = completion.choices[0].message
        if not reply.tool_calls:
            return str(reply.content)
        messages += [reply.model_dump(), *chat.results(reply.tool_calls)]


serve_async(answer)
