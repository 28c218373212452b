"""A tool loop on Bedrock's Converse API. It prints its messages."""

import json
from typing import Any

import boto3

from accounts import QUESTION, run_tool


def answer(call: dict[str, Any]) -> dict[str, Any]:
    text, failed = run_tool(call["name"], **call["input"])
    status = "error" if failed else "success"
    return {"toolResult": {"toolUseId": call["toolUseId"], "content": [{"text": text}], "status": status}}


client = boto3.client("bedrock-runtime", region_name="us-east-1")
messages: list[dict[str, Any]] = [{"role": "user", "content": [{"text": QUESTION}]}]
while True:
    reply = client.converse(modelId="scripted", messages=messages)["output"]["message"]
    messages.append(reply)
    results = [answer(block["toolUse"]) for block in reply["content"] if "toolUse" in block]
    if not results:
        break
    messages.append({"role": "user", "content": results})
print(json.dumps({"messages": messages}))
