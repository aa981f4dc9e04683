import { Presets, SingleBar } from "cli-progress";
import type { Progress } from "../core/progress.js";

const LOG_LINE_INTERVAL_MS = 10_000;

export interface ProgressDisplay {
  progress: Progress;
  stop: () => void;
}

function bars(): ProgressDisplay {
  const bar = new SingleBar(
    { format: "{stage} {bar} {percentage}%", barsize: 30, stream: process.stderr },
    Presets.shades_classic,
  );
  let current: string | undefined;
  const stop = (): void => {
    bar.stop();
    current = undefined;
  };
  const progress: Progress = (stage, done, total) => {
    if (stage !== current) {
      stop();
      bar.start(total, done, { stage: (current = stage).padEnd(24) });
    }
    bar.setTotal(total);
    bar.update(done);
  };
  return { progress, stop };
}

function logLines(): ProgressDisplay {
  let last = { stage: "", at: 0 };
  const progress: Progress = (stage, done, total) => {
    const continuing = stage === last.stage;
    if (continuing && Date.now() - last.at < LOG_LINE_INTERVAL_MS) return;
    process.stderr.write(continuing ? `${stage}: ${Math.floor((100 * done) / total)}%\n` : `${stage}\n`);
    last = { stage, at: Date.now() };
  };
  return { progress, stop: () => {} };
}

/** Draws a bar per stage on stderr. Where that is not a terminal, it names each stage, and reports on long ones. */
export function progressBar(): ProgressDisplay {
  return process.stderr.isTTY ? bars() : logLines();
}
