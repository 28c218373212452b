"""A tool loop on Gemini's Interactions API. It prints its steps."""

import json
from typing import Any

from google import genai
from google.genai.interactions import Interaction

from accounts import QUESTION, run_tool


def answer(call: dict[str, Any]) -> dict[str, Any]:
    text, failed = run_tool(call["name"], **call["arguments"])
    return {"type": "function_result", "call_id": call["id"], "result": text, "is_error": failed}


client = genai.Client()
steps: list[Any] = [{"type": "user_input", "content": [{"type": "text", "text": QUESTION}]}]
while True:
    reply = client.interactions.create(model="scripted", input=steps, stream=False)
    assert isinstance(reply, Interaction)
    output = [step.model_dump(mode="json") for step in reply.steps or []]
    results = [answer(step) for step in output if step["type"] == "function_call"]
    steps += output + results
    if not results:
        break
print(json.dumps({"steps": steps}))
