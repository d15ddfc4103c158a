/** What passes between the page and its worker. */

export const UPLOADS = "/uploads";

export interface Upload {
  name: string;
  data: Blob;
}

export interface Question {
  name: string;
  args: unknown;
  /** Files that Python finds under UPLOADS during the call. */
  uploads?: Upload[];
}

export type News =
  | { kind: "loading"; share: number }
  | { kind: "ready"; slowness: number }
  | { kind: "answer"; result?: unknown; problem?: string; isBloated: boolean }
  | { kind: "failed"; reason: string };
