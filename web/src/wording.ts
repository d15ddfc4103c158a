export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}

/** A number in about this many digits. */
export function brief(value: number | undefined, digits = 3): string {
  if (value === undefined || Number.isNaN(value)) return "–";
  if (!Number.isFinite(value)) return value > 0 ? "∞" : "−∞";
  const size = Math.abs(value) < 1e-12 ? 0 : Math.abs(value);
  // With three digits it must fit in a cell, so a small number loses digits instead.
  const magnitude = Math.max(digits > 3 ? -4 : 0, Math.floor(Math.log10(size || 1)));
  const rounded = Number(value.toFixed(Math.max(0, digits - 1 - magnitude)));
  const isExtreme = size >= 1e6 || (digits > 3 && size > 0 && size < 1e-4);
  return (isExtreme ? value.toExponential(1) : String(rounded)).replace("-", "−");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
