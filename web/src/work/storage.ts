/** The browser's storage, as one signal that every tab shares. */

import { batch, computed, signal } from "@preact/signals";

/** The format's version is in each key, so an older build cannot damage a newer one's work. */
const PREFIX = "rlkatas/1/";

const saved = signal(readAll());
/** What the browser refused to keep. */
export const unsaved = signal(new Map<string, string>());
export const stored = computed(() => new Map([...saved.value, ...unsaved.value]));

function readAll(): Map<string, string> {
  try {
    const ours = Object.entries(localStorage).filter(([key]) => key.startsWith(PREFIX));
    return new Map(ours.map(([key, text]) => [key.slice(PREFIX.length), text]));
  } catch {
    return new Map();
  }
}

/** Hear of other tabs' changes. A tab that was asleep has missed their events. */
export function refresh() {
  saved.value = readAll();
}

function save(key: string, text: string): boolean {
  try {
    localStorage.setItem(PREFIX + key, text);
    return true;
  } catch {
    return false;
  }
}

/** Nothing is saved while a backup is refused, since the original is then the only copy. */
export function store(key: string, text: string) {
  const pending = [...new Map(unsaved.value).set(key, text)];
  const backups = pending.filter((entry) => entry[0].endsWith(".bak") && !save(...entry));
  const refused = pending.filter((entry) => backups.length || !save(...entry));
  batch(() => {
    unsaved.value = new Map(backups.length ? pending : refused);
    refresh();
  });
}

store("works", "yes"); // so that storage which is turned off is noticed before anything is typed

for (const event of ["storage", "focus", "pageshow"]) addEventListener(event, refresh);
addEventListener(
  "beforeunload",
  (event) =>
    [...unsaved.value.keys()].some((key) => key.startsWith("file/")) && event.preventDefault(),
);
