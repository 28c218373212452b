"""A call to OpenAI's Realtime API, on a websocket. It is asynchronous, as the threaded client sometimes hangs."""

from openai import AsyncOpenAI

from apps import serve_async

client = AsyncOpenAI()


async def answer(question: str) -> str:
    async with client.realtime.connect(model="gpt-realtime") as connection:
        await connection.response.create(response={"instructions": question})
        return await anext(event.text async for event in connection if event.type == "response.output_text.done")


serve_async(answer)
