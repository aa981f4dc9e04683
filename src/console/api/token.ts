import { useSyncExternalStore } from "react";

// Session storage keeps the token through a reload, and forgets it when the tab closes.
const STORAGE_KEY = "horotone.token.v1";
const listeners = new Set<() => void>();

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function readToken(): string | null {
  return sessionStorage.getItem(STORAGE_KEY);
}

export function writeToken(token: string | null): void {
  if (token === null) sessionStorage.removeItem(STORAGE_KEY);
  else sessionStorage.setItem(STORAGE_KEY, token);
  for (const listener of listeners) listener();
}

export function useToken(): string | null {
  return useSyncExternalStore(subscribe, readToken);
}
