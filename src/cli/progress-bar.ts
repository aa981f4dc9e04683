import { Presets, SingleBar } from "cli-progress";
import type { Progress } from "../core/progress.js";

const LOG_LINE_INTERVAL_MS = 5000;

/** Draws a bar per stage on stderr. Where stderr is not a terminal, it prints a line every few seconds. */
export function progressBar(): { progress: Progress; stop: () => void } {
  let current: { stage: string; bar: SingleBar } | undefined;
  const stop = (): void => {
    current?.bar.stop();
    current = undefined;
  };
  const progress: Progress = (stage, done, total) => {
    if (current?.stage !== stage) {
      stop();
      const bar = new SingleBar(
        {
          format: `${stage.padEnd(24)} {bar} {percentage}% {duration_formatted}`,
          barsize: 30,
          stream: process.stderr,
          noTTYOutput: true,
          notTTYSchedule: LOG_LINE_INTERVAL_MS,
        },
        Presets.shades_classic,
      );
      current = { stage, bar };
      bar.start(total, done);
    }
    current.bar.setTotal(total);
    current.bar.update(done);
  };
  return { progress, stop };
}
