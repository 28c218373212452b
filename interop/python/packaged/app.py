"""The app that the wheel is tested with. Its SDK is installed only in the wheel's virtual environment."""

import json
import sys

from openai import OpenAI

question = json.load(sys.stdin)["input"]
reply = OpenAI().chat.completions.create(model="bot", messages=[{"role": "user", "content": question}])
print(reply.choices[0].message.content)
