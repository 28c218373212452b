// Runs code that was written for promptfoo, on behalf of Assay. Written by assay import; yours to edit.
//
//   check CODE       an assertion, as a command evaluator
//   transform        the output that a built-in check is to grade
//   reply            a model's or a service's reply, in the shape that promptfoo gives it
//   provider CODE    a custom provider, as a command target; also exec -- COMMAND, and echo
//   prompt CODE      a prompt function, as a prompt_command
//
// CODE is FILE or FILE:FUNCTION, in JavaScript or Python. Any error ends the program with
// status 1, which makes the case invalid.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { parseArgs } from "node:util";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    dir: { type: "string", default: "." }, // where the code runs
    transform: { type: "string", multiple: true, default: [] }, // applied to the output, in order
    config: { type: "string", default: "{}" },
    threshold: { type: "string" },
    not: { type: "boolean", default: false },
    summed: { type: "boolean", default: false }, // the score counts toward a mean
    json: { type: "boolean", default: false }, // the reply is parsed if it is JSON
    calls: { type: "string" }, // whose shape tool calls take
    response: { type: "string" }, // a service's transformResponse
    context: { type: "string" }, // a contextTransform, or "vars"
    list: { type: "string" }, // the answer becomes a list of its JSON "objects", or of the tool "calls"
  },
});

const start = process.cwd();
const { case: given, output: graded, ...question } = JSON.parse(readFileSync(0, "utf8"));
const testCase = given ?? question;

// Assay's metadata is text. Its key _json names the variables that were something else.
const { _json = "", _prompt, ...vars } = testCase.metadata ?? {};
for (const name of _json.split(",")) {
  if (name in vars) vars[name] = JSON.parse(vars[name] || "null");
}

// promptfoo gives code an image as base64.
for (const { path } of testCase.attachments ?? []) {
  for (const name of Object.keys(vars)) {
    if (vars[name] === `[attached: ${basename(path)}]`) vars[name] = readFileSync(path, "base64");
  }
}

const messages = [...(testCase.history ?? []), { role: "user", content: testCase.input ?? "" }];
const asked = messages.length > 1 ? JSON.stringify(messages) : messages[0].content;
// A target is asked the filled-in prompt. A check sees only the case, which keeps it in _prompt.
const prompt = ["check", "transform"].includes(positionals[0]) ? (_prompt ?? asked) : asked;
const config = JSON.parse(flags.config, (_, v) => (typeof v === "string" ? v.replace(/\$\{(\w+)\}/g, (all, name) => process.env[name] ?? all) : v));
const test = { description: testCase.description, vars, metadata: vars };

/** @param {unknown} value */
const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value));

