/** Text with its own lines. It may scroll sideways, so the keyboard must be able to reach it. */
export function Preformatted({ children }: { children: string }) {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: see above
  return <pre tabIndex={0}>{children}</pre>;
}

export function Printed({ output }: { output: string }) {
  return output ? (
    <div class="printed">
      <h3>Your code printed</h3>
      <Preformatted>{output}</Preformatted>
    </div>
  ) : null;
}
