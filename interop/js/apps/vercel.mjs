// An agent on the Vercel AI SDK. Its argument names the model, and --stream streams.
import { anthropic } from "@ai-sdk/anthropic";
import { google } from "@ai-sdk/google";
import { openai } from "@ai-sdk/openai";
import { createProviderRegistry, tool, ToolLoopAgent } from "ai";
import { account, tools } from "../accounts.mjs";
import { prompt, serve } from "./serve.mjs";

const model = /** @type {`${"anthropic" | "google" | "openai"}:${string}`} */ (process.argv[2]);
const agent = new ToolLoopAgent({
  model: createProviderRegistry({ anthropic, google, openai }).languageModel(model),
  instructions: prompt,
  tools: Object.fromEntries(tools.map(({ name, description, run }) => [name, tool({ description, inputSchema: account, execute: run })])),
});

await serve(async (question) => {
  const result = process.argv.includes("--stream") ? agent.stream({ prompt: question }) : agent.generate({ prompt: question });
  return (await result).text;
});
