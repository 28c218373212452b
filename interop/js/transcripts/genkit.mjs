// An agent on Genkit, with a scripted model. It prints its messages.
import { genkit, z } from "genkit";
import { question, tools } from "../accounts.mjs";

/** @type {import("genkit").Part[][]} */
const replies = [
  [{ reasoning: "A private thought." }, { text: "Let me look." }, { toolRequest: { ref: "c1", name: "lookup_account", input: { id: 7 } } }],
  [{ toolRequest: { ref: "c2", name: "delete_account", input: { id: 7 } } }],
  [{ text: "I could not close it." }],
];

const ai = genkit({});
const model = ai.defineModel({ name: "scripted", supports: { tools: true, multiturn: true } }, async () => ({
  message: { role: "model", content: replies.shift() ?? [] },
  finishReason: "stop",
}));
const inputSchema = z.object({ id: z.number() });
const actions = tools.map(({ run, ...about }) => ai.defineTool({ ...about, inputSchema }, run));

const { messages } = await ai.generate({ model, tools: actions, prompt: question });
console.log(JSON.stringify({ messages }));
