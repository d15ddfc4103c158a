export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}

/** A number in about this many digits. */
export function brief(value: number | undefined, digits = 3): string {
  if (value === undefined || Number.isNaN(value)) return "–";
  if (!Number.isFinite(value)) return value > 0 ? "∞" : "−∞";
  const size = Math.abs(value);
  const decimals = Math.max(0, digits - 1 - Math.max(0, Math.floor(Math.log10(size))));
  const rounded = Number(value.toFixed(decimals));
  const isExtreme = size >= 1e6 || (rounded === 0 && size > 1e-12 && digits > 3);
  return (isExtreme ? value.toExponential(1) : String(rounded)).replace("-", "−");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
