"""The OpenAI app on Azure, whose endpoint comes from AZURE_OPENAI_ENDPOINT."""

from functools import partial

from openai import AzureOpenAI

from apps import serve
from apps.openai import answer

serve(partial(answer, AzureOpenAI(api_version="2024-10-21")))
