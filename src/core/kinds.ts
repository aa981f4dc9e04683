/** The five kinds of entity, in the order in which a build numbers them. They are also the public labels. */
export const KINDS = ["Format", "Station", "Genre", "Artist", "Track"] as const;
export type Kind = (typeof KINDS)[number];

/**
 * The six kinds of link. A pair of entity kinds has at most one. A `counted` link is estimated from the logs and has
 * evidence. The others are facts of the catalogue.
 */
export const LINK_KINDS = {
  INCLUDES_STATION: { parent: "Format", child: "Station", counted: false },
  INCLUDES_ARTIST: { parent: "Genre", child: "Artist", counted: false },
  SPINS_TRACK: { parent: "Station", child: "Track", counted: true },
  SPINS_ARTIST: { parent: "Station", child: "Artist", counted: true },
  FEATURES_TRACK: { parent: "Artist", child: "Track", counted: true },
  FEATURES_ARTIST: { parent: "Artist", child: "Artist", counted: true },
} as const satisfies Record<string, { parent: Kind; child: Kind; counted: boolean }>;
export type LinkKind = keyof typeof LINK_KINDS;
export const LINK_KIND_NAMES = Object.keys(LINK_KINDS) as LinkKind[];

export function linkKindBetween(parent: Kind, child: Kind): LinkKind | undefined {
  return LINK_KIND_NAMES.find(
    (name) => LINK_KINDS[name].parent === parent && LINK_KINDS[name].child === child,
  );
}

/** Names an entity across builds. */
export interface EntityRef {
  kind: Kind;
  key: string;
}

/** `Kind:key`: a reference as one string. Its base64url form is the GraphQL id. */
export type RefText = `${Kind}:${string}`;

export function refText({ kind, key }: EntityRef): RefText {
  return `${kind}:${key}`;
}

export function parseRef(text: string): EntityRef | undefined {
  const kind = KINDS.find((name) => text.startsWith(`${name}:`));
  return kind && { kind, key: text.slice(kind.length + 1) };
}
