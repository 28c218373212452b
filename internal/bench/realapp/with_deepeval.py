"""The bot under DeepEval. Its cache holds the judge's verdicts, and none of the app's calls.

That cache is written whole after each case. With --no-cache it is off, and the memo holds the judge's calls too.
"""

import asyncio
import sys
from contextlib import nullcontext

import bot
import httpx2
from deepeval import evaluate
from deepeval.evaluate import AsyncConfig, CacheConfig, DisplayConfig
from deepeval.metrics import GEval
from deepeval.models import OpenAIModel
from deepeval.test_case import LLMTestCase, SingleTurnParams
from openai import AsyncOpenAI
from peers import CASES, CONCURRENCY, CRITERION, JUDGE, LIVE, memo_client, report

CACHE = not LIVE and "--no-cache" not in sys.argv


async def answers(client: AsyncOpenAI) -> list[LLMTestCase]:
    slots = asyncio.Semaphore(CONCURRENCY)

    async def answer(question: str) -> LLMTestCase:
        async with slots:
            reply = await bot.ask(client, question)
        return LLMTestCase(input=question, actual_output=reply.answer, retrieval_context=[*reply.passages])

    return await asyncio.gather(*(answer(case["input"]) for case in CASES))


with memo_client("deepeval-app") as http:
    cases = asyncio.run(answers(AsyncOpenAI(http_client=http)))

with nullcontext(httpx2.AsyncClient()) if CACHE else memo_client("deepeval-judge") as http:
    metric = GEval(
        name="Supported",
        evaluation_steps=[CRITERION],  # with criteria instead, it would make a second call for each case
        evaluation_params=[SingleTurnParams.INPUT, SingleTurnParams.ACTUAL_OUTPUT, SingleTurnParams.RETRIEVAL_CONTEXT],
        model=OpenAIModel(JUDGE, async_http_client=http),  # or each call would build a client
    )
    result = evaluate(
        cases,
        [metric],
        async_config=AsyncConfig(max_concurrent=CONCURRENCY),
        cache_config=CacheConfig(use_cache=CACHE, write_cache=CACHE),
        display_config=DisplayConfig(show_indicator=False, print_results=False, inspect_after_run=False),
    )
report([test.success for test in result.test_results])
