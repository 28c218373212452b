// Does for Assay what agentv did. Written by assay import; yours to edit.
//
//   script -- COMMAND    a script grader, as a command evaluator
//   metrics, fields      the execution-metrics and field-accuracy graders
//   agent -- COMMAND     a command target, run in a copy of the environment's workdir
//
// Any error ends the program with status 1, which makes the case invalid.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { isDeepStrictEqual, parseArgs } from "node:util";

const {
  values: flags,
  positionals: [command, ...words],
} = parseArgs({
  allowPositionals: true,
  options: {
    dir: { type: "string", default: "." }, // where a script or the setup runs
    config: { type: "string", default: "null" },
    tokens: { type: "boolean", default: false }, // the script reads token_usage
    workdir: { type: "string", default: "." },
    setup: { type: "string", multiple: true, default: [] }, // the words of a command that fills the workdir
  },
});

/** @typedef {{id?: string, name: string, args?: unknown}} Call */
/** @typedef {{role: string, content?: string, tool_calls?: Call[], tool_results?: {id?: string, content: string, is_error?: boolean}[]}} Message */

const stdin = readFileSync(0, "utf8");
const { case: testCase = {}, output = {}, session } = JSON.parse(stdin);
const config = JSON.parse(flags.config);

// Assay's metadata is text. Its key _json names the values that were something else.
const { _json = "", criteria = "", ...metadata } = testCase.metadata ?? {};
for (const name of _json.split(",")) {
  if (name in metadata) metadata[name] = JSON.parse(metadata[name] || "null");
}

/** @type {Message[]} */
const said = output.transcript ?? [{ role: "assistant", content: output.answer, tool_calls: output.tool_calls }];
const results = said.flatMap((m) => m.tool_results ?? []);
const messages = said
  .filter((m) => m.role === "assistant")
  .map(({ role, content, tool_calls }) => ({
    role,
    content,
    tool_calls: tool_calls?.map(({ id, name, args }) => ({ id, tool: name, input: args, output: results.find((r) => r.id === id)?.content })),
  }));
const calls = messages.flatMap((m) => m.tool_calls ?? []);

/**
 * @template T
 * @param {T | undefined} value
 * @param {string} name
 */
function needed(value, name) {
  if (value === undefined || value === null) throw new Error(`the output has no ${name}; have the app give it`);
  return value;
}

const toolCalls = () => needed(output.transcript ? calls : output.tool_calls, "transcript or tool_calls").length;
const tokenUsage = () => needed(output.state?.token_usage, "state.token_usage, with input and output");

/** @param {string} text */
const digest = (text) => createHash("sha256").update(text).digest("hex").slice(0, 16);

/**
 * Scores the weighted share of checks that pass.
 * @param {{text: string, pass: boolean, score?: number, weight?: number}[]} checks
 */
function share(checks) {
  const total = checks.reduce((sum, { weight = 1 }) => sum + weight, 0);
  const score = checks.reduce((sum, check) => sum + (check.score ?? Number(check.pass)) * (check.weight ?? 1), 0) / total;
  const [hits, misses] = [true, false].map((pass) => checks.filter((check) => check.pass === pass).map((check) => check.text));
  return { score, hits, misses, reasoning: misses.join("; ") };
}

/**
 * Returns the day that a text names, reading 01/02/2025 as the formats say.
 * @param {unknown} text
 * @param {string[]} formats
 */
function day(text, formats = []) {
  const dayFirst = formats.some((f) => /^DD.MM.YYYY$/.test(f)) && !formats.some((f) => /^MM.DD.YYYY$/.test(f));
  const date = new Date(`${text}`.replace(/^(\d{4})-(\d\d)-(\d\d).*/, "$1/$2/$3").replace(/^(\d\d?)[/-](\d\d?)[/-](\d{4})$/, dayFirst ? "$2/$1/$3" : "$1/$2/$3"));
  return Number.isNaN(date.getTime()) ? Number.NaN : date.toDateString();
}

/**
 * @param {string[]} line
 * @param {{cwd: string, input?: string, env?: NodeJS.ProcessEnv}} options
 */
