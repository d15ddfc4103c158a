/** The address after the #: /dojo/KATA or /lab?SETTINGS. So any file server will do. */

import { computed, signal } from "@preact/signals";

const hash = signal(location.hash);
addEventListener("hashchange", () => {
  hash.value = location.hash;
});

export const route = computed(() => {
  const [path = "", ...query] = hash.value.replace(/^#\/?/, "").split("?");
  const [page = "", kata = ""] = path.split("/");
  return { page: page || "dojo", kata, query: query.join("?") };
});

/** Go there without adding to the history. */
export function amend(address: string) {
  history.replaceState(null, "", address);
  hash.value = location.hash;
}
