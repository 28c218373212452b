"""Google's Gen AI SDK, asynchronous and streamed. It runs the tool loop itself."""

from google import genai
from google.genai.types import GenerateContentConfig

from accounts import TOOLS
from apps import PROMPT, serve_async

client = genai.Client()
config = GenerateContentConfig(system_instruction=PROMPT, tools=[*TOOLS.values()])


async def answer(question: str) -> str:
    chat = client.aio.chats.create(model="gemini-2.5-flash", config=config)
    return "".join([chunk.text or "" async for chunk in await chat.send_message_stream(question)])


serve_async(answer)
