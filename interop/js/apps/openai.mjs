// OpenAI's SDK, which runs the tool loop itself. It streams from OpenAI, or with --azure takes whole replies from Azure.
import { AzureOpenAI, OpenAI } from "openai";
import { zodFunction } from "openai/helpers/zod";
import { account, tools } from "../accounts.mjs";
import { prompt, serve } from "./serve.mjs";

const azure = process.argv.includes("--azure");
const { completions } = (azure ? new AzureOpenAI({ apiVersion: "2024-10-21" }) : new OpenAI()).chat;

await serve(async (question) => {
  /** @type {OpenAI.ChatCompletionMessageParam[]} */
  const messages = [{ role: "system", content: prompt }, { role: "user", content: question }];
  const request = {
    model: "gpt-5-mini",
    messages,
    tools: tools.map(({ run, ...about }) => zodFunction({ ...about, parameters: account, function: run })),
  };
  const runner = azure ? completions.runTools(request) : completions.runTools({ ...request, stream: true });
  return (await runner.finalContent()) ?? "";
});
