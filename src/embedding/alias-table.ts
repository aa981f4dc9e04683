/**
 * Walker's alias table, built by Vose's method. Visiting every slot, and taking its own item with probability
 * `odds` and else its alias, draws each item in proportion to its weight.
 */
export function aliasTable(weights: Float32Array): { odds: Float64Array; aliases: Uint32Array } {
  const count = weights.length;
  let total = 0;
  for (let item = 0; item < count; item++) total += weights[item];
  const odds = new Float64Array(count);
  const aliases = new Uint32Array(count);
  // Items below the mean stack up from the front, and the others from the back.
  const waiting = new Uint32Array(count);
  let light = 0;
  let heavy = count;
  for (let item = 0; item < count; item++) {
    odds[item] = (weights[item] * count) / total;
    aliases[item] = item;
    waiting[odds[item] < 1 ? light++ : --heavy] = item;
  }
  while (light > 0 && heavy < count) {
    const [filled, donor] = [waiting[--light], waiting[heavy]];
    aliases[filled] = donor;
    odds[donor] -= 1 - odds[filled];
    if (odds[donor] < 1) waiting[light++] = waiting[heavy++];
  }
  return { odds, aliases };
}
