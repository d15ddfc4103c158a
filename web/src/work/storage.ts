/** The browser's storage, as one signal that every tab shares. */

import { computed, signal } from "@preact/signals";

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

export function store(key: string, text: string) {
  const refused = new Map(unsaved.value);
  try {
    localStorage.setItem(PREFIX + key, text);
    refused.delete(key);
    refresh();
  } catch {
    refused.set(key, text);
  }
  unsaved.value = refused;
}

for (const event of ["storage", "focus", "pageshow"]) addEventListener(event, refresh);
addEventListener("beforeunload", (event) => unsaved.value.size && event.preventDefault());
