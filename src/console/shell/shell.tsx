import { Suspense, useEffect, useRef, type ReactNode } from "react";
import { Link, Outlet, useLocation, useNavigate, useNavigationType } from "react-router";
import { Picker } from "../entities/picker.js";
import mark from "../mark.svg";
import { paths } from "../ui/paths.js";
import { Loading } from "../ui/states.js";
import { Tabs } from "../ui/tabs.js";
import { Boundary } from "./boundary.js";

const SECTIONS = {
  "/map": "Map",
  "/why": "Why",
  "/workbench": "Workbench",
  "/editorial": "Editorial",
  "/builds": "Builds",
};

export function Shell(): ReactNode {
  const navigate = useNavigate();
  const { key, pathname } = useLocation();
  const followedLink = useNavigationType() === "PUSH";
  const main = useRef<HTMLElement>(null);

  // A page load would do this by itself: start at the top, with the keyboard there too.
  useEffect(() => {
    if (!followedLink || document.activeElement instanceof HTMLCanvasElement) return;
    scrollTo(0, 0);
    main.current?.focus({ preventScroll: true });
  }, [key, followedLink]);

  return (
    <>
      <header className="masthead">
        <a className="skip" href="#main">
          Skip to the content
        </a>
        <Link className="wordmark" to="/">
          <img src={mark} alt="" width={24} height={24} />
          Horotone
        </Link>
        <Tabs label="Sections" links={SECTIONS} nested />
        <div role="search">
          <Picker
            label="Search"
            hideLabel
            placeholder="Search artists, tracks, stations…"
            onPick={({ id }) => void navigate(paths.entity(id))}
            onEnter={(text) => void navigate(paths.search(text))}
          />
        </div>
      </header>
      <main id="main" ref={main} tabIndex={-1}>
        <Boundary key={pathname}>
          <Suspense fallback={<Loading />}>
            <Outlet />
          </Suspense>
        </Boundary>
      </main>
    </>
  );
}
