"""The bot as Assay's target: a case a line in, an output a line out."""

import asyncio
import json
import sys

import bot
from openai import AsyncOpenAI


async def main() -> None:
    client = AsyncOpenAI()
    for line in sys.stdin:
        print(json.dumps(vars(await bot.ask(client, json.loads(line)["input"]))))


asyncio.run(main())
