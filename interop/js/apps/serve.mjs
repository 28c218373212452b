// This folder has ordinary apps, whose model calls the tests record. This file has all that they know of Assay.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

export const prompt = readFileSync("prompt.txt", "utf8");

/**
 * Answers each case on standard input, until it ends.
 * @param {(question: string) => Promise<string>} answer
 */
export async function serve(answer) {
  for await (const line of createInterface({ input: process.stdin })) {
    console.log(JSON.stringify({ answer: await answer(JSON.parse(line).input) }));
  }
}
