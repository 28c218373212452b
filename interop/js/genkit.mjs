// An agent on Genkit, with a scripted model. It prints its messages.
import { genkit, z } from "genkit";
import { deleteAccount, lookupAccount, question } from "./accounts.mjs";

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
const tools = [
  ai.defineTool({ name: "lookup_account", description: "Finds an account.", inputSchema }, lookupAccount),
  // A tool that throws would end the run.
  ai.defineTool({ name: "delete_account", description: "Deletes an account.", inputSchema }, () => deleteAccount().catch(String)),
];

const { messages } = await ai.generate({ model, tools, prompt: question });
console.log(JSON.stringify({ messages }));
