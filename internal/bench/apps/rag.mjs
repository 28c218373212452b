// A streaming RAG bot. It reads a case from each line, and prints its answer as a JSON string.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const system = readFileSync("system.txt", "utf8");

/**
 * @param {string} path
 * @param {object} body
 */
async function post(path, body) {
  const response = await fetch(process.env.OPENAI_BASE_URL + path, {
    method: "POST",
    headers: { "content-type": "application/json", authorization: `Bearer ${process.env.OPENAI_API_KEY}` },
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(await response.text());
  return response.text();
}

for await (const line of createInterface({ input: process.stdin })) {
  const { input, metadata } = JSON.parse(line);
  JSON.parse(await post("/embeddings", { model: "embedder", input }));
  const messages = [
    { role: "system", content: system },
    { role: "user", content: `${metadata.passages}\n\n${input}` },
  ];
  let answer = "";
  for (const event of (await post("/chat/completions", { model: "app", stream: true, messages })).split("\n\n")) {
    if (event.startsWith("data: {")) answer += JSON.parse(event.slice("data: ".length)).choices[0].delta.content ?? "";
  }
  console.log(JSON.stringify(answer));
}
