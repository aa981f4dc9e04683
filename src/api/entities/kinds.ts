import { describedEnum } from "../described-enum.js";
import type { Kind, LinkKind } from "../../core/kinds.js";

export const EntityKind = describedEnum<Kind>("EntityKind", "The five kinds of entity.", {
  Format: "A group of live stations.",
  Station: "A live radio station.",
  Genre: "A group of artists.",
  Artist: "A performer.",
  Track: "A recording.",
});

export const LinkKindEnum = describedEnum<LinkKind>(
  "LinkKind",
  "The six kinds of link, named as their relationships are in Neo4j.",
  {
    INCLUDES_STATION: "A format includes a station.",
    INCLUDES_ARTIST: "A genre is an artist's primary one.",
    SPINS_TRACK: "A station plays a track often.",
    SPINS_ARTIST: "A station plays an artist's tracks often.",
    FEATURES_TRACK: "A track does well on an artist's station, whoever performs it.",
    FEATURES_ARTIST: "An artist's tracks do well on another artist's station.",
  },
);
