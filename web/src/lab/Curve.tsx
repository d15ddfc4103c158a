import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import type { Frame, Series } from "../python/calls";
import { isDark } from "../shell/theme";
import { brief, count } from "../wording";
import { opened } from "./state";

const LIGHT = { text: "#4a5365", grid: "#e6e9ef", lines: ["#c2610a", "#0b62c4", "#1b2230"] };
const DARK = { text: "#a9b3c6", grid: "#2a3243", lines: ["#f0a14a", "#6cb2ff", "#e8ecf4"] };

/** The returns and the exact score, under the optimum. A predictor has only its error. */
export function Curve({ frame }: { frame: Frame }) {
  const home = useRef<HTMLDivElement>(null);
  const chart = useRef<uPlot>(null);
  const predicts = !frame.learned.actions;
  const best = predicts ? 0 : opened.value.best;
  const colours = isDark.value ? DARK : LIGHT;

  useEffect(() => {
    const parent = home.current;
    if (!parent) return;
    const axis = {
      stroke: colours.text,
      grid: { stroke: colours.grid, width: 1 },
      ticks: { show: false },
    };
    const [returns, scores, optimum] = colours.lines;
    const line = { spanGaps: true, points: { show: false } };
    const options: uPlot.Options = {
      width: parent.clientWidth,
      height: parent.clientHeight,
      legend: { show: false },
      cursor: { show: false },
      padding: [8, 20, 0, 0],
      scales: { x: { time: false }, y: { range: rangeOfY } },
      axes: [
        { ...axis, size: 24, space: 70, incrs: [...Array(24).keys()].map(wholeStep) },
        { ...axis, size: 56, values: (_, ticks) => ticks.map((tick) => brief(tick, 4)) },
      ],
      series: [
        {},
        { ...line, stroke: returns, width: 1 },
        { ...line, stroke: scores, width: 2.5, spanGaps: false },
        { ...line, stroke: optimum, width: 1.5, dash: [6, 5] },
      ],
    };
    const made = new uPlot(options, [[]], parent);
    chart.current = made;
    const resizing = new ResizeObserver(() =>
      made.setSize({ width: parent.clientWidth, height: parent.clientHeight }),
    );
    resizing.observe(parent);
    return () => {
      resizing.disconnect();
      made.destroy();
    };
  }, [colours]);

  useEffect(() => {
    const { returns, scores } = frame.curves;
    const optimum: Series = [
      [0, Math.max(10, frame.episodes)],
      [best, best],
    ];
    const all: Series[] = [predicts ? [[], []] : returns, scores, optimum];
    chart.current?.setData(uPlot.join(all.map(([xs, ys]) => [xs, ys.map((y) => y ?? null)])));
  }, [frame, best, predicts, colours]);

  const names = predicts
    ? ["", `error of the estimates ${brief(frame.score, 4)}`, "exact"]
    : [
        "return",
        `${frame.is_within_limit ? "exact, with limit" : "exact score"} ${brief(frame.score, 4)}`,
        `optimum ${brief(best, 4)}`,
      ];
  return (
    <section class="card curve">
      <h2>
        Curve{" "}
        <small class="counts tally">
          {count(frame.episodes, "episode")}, {count(frame.steps, "step")}
        </small>
      </h2>
      <div class="chart" ref={home} role="img" aria-label={names.filter(Boolean).join(", ")} />
      <p class="legend">
        {["thin", "thick", "dashed"].map(
          (style, index) =>
            names[index] && (
              <span key={style}>
                <i class={`stroke ${style}`} style={{ color: colours.lines[index] }} />
                {names[index]}
              </span>
            ),
        )}
      </p>
    </section>
  );
}

/** The first episodes can be so bad that they flatten all the rest, and are then left off the scale. */
function rangeOfY({ data: [xs, ...series] }: uPlot, low: number, high: number): uPlot.Range.MinMax {
  const last = xs[xs.length - 1] ?? 0;
  const later = series.flatMap((ys) =>
    Array.from(ys).flatMap((y, index) => (y != null && (xs[index] ?? 0) >= last / 10 ? [y] : [])),
  );
  const floor = Math.min(high, ...later);
  const share = (high - floor) / (high - low);
  return uPlot.rangeNum(last >= 100 && share > 0.005 && share < 0.3 ? floor : low, high, 0.1, true);
}

/** 1, 2, 5, 10, 20 and so on. */
function wholeStep(index: number): number {
  return ([1, 2, 5][index % 3] ?? 1) * 10 ** Math.floor(index / 3);
}