/** @param {string} text */
function parsedOr(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/**
 * Returns the function or class that code names. In Python its usual name is the default.
 * @param {string} code
 * @param {string} usual
 * @returns {Promise<any>}
 */
async function load(code, usual) {
  const [, file, name] = /^(.*?)(?::([\w$.]+))?$/s.exec(code) ?? [];
  const path = resolve(start, file);
  if (path.endsWith(".py")) {
    const python = process.env.PROMPTFOO_PYTHON ?? (process.platform === "win32" ? "python" : "python3");
    const caller = resolve(dirname(fileURLToPath(import.meta.url)), "promptfoo_call.py");
    return (/** @type {unknown[]} */ ...args) => JSON.parse(execute([python, "-B", caller, path, name ?? usual], JSON.stringify(args)));
  }
  const module = await import(pathToFileURL(path).href);
  const found = name ? (module[name] ?? module.default?.[name]) : (module.default?.default ?? module.default);
  if (typeof found !== "function") throw new Error(`${file} exports no ${name ?? "default function"}`);
  return found;
}

/**
 * @param {string[]} words
 * @param {string} input
 */
function execute([program, ...args], input) {
  const { error, status, stdout } = spawnSync(program, args, { input, encoding: "utf8", stdio: ["pipe", "pipe", "inherit"], maxBuffer: 1 << 25 });
  if (status !== 0) throw error ?? new Error(`${program} failed`);
  return stdout;
}

/**
 * @param {unknown} output
 * @param {unknown} metadata
 */
async function transformed(output, metadata) {
  for (const code of flags.transform) {
    output = await (await load(code, "get_transform"))(output, { vars, prompt: { raw: prompt, label: prompt }, metadata });
    if (output === null || output === undefined) throw new Error(`${code} returned nothing`);
  }
  return output;
}

/**
 * Returns an Assay output. Its state says what an answer, which is text, cannot.
 * @param {unknown} output
 * @param {unknown} metadata
 * @param {object} rest
 */
async function finish(output, metadata, rest) {
  output = await transformed(output, metadata);
  const structured = typeof output !== "string";
  return { ...rest, answer: asText(output), state: structured || metadata ? { structured, metadata } : undefined };
}

const gradedOutput = () => (graded.state?.structured ? JSON.parse(graded.answer) : graded.answer);

/**
 * Returns the verdict and score that promptfoo takes from an assertion's result.
 * @param {any} result
 * @param {boolean} isPython
 */
function grade(result, isPython) {
  const bar = flags.threshold === undefined ? undefined : Number(flags.threshold);
  if (isPython && typeof result === "string") {
    const word = result.toLowerCase();
    result = word === "true" || word === "false" ? word === "true" : result.startsWith("{") ? JSON.parse(result) : Number.parseFloat(result);
  }
  if (typeof result === "boolean") return { pass: result !== flags.not, score: Number(result !== flags.not), reason: `it returned ${result}` };
  if (Number.isFinite(result)) return { pass: (bar === undefined ? result > 0 : result >= bar) !== flags.not, score: result, reason: `it returned ${result}` };
  const { pass = isPython ? result?.["pass_"] : undefined, score, reason } = result ?? {};
  if (typeof pass !== "boolean" || !Number.isFinite(score) || typeof reason !== "string") {
    throw new Error(`it returned ${asText(result)}; want a boolean, a number, or pass, score and reason`);
  }
  return { pass: (pass && !(isPython && bar !== undefined && score < bar)) !== flags.not, score, reason };
}

/**
 * Returns the JSON objects in a text.
 * @param {string} text
 */
function objectsIn(text) {
  const found = [];
  for (let from = text.indexOf("{"); from >= 0; from = text.indexOf("{", from + 1)) {
    let depth = 0;
    for (const { 0: token, index } of text.slice(from, from + 100_000).matchAll(/"(?:[^"\\]|\\.)*"|[{}]/g)) {
      depth += token === "{" ? 1 : token === "}" ? -1 : 0;
      if (depth > 0) continue;
      const object = parsedOr(text.slice(from, from + index + 1));
      if (typeof object === "object") {
        found.push(object);
        from += index;
      } else if (flags.not) {
        throw new Error(`${object} is not JSON, but promptfoo might mend it into some`);
      }
      break;
    }
  }
  return found;
}

/**
 * Returns the tool calls in an output of any provider, each as its name and arguments.
 * @param {any} output
 */
function callsIn(output) {
  if (typeof output === "string") output = typeof parsedOr(output) === "object" ? parsedOr(output) : objectsIn(output);
  return [output?.tool_calls ?? output].flat().map((item) => {
    const call = item?.function ?? item?.functionCall ?? item;
    return { name: call?.name, args: typeof call?.arguments === "string" ? parsedOr(call.arguments) : (call?.args ?? call?.input) };
  });
}

/**
 * Returns a reply with tool calls as promptfoo's provider for flags.calls gives it.
 * @param {string} content
 * @param {{id?: string, name: string, args?: unknown}[]} calls
 */
function withCalls(content, calls) {
  if (flags.calls === "anthropic") {
    return [content, ...calls.map(({ id, name, args = {} }) => asText({ type: "tool_use", id, name, input: args }))].filter(Boolean).join("\n\n");
  } else if (flags.calls === "gemini") {
    return [...(content ? [{ text: content }] : []), ...calls.map(({ name, args = {} }) => ({ functionCall: { name, args } }))];
  }
  const list = calls.map(({ id, name, args = {} }) => ({ id, type: "function", function: { name, arguments: asText(args) } }));
  if (flags.calls === "function") return content ? { role: "assistant", content, function_call: list[0].function } : list[0].function;
  return content ? { role: "assistant", content, tool_calls: list } : list;
}

