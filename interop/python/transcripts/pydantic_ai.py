"""An agent on Pydantic AI. It prints its messages, and their OpenTelemetry form."""

import json

from pydantic_ai import Agent, InstrumentationSettings, ModelRetry

from accounts import LOCKED, QUESTION, lookup_account


def delete_account(id: int) -> str:
    """Delete an account."""
    raise ModelRetry(LOCKED)


result = Agent("openai-responses:scripted", tools=[lookup_account, delete_account]).run_sync(QUESTION)
transcripts = {
    "messages": json.loads(result.all_messages_json()),
    "opentelemetry": InstrumentationSettings().messages_to_otel_messages(result.all_messages()),
}
print(json.dumps(transcripts))
