"""The bot under Inspect. Its cache holds the chat calls that come over the agent bridge, but no embeddings."""

import bot
import inspect_ai
from inspect_ai.agent import agent_bridge
from inspect_ai.dataset import Sample
from inspect_ai.model import GenerateConfig, ModelOutput, get_model
from inspect_ai.scorer import CORRECT, model_graded_qa
from inspect_ai.solver import Generate, Solver, TaskState, solver
from openai import AsyncOpenAI
from peers import CASES, CONCURRENCY, CRITERION, JUDGE, LIVE, memo_client, report

TEMPLATE = "{criterion}\n\nQuestion: {question}\n\nPassages: {passages}\n\nAnswer: {answer}\n\n{instructions}"


def rag(client: AsyncOpenAI) -> Solver:
    async def solve(state: TaskState, _: Generate) -> TaskState:
        if LIVE:  # the bridge would only cost time
            reply = await bot.ask(client, state.input_text)
        else:
            async with agent_bridge():
                reply = await bot.ask(client, state.input_text, model="inspect")
        state.output = ModelOutput.from_content("bot", reply.answer)
        state.metadata["passages"] = "\n\n".join(reply.passages)
        return state

    return solve


config = GenerateConfig(cache=not LIVE, max_connections=CONCURRENCY)
with memo_client("inspect") as http:
    task = inspect_ai.Task(
        dataset=[Sample(id=case["id"], input=case["input"], target=CRITERION) for case in CASES],
        solver=solver(rag)(AsyncOpenAI(http_client=http)),
        scorer=model_graded_qa(TEMPLATE, model=get_model(f"openai/{JUDGE}", config=config, responses_api=False)),
    )
    model = get_model("openai/gpt-4.1-mini", config=config, responses_api=False)
    [log] = inspect_ai.eval(task, model, display="none", log_realtime=False, log_samples=False)

assert log.reductions, log.error
report([score.value in (CORRECT, 1) for score in log.reductions[0].samples])
