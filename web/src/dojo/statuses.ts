import type { Status } from "../python/calls";

/** A sign and a word for each, so that colour is never the only signal. */
export const STATUSES: Record<Status | "unchecked", { sign: string; word: string }> = {
  "not-started": { sign: "", word: "Not started" },
  unchecked: { sign: "…", word: "Not checked yet" },
  "in-progress": { sign: "◐", word: "In progress" },
  wrong: { sign: "✕", word: "Wrong" },
  crashed: { sign: "!", word: "Crashed" },
  timeout: { sign: "∞", word: "Timeout" },
  passed: { sign: "✓", word: "Passed" },
};
