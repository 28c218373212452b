// A call with node:https, on the global agent or with --agent on its own.
import { once } from "node:events";
import { Agent, request } from "node:https";
import { text } from "node:stream/consumers";
import { serve } from "../apps/serve.mjs";

const agent = process.argv.includes("--agent") ? new Agent({ keepAlive: true }) : undefined;
const headers = { authorization: `Bearer ${process.env.OPENAI_API_KEY}`, "content-type": "application/json" };

await serve(async (question) => {
  const call = request("https://api.openai.com/v1/chat/completions", { method: "POST", agent, headers });
  call.end(JSON.stringify({ model: "gpt-5-mini", messages: [{ role: "user", content: question }] }));
  const [reply] = await once(call, "response");
  return JSON.parse(await text(reply)).choices[0].message.content;
});
