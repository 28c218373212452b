// An agent on OpenAI's Agents SDK. It prints its history.
import { Agent, run, tool, webSearchTool } from "@openai/agents";
import { account, deleteAccount, lookupAccount, question } from "../accounts.mjs";

const agent = new Agent({
  name: "support",
  model: "scripted",
  tools: [
    tool({ name: "lookup_account", description: "Finds an account.", parameters: account, execute: lookupAccount }),
    tool({ name: "delete_account", description: "Deletes an account.", parameters: account, execute: deleteAccount }),
    webSearchTool(),
  ],
});

const { history } = await run(agent, question);
console.log(JSON.stringify({ history }));
