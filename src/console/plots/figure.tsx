import { plot, type PlotOptions } from "@observablehq/plot";
import { useEffect, useRef, type ReactNode } from "react";

interface Props {
  /** What the plot shows, for those who cannot see it. */
  label: string;
  options: PlotOptions;
}

/** An Observable plot as wide as its container. */
export function Figure({ label, options }: Props): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = container.current!;
    let drawnWidth = 0;
    const resizing = new ResizeObserver(() => {
      if (element.clientWidth === 0 || element.clientWidth === drawnWidth) return;
      drawnWidth = element.clientWidth;
      const drawn = plot({ ...options, width: drawnWidth });
      // The content security policy refuses the style element that Plot adds. Our style sheet stands in for it.
      drawn.querySelector("style")?.remove();
      // The container's label speaks for the whole plot.
      drawn.ariaHidden = "true";
      element.replaceChildren(drawn);
    });
    resizing.observe(element);
    return () => resizing.disconnect();
  }, [options]);
  return (
    <div ref={container} className="plot" role="img" aria-label={label} style={{ height: options.height }} />
  );
}
