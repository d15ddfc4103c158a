import { computed, effect, signal } from "@preact/signals";

const system = matchMedia("(prefers-color-scheme: dark)");
const prefersDark = signal(system.matches);
system.addEventListener("change", () => {
  prefersDark.value = system.matches;
});
const isSwitched = signal(false);

export const isDark = computed(() => prefersDark.value !== isSwitched.value);

export function switchTheme() {
  isSwitched.value = !isSwitched.value;
}

effect(() => {
  document.documentElement.style.colorScheme = isDark.value ? "dark" : "light";
});
