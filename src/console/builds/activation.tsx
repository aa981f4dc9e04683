import { useState, type ReactNode } from "react";
import { Link } from "react-router";
import { useApi, useChange } from "../api/hooks.js";
import { refusal, request } from "../api/request.js";
import { useToken } from "../api/token.js";
import { SignInForm } from "../editorial/sign-in.js";
import {
  ActiveBuildDocument,
  BuildActivateDocument,
  type BuildSummaryFragment,
} from "../generated/graphql.js";
import { paths } from "../ui/paths.js";
import { Failure } from "../ui/states.js";

async function activate(id: string): Promise<void> {
  const { buildActivate } = await request(BuildActivateDocument, { id });
  if (buildActivate?.userErrors.length) throw refusal(buildActivate.userErrors);
}

function Confirmation({ id, cancel }: { id: string; cancel: () => void }): ReactNode {
  const change = useChange(activate);
  return (
    <>
      <p>Every server will switch to this build. Editorial rules stay in force, and you can switch back.</p>
      {change.error && <Failure error={change.error} />}
      <div className="inline">
        <button
          type="button"
          className="button primary"
          disabled={change.isPending}
          onClick={() => change.mutate(id)}
        >
          {change.isPending ? "Switching…" : "Serve this build"}
        </button>
        <button type="button" className="button" onClick={cancel}>
          Cancel
        </button>
      </div>
    </>
  );
}

/** Offers to serve a build that is not the active one. */
export function Activation({ build }: { build: BuildSummaryFragment }): ReactNode {
  const [asked, setAsked] = useState(false);
  const active = useApi(ActiveBuildDocument, {}).data?.activeBuild;
  const signedIn = useToken() !== null;
  return (
    <>
      <div className="inline">
        <button type="button" className="button" aria-expanded={asked} onClick={() => setAsked(!asked)}>
          {active && build.createdAt < active.createdAt ? "Roll back to this build" : "Activate this build"}
        </button>
        {active && (
          <Link className="button" to={paths.diff(active.id, build.id)}>
            Compare with the active one
          </Link>
        )}
      </div>
      {asked && (
        <div className="panel stack narrow">
          {signedIn ? <Confirmation id={build.id} cancel={() => setAsked(false)} /> : <SignInForm />}
        </div>
      )}
    </>
  );
}
