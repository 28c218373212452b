// An agent on the Vercel AI SDK. It prints its run as model messages and as UI messages.
import { openai } from "@ai-sdk/openai";
import { generateText, readUIMessageStream, simulateStreamingMiddleware, stepCountIs, streamText, tool, wrapLanguageModel } from "ai";
import { account, deleteAccount, lookupAccount, question } from "../accounts.mjs";

const settings = {
  model: wrapLanguageModel({ model: openai("scripted"), middleware: simulateStreamingMiddleware() }),
  prompt: question,
  stopWhen: stepCountIs(5),
  tools: {
    lookup_account: tool({ inputSchema: account, execute: lookupAccount }),
    delete_account: tool({ inputSchema: account, execute: deleteAccount }),
    web_search: openai.tools.webSearch(),
  },
};

const { responseMessages } = await generateText(settings);

let reply;
const stream = streamText(settings).toUIMessageStream({ sendSources: true, onError: String });
for await (const message of readUIMessageStream({ stream })) reply = message;

console.log(JSON.stringify({
  model: [{ role: "user", content: question }, ...responseMessages],
  ui: [{ id: "u1", role: "user", parts: [{ type: "text", text: question }] }, reply],
}));
