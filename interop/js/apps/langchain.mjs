// An agent on LangChain, streamed from OpenAI, or with --azure from Azure.
import { AzureChatOpenAI, ChatOpenAI } from "@langchain/openai";
import { createAgent, tool } from "langchain";
import { account, tools } from "../accounts.mjs";
import { prompt, serve } from "./serve.mjs";

const model = process.argv.includes("--azure")
  ? new AzureChatOpenAI({ azureOpenAIApiInstanceName: "accounts", azureOpenAIApiDeploymentName: "support", azureOpenAIApiVersion: "2024-10-21" })
  : new ChatOpenAI({ model: "gpt-5-mini" });
const agent = createAgent({ model, systemPrompt: prompt, tools: tools.map(({ run, ...about }) => tool(run, { ...about, schema: account })) });

await serve(async (question) => {
  let text = "";
  for await (const [message] of await agent.stream({ messages: [{ role: "user", content: question }] }, { streamMode: "messages" })) {
    if (message.type === "ai") text += message.text;
  }
  return text;
});
