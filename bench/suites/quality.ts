import { listenerContest } from "../quality/listeners.js";
import { radioContest } from "../quality/radio.js";
import type { Suite } from "../suite.js";

/** Recommendation quality beside tuned public baselines. It needs real listeners, so it runs at real scale only. */
export const run: Suite = async (context) => {
  if (context.scale !== "real") return [];
  const tracks = { listens: ["lastfm-tracks/listens.tsv.gz"], tracks: ["lastfm-tracks/tracks.tsv.gz"] };
  const artists = { listens: ["lastfm-artists/listens.tsv.gz"], artists: ["lastfm-artists/artists.tsv.gz"] };
  return [
    ...(await listenerContest(context, { name: "lastfm-tracks", inputs: tracks, hasTargets: true })),
    ...(await listenerContest(context, { name: "lastfm-artists", inputs: artists, hasTargets: false })),
    ...(await radioContest(context)),
  ];
};
