import { labAddress } from "../lab/link";
import { settings } from "../lab/state";
import { python } from "../python/client";
import { route } from "./route";
import { Transfer } from "./Transfer";
import { isDark, switchTheme } from "./theme";

export function Header() {
  const pages = [
    ["dojo", "Dojo", "#/dojo"],
    ["lab", "Lab", labAddress(settings.value)],
  ];
  return (
    <header class="top">
      <span class="brand">rlkatas</span>
      <nav aria-label="Pages">
        {pages.map(([page, label, address]) => (
          <a key={page} href={address} aria-current={route.value.page === page && "page"}>
            {label}
          </a>
        ))}
      </nav>
      <PythonState />
      <Transfer />
      <button type="button" onClick={switchTheme}>
        {isDark.value ? "Light" : "Dark"} theme
      </button>
    </header>
  );
}

function PythonState() {
  const now = python.value;
  if (now.state !== "loading") {
    const text = now.state === "ready" ? "✓ Python is ready" : "✕ Python is not loaded";
    return <span class={`python ${now.state}`}>{text}</span>;
  }
  const isDownloading = now.share < 1;
  return (
    <span id="loading" class="python loading">
      {isDownloading ? `Loading Python, ${Math.floor(100 * now.share)}%` : "Starting Python"}
      {isDownloading ? (
        <progress aria-labelledby="loading" key="share" value={now.share} />
      ) : (
        <progress aria-labelledby="loading" key="busy" />
      )}
    </span>
  );
}