/** @type {Record<string, (...args: string[]) => Promise<unknown>>} */
const commands = {
  async check(code) {
    const metadata = graded.state?.metadata;
    const output = await transformed(gradedOutput(), metadata);
    const context = { prompt, vars, test, config, metadata, providerResponse: { output: gradedOutput(), metadata, cost: graded.cost_usd } };
    const { pass, score, reason } = grade(await (await load(code, "get_assert"))(output, context), /\.py(:|$)/.test(code));
    if (flags.summed && (score < 0 || score > 1)) throw new Error(`its score of ${score} counts toward a mean, so it must be from 0 to 1`);
    return { verdict: pass ? "pass" : "fail", score: Math.min(Math.max(score, 0), 1), reasoning: reason };
  },

  async transform() {
    const metadata = graded.state?.metadata;
    const output = await transformed(gradedOutput(), metadata);
    let { passages } = graded;
    if (flags.context) {
      const context = flags.context === "vars" ? vars.context : await (await load(flags.context, "get_transform"))(gradedOutput(), { vars, prompt, metadata });
      if (!context) throw new Error("there is no context");
      passages = [context].flat().map((text) => ({ text: asText(text) }));
    }
    const answer = flags.list === "objects" ? objectsIn(asText(output)) : flags.list === "calls" ? callsIn(output) : output;
    return { answer: asText(answer), passages, tool_calls: graded.tool_calls };
  },

  async reply() {
    const { answer, tool_calls } = graded;
    let output = tool_calls?.length ? withCalls(answer, tool_calls) : flags.json ? parsedOr(answer) : answer;
    let metadata;
    if (flags.response) {
      const json = parsedOr(answer);
      output = await (await load(flags.response, "get_transform"))(json === answer ? null : json, answer, { response: { data: json, status: 200 } });
      if (output?.error) throw new Error(asText(output.error));
      if (output?.output !== undefined) ({ output, metadata } = output);
      if (output === null || output === undefined) throw new Error(`${flags.response} returned nothing`);
    }
    return finish(output, metadata, { tool_calls });
  },

  async provider(code) {
    const found = await load(code, "call_api");
    const context = { vars, test, prompt: { raw: prompt, label: prompt } };
    const options = { id: code, config: { basePath: process.cwd(), ...config } };
    const reply = await (/\.py(:|$)/.test(code) ? found(prompt, options, context) : new found(options).callApi(prompt, context, {}));
    if (reply?.error || reply?.output === null || reply?.output === undefined) throw new Error(asText(reply?.error ?? "the provider gave no output"));
    return finish(reply.output, reply.metadata, { cost_usd: reply.cost });
  },

  async exec(...words) {
    const printed = execute([...words, prompt, asText({ config }), asText({ vars, test })], "");
    return finish(printed.trim(), undefined, {});
  },

  echo: async () => finish(prompt, undefined, {}),

  async prompt(code) {
    let result = await (await load(code, ""))({ vars, provider: config });
    if (result?.config) throw new Error(`${code} returns settings for the model; move them to the target`);
    result = result?.prompt ?? result;
    if (result === null || result === undefined) throw new Error(`${code} returned nothing`);
    /** @type {(text: string) => string} */
    const fill = (text) =>
      text.replace(/\{\{\s*(\w+)\s*\}\}|\{[{%]/g, (_, name) => {
        if (!name) throw new Error(`${code} returns a template with logic in it; have it return the finished text`);
        return asText(vars[name] ?? "");
      });
    const chat = typeof result === "string" ? parsedOr(result) : result;
    if (!chat?.[0]?.role) return [{ role: "user", content: fill(asText(result)) }];
    return chat.map((/** @type {{role: string, content: unknown}} */ { role, content }) => {
      if (typeof content !== "string") throw new Error(`${code} returns a message that is not text; give the case attachments`);
      return { role, content: fill(content) };
    });
  },
};

// What the code prints must not mix with the result.
const print = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr);
try {
  process.chdir(flags.dir);
  const [command, ...args] = positionals;
  print(JSON.stringify(await commands[command](...args)), () => process.exit(0));
} catch (error) {
  process.stderr.write(`${error}\n`, () => process.exit(1));
}