function run([program, ...args], options) {
  const result = spawnSync(program, args, { encoding: "utf8", maxBuffer: 1 << 25, ...options });
  if (result.status === null) throw new Error(`${program}: ${result.error ?? "it was killed"}`);
  return result;
}

/**
 * Runs the setup once, however many cases start together. Remove .assay/workspaces to run it again, or after it was interrupted.
 * @param {string} root
 * @param {string} workdir
 */
async function setUp(root, workdir) {
  const [lock, done] = [join(root, "setting-up"), join(root, "set-up")];
  while (flags.setup.length > 0 && !existsSync(done)) {
    if (!mkdirSync(lock, { recursive: true })) {
      await setTimeout(200);
      continue;
    }
    try {
      if (existsSync(done)) return;
      mkdirSync(workdir, { recursive: true });
      const { status, stderr } = run(flags.setup, { cwd: flags.dir, env: { ...process.env, AGENTV_ENVIRONMENT_WORKDIR: workdir } });
      if (status !== 0) throw new Error(`the setup failed: ${stderr}`);
      writeFileSync(done, "");
    } finally {
      rmSync(lock, { recursive: true });
    }
  }
}

/** @type {Record<string, () => unknown>} */
const commands = {
  script() {
    /** @type {Record<string, number>} */
    const counts = {};
    for (const { tool } of calls) counts[tool] = (counts[tool] ?? 0) + 1;
    const summary = { event_count: calls.length, tool_calls: counts, error_count: results.filter((r) => r.is_error).length, llm_call_count: messages.length };
    const events = calls.map(({ id, tool, ...rest }, i) => ({ event_id: `call-${i}`, ordinal: i, type: "tool_call", tool: { name: tool, call_id: id, ...rest } }));
    const { workspace_path = null, file_changes = null } = output.state ?? {};
    const { expected_output: reference = testCase.expected, ...settings } = config ?? {};
    const { status, stdout, stderr } = run(words, {
      cwd: flags.dir,
      env: { ...process.env, AGENTV_WORKSPACE_PATH: workspace_path ?? undefined },
      input: JSON.stringify({
        criteria,
        input: [...(testCase.history ?? []), { role: "user", content: testCase.input ?? "" }],
        input_files: (testCase.attachments ?? []).map((/** @type {{path: string}} */ file) => file.path),
        output: output.answer,
        expected_output: reference === undefined ? [] : reference[0]?.role ? reference : [{ role: "assistant", content: reference }],
        messages,
        metadata,
        trace: { ...summary, messages, events },
        trace_summary: summary,
        token_usage: flags.tokens ? tokenUsage() : null,
        cost_usd: output.cost_usd ?? null,
        duration_ms: output.latency_ms ?? null,
        workspace_path,
        file_changes,
        config: Object.keys(settings).length > 0 ? settings : null,
      }),
    });
    if (status !== 0 && stderr.trim()) throw new Error(stderr.trim());
    if (status !== 0 || !stdout.trimStart().startsWith("{")) return { score: Number(status === 0), reasoning: stdout.trim() };
    const { pass, score, reason, checks = [] } = JSON.parse(stdout);
    const all = share(checks);
    const value = score ?? (checks.length > 0 ? all.score : typeof pass === "boolean" ? Number(pass) : undefined);
    if (!Number.isFinite(value)) throw new Error(`${words[0]} printed no pass, score or checks`);
    return { ...all, score: Math.min(Math.max(value, 0), 1), verdict: pass === false ? "fail" : undefined, reasoning: reason ?? all.reasoning };
  },

  metrics() {
    const measures = {
      max_tool_calls: toolCalls,
      max_llm_calls: () => needed(output.transcript && messages, "transcript").length,
      max_tokens: () => tokenUsage().input + tokenUsage().output,
      max_cost_usd: () => needed(output.cost_usd, "cost_usd"),
      max_duration_ms: () => needed(output.latency_ms, "latency_ms"),
    };
    const checks = Object.entries(measures)
      .filter(([limit]) => limit in config)
      .map(([limit, measure]) => ({ text: `${measure()} against a ${limit} of ${config[limit]}`, pass: measure() <= config[limit] }));
    if ("target_exploration_ratio" in config) {
      const ratio = calls.filter(({ tool }) => /^(read|grep|glob|search|list|Read|Grep|Glob|WebSearch|WebFetch)$/.test(tool)).length / toolCalls();
      checks.push({ text: `${ratio} of the calls explore`, pass: Math.abs(ratio - config.target_exploration_ratio) <= (config.exploration_tolerance ?? 0.2) });
    }
    return share(checks);
  },

  fields() {
    const expected = JSON.parse(testCase.expected);
    let answer;
    try {
      answer = JSON.parse(/```(?:json)?\s*(.*?)```/s.exec(output.answer)?.[1] ?? output.answer);
    } catch {
      return { score: 0, reasoning: "the answer is not JSON" };
    }
    /** @type {{path: string, match: string, required?: boolean, weight?: number, tolerance?: number, relative?: boolean, formats?: string[]}[]} */
    const fields = config.fields;
    const checks = fields.map(({ path, match, required = true, weight, tolerance = 0, relative, formats }) => {
      const [got, want] = [answer, expected].map((root) => path.match(/[^.[\]]+/g)?.reduce((value, key) => value?.[key], root));
      const [a, b] = [Number.parseFloat(got), Number.parseFloat(want)];
      const near = Math.abs(a - b) <= tolerance * (relative && b !== 0 ? Math.abs(b) : 1);
      const same = match === "exact" ? isDeepStrictEqual(got, want) : match === "date" ? day(got, formats) === day(want, formats) : match === "numeric_tolerance" && near;
      return { text: `${path} is ${JSON.stringify(got)}`, pass: want === undefined || (got === undefined ? !required : same), weight };
    });
    const result = share(checks);
    return config.aggregation === "all_or_nothing" ? { ...result, score: Number(result.misses.length === 0) } : result;
  },

  async agent() {
    if (words.length === 0) throw new Error("no app is named; add its command to the end of the target's");
    // A case has the same folder on every run, so that a prompt which names it can be replayed.
    const workdir = resolve(flags.workdir);
    const root = resolve(".assay", "workspaces", digest(flags.workdir));
    mkdirSync(root, { recursive: true });
    await setUp(root, workdir);
    const own = join(root, digest(session ?? stdin));
    if (!JSON.parse(stdin).history?.some((/** @type {Message} */ m) => m.role === "assistant") || !existsSync(own)) {
      rmSync(own, { recursive: true, force: true });
      for (const copy of ["a", "b"]) cpSync(workdir, join(own, copy), { recursive: true, verbatimSymlinks: true });
    }
    const workspace_path = join(own, "b");
    const app = run(
      words.map((word) => (existsSync(word) && word.includes(".") ? resolve(word) : word)),
      { cwd: workspace_path, input: stdin },
    );
    if (app.status !== 0) throw new Error(app.stderr.trim() || `${words[0]} failed`);
    const diff = run(["git", "diff", "--no-index", "--no-prefix", "--no-renames", "--no-color", "--no-ext-diff", "a", "b"], { cwd: own });
    if (diff.status !== 0 && diff.stderr.trim() && !diff.stdout) throw new Error(diff.stderr.trim());
    const file_changes = diff.stdout
      .split(/^(?=diff --git )/m)
      .filter((file) => !/^[^\n]*\/\.git\//.test(file))
      .join("")
      .replace(/^diff --git [ab]\/(.*) [ab]\/\1$/gm, "diff --git a/$1 b/$1");
    const given = /^\s*\{.*"(answer|transcript|tool_calls)"\s*:/s.test(app.stdout) ? JSON.parse(app.stdout) : { answer: app.stdout.trim() };
    return { ...given, state: { ...given.state, workspace_path, file_changes } };
  },
};

try {
  console.log(JSON.stringify(await commands[command]()));
} catch (error) {
  console.error(`${error}`);
  process.exitCode = 1;
}
