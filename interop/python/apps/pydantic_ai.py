"""An agent on Pydantic AI, asynchronous and streamed."""

from pydantic_ai import Agent, AgentRunResultEvent

from accounts import TOOLS
from apps import PROMPT, serve_async

agent = Agent("openai-responses:gpt-6.1-terra", instructions=PROMPT, tools=[*TOOLS.values()])


async def answer(question: str) -> str:
    async with agent.run_stream_events(question) as events:
        return "".join([event.result.output async for event in events if isinstance(event, AgentRunResultEvent)])


serve_async(answer)
