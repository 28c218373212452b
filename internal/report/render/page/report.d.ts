// The parts of evaluation.json that the page reads. docs/reports.md describes them.

export interface Case {
  id: string;
  source: string;
  category?: string;
  segment?: string;
  tags?: string[];
  critical?: boolean;
  label?: string;

  input?: string;
  attachments?: Attachment[];
  history?: Message[];
  goal?: string;
  criteria?: string[];
  expected?: string;
  output?: Output;
  ended?: string;

  reason?: string;
  rerun?: string;
  record?: string;
  perRule?: Score[];
  scores?: Record<string, number>;
  agent_evaluation?: Grade;
  trials?: string[];
  other_trials?: Trial[];
  mutants?: Mutant[];
  known_failure?: string;

  before?: Entry;
  answer_digest?: string;
  /** Only the page has it: how the answer differs from the baseline's, if it does. */
  word_diff?: Span[];

  answers?: { trial?: number; digest: string; text: string }[];
  judged_checks?: string[];
  review?: Review;

  latency_ms?: number;
  cost_usd?: number;
  usage?: Record<string, { spent?: Tally; replayed?: Tally }>;
}

export interface Output {
  answer: string;
  confidence?: string;
  declined?: boolean;
  passages?: { id?: string; title?: string; text?: string }[];
  citations?: string[];
  transcript?: Message[];
  tool_calls?: Call[];
  state?: unknown;
  initial_state?: unknown;
}

export interface Message { role: string; content?: string; tool_calls?: Call[]; tool_results?: Result[] }
export interface Call { name: string; args?: unknown }
export interface Result { name?: string; content: string; is_error?: boolean }
export interface Attachment { path: string; media_type: string; bytes: number; sha256: string }

export interface Score {
  name: string;
  type?: string;
  verdict: string;
  score: number;
  reasoning: string;
  hits?: string[];
  misses?: string[];
  severity?: string;
  required?: boolean;
  weight?: number;
  evaluatorResults?: Score[];
  votes?: { judge: string; verdict: string }[];
}

export interface Grade { verdict: string; rationale: string; confidence: number; evidence_refs?: string[]; messages_left_out?: number }
export interface Trial { trial: number; reason?: string; ended?: string; output?: Output; perRule?: Score[] }
export interface Mutant { kind: string; result: string; change?: string; remedy?: string }
export interface Tally { calls: number; input_tokens: number; output_tokens: number; cost_usd: number | null }

/** A case in the baseline. */
export interface Entry { outcome: string; scores?: Record<string, number>; answer_digest?: string }

/** A stretch that two texts share, or one in which they differ. */
export interface Span { same?: string; old?: string; new?: string }

export interface Review { judged: string; overruled?: string; lapsed?: boolean; disputed?: boolean; opinions: Opinion[] }
export interface Opinion { reviewer: string; digest: string; verdict?: string; note?: string; expected?: string; lapsed?: boolean; sample?: boolean }
