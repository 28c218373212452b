"""A tool loop on OpenAI's SDK, streamed."""

from functools import partial

from openai import OpenAI

from apps import PROMPT, chat, serve


def answer(client: OpenAI, question: str) -> str:
    messages = chat.opening(PROMPT, question)
    while True:
        with client.chat.completions.stream(model="gpt-5-mini", messages=messages, tools=chat.FUNCTIONS) as stream:
            reply = stream.get_final_completion().choices[0].message
        if not reply.tool_calls:
            return reply.content or ""
        messages += [reply, *chat.results(reply.tool_calls)]


if __name__ == "__main__":
    serve(partial(answer, OpenAI()))
