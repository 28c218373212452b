"""An agent on LangChain. It prints its run in each way that messages are saved."""

import json

from langchain.agents import create_agent
from langchain.chat_models import init_chat_model
from langchain_core.language_models import BaseChatModel
from langchain_core.load import dumpd
from langchain_core.messages import BaseMessage, HumanMessage, messages_to_dict
from langchain_core.tools import ToolException, tool
from langchain_openai import ChatOpenAI

from accounts import LOCKED, QUESTION, lookup_account


@tool
def delete_account(id: int) -> str:
    """Delete an account."""
    raise ToolException(LOCKED)


delete_account.handle_tool_error = True


def run(model: BaseChatModel) -> list[BaseMessage]:
    agent = create_agent(model, [lookup_account, delete_account])
    return list(agent.invoke({"messages": [HumanMessage(QUESTION)]})["messages"])


def dump(messages: list[BaseMessage]) -> list[dict[str, object]]:
    return [message.model_dump() for message in messages]


chat = run(ChatOpenAI(model="scripted"))
transcripts = {
    "plain": dump(chat),
    "stored": messages_to_dict(chat),
    "serialized": dumpd(chat),
    "responses": dump(run(ChatOpenAI(model="scripted", use_responses_api=True))),
    "anthropic": dump(run(init_chat_model("anthropic:scripted"))),
    "blocks": dump(run(init_chat_model("anthropic:scripted", output_version="v1"))),
}
print(json.dumps(transcripts))
