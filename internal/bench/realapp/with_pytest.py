"""The bot under pytest-recording, with a cassette for each case. It has no judge, so this file brings one."""

import asyncio
import json

import bot
import pytest
from openai import AsyncOpenAI
from peers import CASES, CRITERION, JUDGE

pytestmark = [
    # Without the body, a cassette would go on answering after the prompt had changed.
    pytest.mark.vcr(match_on=["method", "uri", "raw_body"], filter_headers=["authorization"]),
    pytest.mark.parametrize("question", [case["input"] for case in CASES], ids=[case["id"] for case in CASES]),
]

# One loop and one client for all the tests, so that connections are kept.
runner = asyncio.Runner()
client = AsyncOpenAI()


async def supported(question: str) -> bool:
    reply = await bot.ask(client, question)
    prompt = f'{CRITERION} Reply in JSON: {{"reason": "...", "score": 0 or 1}}\n\n'
    completion = await client.chat.completions.create(
        model=JUDGE,
        messages=[{"role": "user", "content": prompt + json.dumps({"question": question, **vars(reply)})}],
        response_format={"type": "json_object"},
    )
    return bool(json.loads(completion.choices[0].message.content or "")["score"])


def test_answer(question: str) -> None:
    assert runner.run(supported(question))
