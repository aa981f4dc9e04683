import { useEffect, useState } from "react";

/** `text`, once it has stopped changing for `delayMs`, so that typing does not send a request per key. */
export function useSettled(text: string, delayMs: number): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), delayMs);
    return () => clearTimeout(timer);
  }, [text, delayMs]);
  return settled;
}
