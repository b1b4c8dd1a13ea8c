// Where a case goes. This only applies the conditions that Python wrote out: it knows nothing
// of thresholds, routes or algorithms.

/** `Condition.share`: the part of a case with this encoded value that takes a branch. */
function shareOf(condition, value) {
  if (Number.isNaN(value)) return condition.blank;
  if (condition.codes) return Number(condition.codes.includes(value) !== condition.negated);
  return Number(Number(condition.above) < value && value <= Number(condition.atMost));
}

/**
 * The nodes where a case comes to rest, each with its share of the case, in reading order.
 * Null if some of the case may take a branch that the page leaves out.
 */
function restingPlaces(tree, values) {
  const places = [];
  const stack = [{ node: 0, share: 1 }];
  while (stack.length) {
    const place = stack.pop();
    let taken = 0;
    for (const child of childrenOf(tree, place.node).reverse()) {
      const { condition } = tree.nodes[child];
      const part = shareOf(condition, values[condition.field]);
      taken += part;
      if (part > 0) stack.push({ node: child, share: place.share * part });
    }
    if (taken < 1 && tree.nodes[place.node].omitted) return null;
    if (!taken) places.push(place);
  }
  return places;
}

/** The class shares, or the one number, that those nodes give together, by one `measure`. */
function blendOf(tree, places, measure = "value") {
  const blend = new Array(tree.classes.length || 1).fill(0);
  for (const { node, share } of places) {
    for (const [at, value] of tree.nodes[node][measure]) blend[at] += share * value;
  }
  return blend;
}

/** `Tree.blended_class`: the first class whose share is within a tie of the largest. */
function blendedClass(tree, blend) {
  const most = blend.reduce((one, other) => Math.max(one, other));
  return blend.findIndex((share) => share >= most - tree.tie);
}

function childrenOf(tree, node) {
  const { first = 0, count = 0 } = tree.nodes[node];
  return Array.from({ length: count }, (_, at) => first + at);
}

/** The nodes from the root to this one. */
function pathTo(tree, node) {
  const path = [];
  for (let at = node; at >= 0; at = tree.nodes[at].parent) path.push(at);
  return path.reverse();
}
