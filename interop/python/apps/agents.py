"""An agent on OpenAI's Agents SDK, asynchronous and streamed. It uploads a trace of each run."""

from agents import Agent, Runner, flush_traces, function_tool

from accounts import TOOLS
from apps import PROMPT, serve_async

agent = Agent("support", model="gpt-5-mini", instructions=PROMPT, tools=[function_tool(t) for t in TOOLS.values()])


async def answer(question: str) -> str:
    text = ""
    async for event in Runner.run_streamed(agent, question).stream_events():
        if event.type == "raw_response_event" and event.data.type == "response.output_text.delta":
            text += event.data.delta
    flush_traces()  # left to its timer, the upload might not happen in so short a run
    return text


serve_async(answer)
