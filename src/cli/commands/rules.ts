import { userInfo } from "node:os";
import type { Command } from "commander";
import type { Editor } from "../../app/editorial/changes.js";
import { HorotoneError } from "../../core/errors.js";
import type { Change } from "../../editorial/rule-book.js";
import { isStanding, type Rule } from "../../editorial/rule.js";
import { describeAction } from "../../editorial/rules/registry.js";
import { action, type Invocation } from "../action.js";

const ERRORS_SHOWN = 20;
const MAX_AUDIT_ENTRIES = 1_000_000;

interface ChangeFlags {
  author?: string;
  preview?: boolean;
}

function withChangeFlags(command: Command): Command {
  return command
    .option("--author <name>", "Who to record in the audit trail (default: your login name)")
    .option("--preview", "Say what would change, and store nothing");
}

async function editorOf({ flags, store: open }: Invocation<ChangeFlags>): Promise<Editor> {
  const store = await open();
  const { activeBuildId } = await store.state();
  if (activeBuildId === null) {
    throw new HorotoneError(
      "NO_ACTIVE_BUILD",
      "Rules are checked against the active build, and there is none. Run `horotone build`.",
    );
  }
  const { LoadedBuild } = await import("../../app/serving/view.js");
  const build = new LoadedBuild(store, await store.readSnapshot(activeBuildId));
  const author = flags.author?.trim() || userInfo().username;
  return { build, author, preview: flags.preview ?? false };
}

function printChange(
  { print }: Invocation<ChangeFlags>,
  { preview }: Editor,
  { rules, effect }: Change,
): void {
  const { summary, notes, changesNothing } = effect;
  const lines = [summary, ...notes, preview ? "This is a preview: nothing was stored." : "Done."];
  print({ preview, summary, notes, changesNothing, rules }, () => lines.join("\n"));
}

async function standingRules({ store }: Invocation<object>): Promise<Rule[]> {
  const { readRules } = await import("../../store/editorial.js");
  return (await readRules((await store()).database)).filter((rule) => isStanding(rule, Date.now()));
}

export function register(program: Command): void {
  const rules = program.command("rules").description("List, import, export and undo editorial rules");

  rules
    .command("list", { isDefault: true })
    .description("List the active and scheduled rules")
    .action(
      action(async (invocation) => {
        const listed = (await standingRules(invocation)).map((rule) => ({
          ...rule,
          summary: describeAction(rule.action),
        }));
        const lines = listed.map(
          ({ id, summary, author, reason, startsAt, expiresAt }) =>
            `${id}  ${summary} (${author}: ${reason}${startsAt ? `; from ${startsAt}` : ""}${expiresAt ? `; until ${expiresAt}` : ""})`,
        );
        invocation.print(listed, () => lines.join("\n") || "There are no rules.");
      }),
    );

  rules
    .command("export")
    .description("Print the active and scheduled rules as CSV")
    .action(
      action(async (invocation) => {
        const { rulesCsv } = await import("../../editorial/rules-csv.js");
        invocation.print(await standingRules(invocation), (standing) => rulesCsv(standing).trimEnd());
      }),
    );

  withChangeFlags(rules.command("import <file>"))
    .description("Add every rule of a CSV file or, if any row is at fault, none")
    .action(
      action<ChangeFlags>(async (invocation) => {
        const { importRules } = await import("../../app/editorial/changes.js");
        const [path] = invocation.args;
        const editor = await editorOf(invocation);
        const outcome = await importRules(editor, path);
        if ("rules" in outcome) return printChange(invocation, editor, outcome);
        const { refusals } = outcome;
        const lines = refusals
          .slice(0, ERRORS_SHOWN)
          .map(({ line, refusal }) => `${path}, line ${line}: ${refusal.message}`);
        throw new HorotoneError(
          "BAD_INPUT_FILE",
          [`Nothing was imported. Rows at fault: ${refusals.length}.`, ...lines].join("\n"),
        );
      }),
    );

  withChangeFlags(rules.command("undo <id>"))
    .description("End a rule")
    .requiredOption("--reason <text>", "Why, for the audit trail")
    .action(
      action<ChangeFlags & { reason: string }>(async (invocation) => {
        const { undoRule } = await import("../../app/editorial/changes.js");
        const editor = await editorOf(invocation);
        printChange(
          invocation,
          editor,
          await undoRule(editor, { id: invocation.args[0], reason: invocation.flags.reason }),
        );
      }),
    );

  rules
    .command("audit")
    .description("Print the whole audit trail, newest first")
    .action(
      action(async ({ store, print }) => {
        const { readAudit, readRules } = await import("../../store/editorial.js");
        const { database } = await store();
        const entries = await readAudit(database, { limit: MAX_AUDIT_ENTRIES });
        const summaries = new Map(
          (await readRules(database)).map((rule) => [rule.id, describeAction(rule.action)]),
        );
        const trail = entries.map((entry) => ({ ...entry, summary: summaries.get(entry.ruleId) }));
        const lines = trail.map(
          ({ at, event, summary, author, reason }) =>
            `${at}  ${event.padEnd(6)}  ${summary} (${author}: ${reason})`,
        );
        print(trail, () => lines.join("\n") || "The audit trail is empty.");
      }),
    );
}
