"""A tool loop on Bedrock's Converse, or with --stream on ConverseStream."""

import json
import sys
from typing import Any

import boto3

from accounts import ACCOUNT, TOOLS
from apps import PROMPT, serve

Block = dict[str, Any]

client = boto3.client("bedrock-runtime", region_name="us-east-1")
settings = {
    "modelId": "us.amazon.nova-lite-v1:0",
    "system": [{"text": PROMPT}],
    "toolConfig": {"tools": [{"toolSpec": {"name": name, "inputSchema": {"json": ACCOUNT}}} for name in TOOLS]},
}


def whole(messages: list[Block]) -> list[Block]:
    return list(client.converse(messages=messages, **settings)["output"]["message"]["content"])


def streamed(messages: list[Block]) -> list[Block]:
    text, calls = "", []
    for event in client.converse_stream(messages=messages, **settings)["stream"]:
        match event:
            case {"contentBlockDelta": {"delta": {"text": piece}}}:
                text += piece
            case {"contentBlockStart": {"start": {"toolUse": call}}}:
                calls.append(call | {"input": ""})
            case {"contentBlockDelta": {"delta": {"toolUse": {"input": piece}}}}:
                calls[-1]["input"] += piece
    return [{"text": text}, *({"toolUse": call | {"input": json.loads(call["input"])}} for call in calls)]


def result(call: Block) -> Block:
    return {"toolResult": {"toolUseId": call["toolUseId"], "content": [{"text": TOOLS[call["name"]](**call["input"])}]}}


def answer(question: str) -> str:
    ask = streamed if "--stream" in sys.argv else whole
    messages: list[Block] = [{"role": "user", "content": [{"text": question}]}]
    while True:
        content = ask(messages)
        results = [result(block["toolUse"]) for block in content if "toolUse" in block]
        if not results:
            return "".join(block["text"] for block in content)
        messages += [{"role": "assistant", "content": content}, {"role": "user", "content": results}]


serve(answer)
