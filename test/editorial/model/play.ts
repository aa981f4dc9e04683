/** Plays steps on the product and on the model, and compares the two after each. */
import { FIRST_LOGS, firstIdOf, kindOf, OTHER_MOTH, thingsIn, type Thing } from "./catalogue.js";
import { checkEffect } from "./check-effect.js";
import { checkEntities } from "./check-entities.js";
import { checkLinks } from "./check-links.js";
import { checkLists } from "./check-lists.js";
import { checkRules } from "./check-rules.js";
import { inForce, thingsOf, type History, type Rule, type Step } from "./history.js";
import { mutationOf, ruleOf, type RuleStep } from "./mutations.js";
import { Product, type Mutation } from "./product.js";
import { logsOf, rebuild } from "./rebuild.js";
import { same, Scene, type SavedId } from "./scene.js";
import { isPlayable, nextStep, seeded, type Random } from "./steps.js";
import { unique } from "./world.js";
import type { Json } from "../../support/server.js";

class Game {
  private readonly sent = new Map<number, Mutation>();
  private random: Random = seeded(0);

  constructor(
    private readonly product: Product,
    readonly history: History,
    private readonly saved: SavedId[],
    public scene: Scene,
  ) {}

  async play(step: Step): Promise<void> {
    // Each step has its own dice, so that leaving one out does not change what the others send.
    this.random = seeded(step.step);
    const { history } = this;
    const ruleAt = (at: number): Rule => history.rules.find((rule) => rule.step === at)!;
    switch (step.type) {
      case "rebuild": {
        const plan = { step: step.step, logs: logsOf(step, history.rules), basedOn: history.active };
        history.active = await rebuild(this.product, plan, history.rules, this.saved);
        history.builds.push(history.active);
        return this.compare(history.rules.slice(-4).flatMap(thingsOf));
      }
      case "rollback":
        history.active = history.builds.find((build) => build.step === step.build)!;
        await this.product.activate(history.active.id);
        return this.compare(history.rules.slice(-4).flatMap(thingsOf));
      case "undo":
        return this.undo(ruleAt(step.rule));
      case "repeat": {
        const earlier = ruleAt(step.rule);
        return this.make({ ...earlier, step: step.step }, earlier.reason);
      }
      default:
        await this.make(step, `step ${step.step}`);
        if (step.retried) await this.retry(ruleAt(step.step));
    }
  }

  private async previewAndSend(mutation: Mutation): Promise<Json> {
    const preview = await this.product.mutate(mutation, true);
    const payload = await this.product.mutate(mutation);
    same("a preview gives the same payload, without a rule", mutation, preview, { ...payload, rule: null });
    return payload;
  }

  private async make(step: RuleStep, reason: string): Promise<void> {
    const before = this.scene;
    const mutation = mutationOf(step, before, reason, this.random);
    const { rule: stored, entity, effect, userErrors } = await this.previewAndSend(mutation);
    same("a valid rule is accepted", mutation, userErrors, []);
    const isKnown = this.history.rules.some(({ id }) => id === stored.id);
    same("a new or overridden rule is stored anew", mutation, isKnown, false);

    const rule = ruleOf(step, before.world, stored.id, reason);
    this.history.rules.push(rule);
    this.sent.set(step.step, mutation);
    for (const thing of thingsOf(rule))
      if (thing !== OTHER_MOTH && !this.saved.some((saved) => saved.thing === thing))
        this.saved.push({ thing, id: kindOf(thing) === "Track" ? entity?.id : firstIdOf(thing) });
    await this.compare(thingsOf(rule));
    checkEffect({ rule, isUndo: false, effect, before, after: this.scene });
  }

  private async retry(rule: Rule): Promise<void> {
    const { rule: stored, userErrors } = await this.product.mutate(this.sent.get(rule.step)!);
    same("a retry gives the first rule back", rule.step, [stored?.id, userErrors], [rule.id, []]);
  }

  private async undo(rule: Rule): Promise<void> {
    const before = this.scene;
    const { rules } = this.history;
    const credits = [...inForce(rules, "add"), ...inForce(rules, "performers")];
    const isCredited =
      rule.type === "add" &&
      credits.some(({ subject, artists }) => kindOf(subject) === "Track" && artists.includes(rule.subject));
    const { effect, userErrors } = await this.previewAndSend({
      name: "ruleUndo",
      args: { id: rule.id, reason: "undo" },
    });
    same(
      "an undo is refused only for an added artist whom a track credits",
      [rule.step, userErrors],
      userErrors.length > 0,
      isCredited,
    );
    if (!isCredited) rule.status = "UNDONE";
    await this.compare(thingsOf(rule));
    if (!isCredited) checkEffect({ rule, isUndo: true, effect, before, after: this.scene });
  }

  /** Cards are checked for every entity. Paths that take an argument are asked about `touched` and a few others. */
  async compare(touched: Thing[]): Promise<void> {
    const scene = await Scene.read(this.product, this.history, this.saved);
    const focus = unique(touched.map((thing) => scene.world.head(thing)));
    for (const check of [checkEntities, checkLinks, checkLists, checkRules])
      await check(this.product, scene, focus, this.random);
    this.scene = scene;
  }
}

export interface Outcome {
  steps: Step[];
  /** What stopped the last step, if anything did. */
  failure?: Error;
}

/** Plays the given steps, or as many random ones as `length` says, from an empty database. */
export async function play(script: Step[] | { seed: number; length: number }): Promise<Outcome> {
  const steps: Step[] = [];
  const product = await Product.start();
  try {
    const saved: SavedId[] = thingsIn(FIRST_LOGS)
      .filter((thing) => thing !== OTHER_MOTH)
      .map((thing) => ({ thing, id: firstIdOf(thing) }));
    const active = await rebuild(product, { step: 0, logs: FIRST_LOGS, basedOn: undefined }, [], saved);
    const history: History = { rules: [], builds: [active], active };
    const game = new Game(product, history, saved, await Scene.read(product, history, saved));
    const random = seeded(Array.isArray(script) ? 0 : script.seed);
    for (let at = 0; at < script.length; at++) {
      const step = Array.isArray(script) ? script[at]! : nextStep(random, at + 1, game.scene.world, history);
      if (!isPlayable(step, game.scene.world, history)) continue;
      steps.push(step);
      await game.play(step);
    }
    return { steps };
  } catch (error) {
    return { steps, failure: error as Error };
  } finally {
    await product.close();
  }
}
