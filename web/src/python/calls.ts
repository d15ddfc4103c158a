/** The calls that rlkatas_web/calls.py answers. Python's None arrives as undefined. */

export interface Course {
  track: string[];
  katas: Kata[];
  environments: Offer[];
  agents: Offer[];
}

export interface Offer {
  name: string;
  summary: string;
}

export interface Kata {
  name: string;
  number: number;
  title: string;
  lesson: string;
  stub: string;
  solution: string | null;
  tasks: number;
  seconds: number;
  needs_processes: boolean;
  exhibit: { about: string; settings: Settings } | null;
}

export type Status = "not-started" | "in-progress" | "crashed" | "timeout" | "wrong" | "passed";

export interface Verdict {
  status: Status;
  message: string;
  diagnosis?: string;
  pitfall?: string;
  output: string;
  frames: string[];
  task?: number;
  tasks: number;
  tasks_passed: number;
  line?: number;
}

export type Files = Record<string, string>;
/** A kata's entry in a workspace's progress file. Only Python reads it. */
export type Notes = Record<string, unknown>;

export interface Work {
  files: Files;
  progress: Record<string, Notes>;
}

export interface Hints {
  hints: string[];
  total: number;
}

export interface Settings {
  env: string;
  agent: string;
  env_params: Record<string, string>;
  agent_params: Record<string, string>;
  seed?: string;
  episodes?: string;
  gamma?: string;
  max_steps?: string;
}

export interface Control {
  name: string;
  help: string;
  default: string;
  choices: string[];
  excludes_zero?: boolean;
  is_fraction?: boolean;
}

/** A grid's row, column, panel and page, or a point's x, y and label. */
export type Place = [number, number, string, string?];
export type Pair = [number, number];

export interface Layout {
  kind: "grid" | "points" | "line";
  map: string[];
  legend: Record<string, string>;
  fences: [Pair, Pair][];
  moves: Record<string, Pair>;
  upward: boolean;
  x_label: string;
  y_label: string;
  x_ticks: Record<string, string>;
  notes: Place[];
  shown: number[];
  places: Place[];
}

export interface World {
  actions: string[];
  keys: (string | undefined)[];
  gamma: number;
  max_steps?: number;
  in_play: boolean[];
  layout?: Layout;
  descriptions: string[];
  successors?: number[][];
  /** Of a map that can be edited. */
  rows?: string[];
}

export interface Scene {
  state: number;
  description: string;
  text: string;
  pieces: { name: string; at: Pair }[];
  towers?: number[][];
}

/** Learned or exact, by state. A mark is 1 for a wrong action, and 2 if the policy gets there. */
export interface Side {
  values?: number[];
  actions?: number[];
  marks?: number[];
  is_stochastic?: boolean;
  /** Only for a task with a single state. */
  action_values?: number[];
}

export interface Step {
  state: string;
  action: string;
  reward: string;
  next_state: string;
  terminated: boolean;
  lines: { function: string; code: string; numbers: string; result: string }[];
  is_cut: boolean;
  changes: string[];
}

export interface Ending {
  stopped: string;
  optimal?: boolean;
  score: string;
  mistakes: string[];
  causes: string[];
  advice: string[];
}

export type Series = [number[], (number | undefined)[]];

export interface Frame {
  episodes: number;
  steps: number;
  scene: Scene;
  learned: Side;
  score?: number;
  is_optimal: boolean;
  /** Whether the score is a return within the step limit, since the policy has no finite value. */
  is_within_limit: boolean;
  curves: { returns: Series; scores: Series };
  step?: Step;
  ending?: Ending;
  output: string;
}

export interface Opened {
  env_controls?: Control[];
  agent_controls?: Control[];
  /** The name of each letter of a map that can be edited. The second is plain ground. */
  map_letters?: Record<string, string>;
  world?: World;
  env_used?: Record<string, string>;
  agent_used?: Record<string, string>;
  exact?: Side;
  best?: number;
  /** Otherwise `best` is a return within the step limit. */
  has_value?: boolean;
  frame?: Frame;
  problem?: string;
}

export interface Inspection {
  mistake?: string;
  state: number;
  description: string;
  actions: {
    action: number;
    learned?: number;
    probability?: number;
    exact: number;
    loss: number;
  }[];
}

export interface Drive {
  scene: Scene;
  legal: boolean[];
  is_over: boolean;
  was_wrong: boolean;
  remark: string;
  summary: string;
}

type OfKata = { kata: string; work: Work };
type Nothing = Record<string, never>;

/** Each call's arguments and its result. */
export interface Calls {
  check: [OfKata, { verdict: Verdict; notes: Notes }];
  locate: [OfKata & { verdict: Verdict }, Verdict];
  pay_off: [OfKata, Verdict];
  hint: [OfKata, Hints & { notes: Notes }];
  gave_up: [{ kata: string; is_stuck: boolean }, Verdict];
  export: [{ work: Work }, Uint8Array<ArrayBuffer>];
  read_upload: [{ folder: string; kata: string }, Work & { left_out: string[] }];
  open: [{ settings: Settings; files: Files }, Opened];
  advance: [{ steps: number }, Frame];
  step: [Nothing, Frame];
  finish_episode: [Nothing, Frame];
  inspect: [{ state: number }, Inspection];
  drive: [{ action?: number }, Drive];
}
