import { expect, it } from "vitest";
import { hostTest } from "../../src/api/server/hosts.js";
import { serverSettings } from "../../src/core/settings/server.js";

const LOCAL = [
  "localhost:4000",
  "LOCALHOST",
  "localhost.",
  "app.localhost:80",
  "127.0.0.1:4000",
  "[::1]:4000",
];
const ADDRESSES = ["10.1.2.3:4000", "[2001:db8::1]"];
const NAMED = ["api.example.com", "API.example.com:443", "a.b.example.org"];
const FOREIGN = [
  "other.example",
  "127.0.0.1.other.example",
  "localhost.other.example",
  "localhost@other.example",
  "notexample.org",
  "",
];
const ALL = [...LOCAL, ...ADDRESSES, ...NAMED, ...FOREIGN];
const LISTED = ["api.example.com", "*.example.org"];

it.each([
  ["127.0.0.1", [], LOCAL],
  ["::1", LISTED, [...LOCAL, ...NAMED]],
  ["127.0.0.1", ["*"], ALL],
  ["0.0.0.0", [], ALL],
  ["0.0.0.0", LISTED, [...LOCAL, ...ADDRESSES, ...NAMED]],
])("a server on %s that allows %j answers for its own hosts", (host, allowedHosts, accepted) => {
  expect(ALL.filter(hostTest(host, serverSettings.parse({ host, allowedHosts })))).toEqual(accepted);
});

it.each(["https://api.example.com", "api.example.com:443"])("%s is refused as a name", (name) => {
  expect(() => serverSettings.parse({ allowedHosts: [name] })).toThrow(/name with no port/);
});
