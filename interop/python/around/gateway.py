"""The OpenAI app behind a gateway that only its code names."""

import os
from functools import partial

from openai import OpenAI

from apps import serve
from apps.openai import answer

serve(partial(answer, OpenAI(base_url="https://gateway.accounts.test/llm/v1", api_key=os.environ["GATEWAY_KEY"])))
