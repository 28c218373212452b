// An agent on OpenAI's Agents SDK, streamed. It uploads a trace of each run.
import { text } from "node:stream/consumers";
import { Agent, getGlobalTraceProvider, run, tool } from "@openai/agents";
import { account, tools } from "../accounts.mjs";
import { prompt, serve } from "./serve.mjs";

const agent = new Agent({
  name: "support",
  model: "gpt-5-mini",
  instructions: prompt,
  tools: tools.map(({ run: execute, ...about }) => tool({ ...about, parameters: account, execute })),
});

await serve(async (question) => {
  const result = await run(agent, question, { stream: true });
  const answer = await text(result.toTextStream());
  await result.completed;
  await getGlobalTraceProvider().forceFlush(); // left to its timer, the upload might not happen in so short a run
  return answer;
});
