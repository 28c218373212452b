"""The OpenAI app behind a company's gateway, whose address and key come from a .env file."""

from functools import partial

from dotenv import load_dotenv
from openai import OpenAI

from apps import serve
from apps.openai import answer

load_dotenv(".env")
serve(partial(answer, OpenAI()))
