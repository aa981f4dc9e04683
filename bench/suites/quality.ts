import { listenerContest } from "../quality/listeners.js";
import { radioContest } from "../quality/radio.js";
import type { Suite } from "../suite.js";

/** Recommendation quality beside tuned public baselines. It needs real listeners, so it runs at real scale only. */
export const run: Suite = async (context) => {
  if (context.scale !== "real") return [];
  return [
    ...(await listenerContest(context, { name: "lastfm-tracks", hasTargets: true })),
    ...(await listenerContest(context, { name: "lastfm-artists", hasTargets: false })),
    ...(await radioContest(context)),
  ];
};
