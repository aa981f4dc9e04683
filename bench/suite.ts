export type Scale = "small" | "real" | "tenth" | "paper";

export interface BenchContext {
  scale: Scale;
  /** The folder of public data sets, if the user gave one. `real` needs it. */
  data: string | undefined;
  /** A folder that outlives the run, for peers and simulated inputs. */
  cache: string;
  /** Runs a script of `bench/peers` with the Python peers installed, and parses its stdout as JSON. */
  python: <Result>(script: string, ...args: string[]) => Promise<Result>;
}

export interface BenchRow {
  work: string;
  ours: number;
  unit: string;
  peer?: { name: string; value: number };
  /** How many times better ours is than the peer. */
  ratio?: number;
  target?: { text: string; met: boolean };
  peakMemoryMb?: number;
}

/** Each file of `bench/suites` exports one as `run`. It returns no rows at a scale that does not apply to it. */
export type Suite = (context: BenchContext) => Promise<BenchRow[]>;
