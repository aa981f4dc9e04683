import { useState, type FormEvent, type ReactNode } from "react";
import { Outlet } from "react-router";
import { queryClient, useApi, useChange } from "../api/hooks.js";
import { ApiError, request } from "../api/request.js";
import { useToken, writeToken } from "../api/token.js";
import { ViewerDocument } from "../generated/graphql.js";
import { Input } from "../ui/fields.js";
import { PageHead } from "../ui/page.js";
import { Failure } from "../ui/states.js";
import { Tabs } from "../ui/tabs.js";

async function signIn(token: string): Promise<void> {
  const { viewer } = await request(ViewerDocument, {}, { token });
  if (!viewer?.roles.includes("editor"))
    throw new ApiError("FORBIDDEN", "This token is valid, but not an editor’s.");
  writeToken(token);
}

function signOut(): void {
  writeToken(null);
  queryClient.clear();
}

export function SignInForm(): ReactNode {
  const [token, setToken] = useState("");
  const attempt = useChange(signIn);
  function submit(event: FormEvent): void {
    event.preventDefault();
    attempt.mutate(token.trim());
  }
  return (
    <form className="stack narrow" onSubmit={submit}>
      <Input
        label="Token"
        type="password"
        required
        pattern="\s*[!-~]+\s*"
        value={token}
        onChange={({ target }) => setToken(target.value)}
      />
      <p className="note">
        Whoever runs the server can make one with <code>horotone token --role editor --subject NAME</code>. It
        is kept until this tab closes.
      </p>
      {attempt.error && <Failure error={attempt.error} />}
      <div>
        <button className="button primary" disabled={attempt.isPending}>
          Sign in
        </button>
      </div>
    </form>
  );
}

function Desk(): ReactNode {
  const subject = useApi(ViewerDocument, {}).data?.viewer?.subject;
  return (
    <div className="inline spread">
      <Tabs label="Editorial" links={{ "/editorial": "Rules", "/editorial/audit": "Audit trail" }} />
      <p className="note">
        {subject && `Signed in as ${subject} · `}
        <button type="button" className="action" onClick={signOut}>
          Sign out
        </button>
      </p>
    </div>
  );
}

/** Asks for a token in place of the page, so that signing in leads straight on to it. */
export function EditorsOnly(): ReactNode {
  return useToken() === null ? (
    <>
      <PageHead title="Sign in to edit" eyebrow="Editorial">
        <p className="lede">Every change is recorded under the name in your token, and can be undone.</p>
      </PageHead>
      <SignInForm />
    </>
  ) : (
    <>
      <Desk />
      <Outlet />
    </>
  );
}
