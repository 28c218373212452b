"""A LangGraph graph of a model and its tools, streamed."""

from langchain_core.messages import AIMessageChunk, BaseMessage, HumanMessage, SystemMessage
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

from accounts import TOOLS
from apps import PROMPT, serve

tools = [*TOOLS.values()]
model = ChatOpenAI(model="gpt-5-mini").bind_tools(tools)


def think(state: MessagesState) -> dict[str, list[BaseMessage]]:
    return {"messages": [model.invoke([SystemMessage(PROMPT), *state["messages"]])]}


graph = (
    StateGraph(MessagesState)
    .add_node(think)
    .add_node(ToolNode(tools))
    .add_edge(START, "think")
    .add_conditional_edges("think", tools_condition)
    .add_edge("tools", "think")
    .compile()
)


def answer(question: str) -> str:
    stream = graph.stream(MessagesState(messages=[HumanMessage(question)]), stream_mode="messages")
    return "".join(message.text for message, _ in stream if isinstance(message, AIMessageChunk))


serve(answer)
