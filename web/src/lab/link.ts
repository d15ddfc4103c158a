/** A link holds the lab's settings as text. `kata:NAME` stands for the visitor's own code. */

import type { Settings } from "../python/calls";

export const OWN = "kata:";
export const USUAL: Settings = {
  env: "taxi",
  agent: "q-learning",
  env_params: {},
  agent_params: {},
};

const PLAIN = ["env", "agent", "seed", "episodes", "gamma", "max_steps"] as const;
const LONGEST = 40_000;

export function labAddress(settings: Settings): string {
  const prefixed = (prefix: string, params: Record<string, string>) =>
    Object.entries(params).map(([name, value]) => [prefix + name, value]);
  const query = new URLSearchParams([
    ...PLAIN.flatMap((name) => (settings[name] ? [[name, settings[name]]] : [])),
    ...prefixed("e.", settings.env_params),
    ...prefixed("a.", settings.agent_params),
  ]);
  return `#/lab?${String(query).replaceAll("%2F", "/").replaceAll("%3A", ":")}`;
}

/** Python checks the values. */
export function readQuery(query: string): Settings {
  if (query.length > LONGEST) throw new Error("This link is too long for the lab.");
  const pairs = [...new URLSearchParams(query)].filter(([, value]) => value.trim());
  const isPlain = (name: string) => PLAIN.some((known) => known === name);
  const stray = pairs.find(([name]) => !isPlain(name) && !/^[ea]\./.test(name));
  if (stray) {
    const known = `${PLAIN.join(", ")}, e.NAME and a.NAME`;
    throw new Error(`This link has the unknown setting “${stray[0]}”. The lab takes ${known}.`);
  }
  const under = (prefix: string) =>
    Object.fromEntries(
      pairs.flatMap(([name, value]) => (name.startsWith(prefix) ? [[name.slice(2), value]] : [])),
    );
  const plain = Object.fromEntries(pairs.filter(([name]) => isPlain(name)));
  return { ...USUAL, ...plain, env_params: under("e."), agent_params: under("a.") };
}
