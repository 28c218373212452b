// The app that the npm package is tested with.
import { readFileSync } from "node:fs";
import OpenAI from "openai";

const { input } = JSON.parse(readFileSync(0, "utf8"));
const reply = await new OpenAI().chat.completions.create({ model: "bot", messages: [{ role: "user", content: input }] });
console.log(reply.choices[0].message.content);
