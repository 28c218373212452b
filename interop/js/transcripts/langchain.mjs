// An agent on LangChain. It prints its run over two of OpenAI's APIs, in each way that messages are saved.
import { mapChatMessagesToStoredMessages } from "@langchain/core/messages";
import { ChatOpenAI } from "@langchain/openai";
import { createAgent, tool } from "langchain";
import { account, deleteAccount, lookupAccount, question } from "../accounts.mjs";

const tools = [
  tool(lookupAccount, { name: "lookup_account", schema: account }),
  tool(deleteAccount, { name: "delete_account", schema: account }),
];

/** @param {import("@langchain/openai").ChatOpenAIFields} options */
async function run(options) {
  const agent = createAgent({ model: new ChatOpenAI({ model: "scripted", ...options }), tools });
  return (await agent.invoke({ messages: [{ role: "user", content: question }] })).messages;
}

const chat = await run({});
console.log(JSON.stringify({
  serialized: chat,
  stored: mapChatMessagesToStoredMessages(chat),
  plain: chat.map((message) => ({ ...message })),
  responses: await run({ useResponsesApi: true }),
  blocks: await run({ useResponsesApi: true, outputVersion: "v1" }),
}));
