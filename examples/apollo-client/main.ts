// Prints two pages of an artist's recommendations. Usage: tsx main.ts [ARTIST] [URL]
import { createHash } from "node:crypto";
import { ApolloClient, HttpLink, InMemoryCache } from "@apollo/client";
import { PersistedQueryLink } from "@apollo/client/link/persisted-queries";
import { relayStylePagination } from "@apollo/client/utilities";
import { ArtistPageDocument } from "./generated.js";

const [name = "Modest Mouse", uri = "http://127.0.0.1:4000/graphql"] = process.argv.slice(2);

const persisted = new PersistedQueryLink({
  sha256: (query) => createHash("sha256").update(query).digest("hex"),
  useGETForHashedQueries: true,
});
const client = new ApolloClient({
  link: persisted.concat(new HttpLink({ uri })),
  cache: new InMemoryCache({
    typePolicies: {
      Artist: { fields: { recommendedTracks: relayStylePagination(["rules", "model", "adventure"]) } },
    },
  }),
});

const page = client.watchQuery({ query: ArtistPageDocument, variables: { name } });
const { data } = await page.refetch();
if (!data?.artist) throw new Error(`There is no artist named ${name}.`);
await page.fetchMore({ variables: { after: data.artist.recommendedTracks.pageInfo.endCursor } });

// The cache has joined the two pages.
const joined = client.readQuery({ query: ArtistPageDocument, variables: { name } });
for (const { node, reason } of joined?.artist?.recommendedTracks.edges ?? []) {
  console.log(`${node.name}, by ${node.artists.map((artist) => artist.name).join(" and ")}: ${reason}`);
}
