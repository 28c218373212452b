"""A tool loop on Anthropic's SDK, asynchronous and streamed."""

from anthropic import AsyncAnthropic
from anthropic.types import MessageParam, ToolParam, ToolResultBlockParam, ToolUseBlock

from accounts import ACCOUNT, TOOLS
from apps import PROMPT, serve_async

client = AsyncAnthropic()
tools = [ToolParam(name=name, input_schema=ACCOUNT) for name in TOOLS]


def result(call: ToolUseBlock) -> ToolResultBlockParam:
    return {"type": "tool_result", "tool_use_id": call.id, "content": TOOLS[call.name](**call.input)}


async def answer(question: str) -> str:
    messages: list[MessageParam] = [{"role": "user", "content": question}]
    while True:
        async with client.messages.stream(
            model="claude-haiku-4-5", max_tokens=500, system=PROMPT, messages=messages, tools=tools
        ) as stream:
            reply = await stream.get_final_message()
            if reply.stop_reason != "tool_use":
                return await stream.get_final_text()
        results = [result(block) for block in reply.content if block.type == "tool_use"]
        messages += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": results}]


serve_async(answer)
