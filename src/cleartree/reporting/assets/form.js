// The form: a typed-in case, its answer and its path.

const MOST_PATHS = 3;
const MOST_CLASSES = 4;
const DIGITS = 6;
const MILLISECONDS_A_DAY = 86400000;

/** A field's value in its column's encoding; NaN if blank. An option holds its own code. */
function encoded(field) {
  if (field.value === "") return NaN;
  if (field.type === "date") return field.valueAsNumber / MILLISECONDS_A_DAY;
  if (field.type === "datetime-local") return field.valueAsNumber * 1000;
  return Number(field.value);
}

function percent(share) {
  if (share > 0 && share < 0.0005) return "<0.1%";
  if (share >= 0.9995 && share < 1 - 1e-9) return ">99.9%";
  return `${Number((share * 100).toFixed(1))}%`;
}

function startForm(tree, mark) {
  const form = byId("case");
  const result = byId("result");
  const fields = [...form.querySelectorAll("input, select")];
  const { words } = tree;
  const hint = result.firstElementChild;

  function answerOf(places) {
    const blend = blendOf(tree, places);
    const answer = element("p", "verdict");
    answer.id = "answer";
    if (!tree.classes.length) {
      answer.dataset.value = blend[0];
      const mixed = blend[0].toLocaleString("en", { maximumSignificantDigits: DIGITS });
      answer.textContent = places.length > 1 ? mixed : tree.nodes[places[0].node].answer;
      return [answer];
    }
    answer.dataset.value = places.length > 1 ? blendedClass(tree, blend) : tree.nodes[places[0].node].predicts;
    answer.textContent = tree.classes[answer.dataset.value];
    // Class weights pick the answer, but the shares shown are those of the rows.
    const real = tree.nodes[0].observed ? blendOf(tree, places, "observed") : blend;
    const shares = [...real.keys()]
      .filter((at) => real[at] > 0)
      .sort((one, other) => real[other] - real[one])
      .slice(0, MOST_CLASSES)
      .map((at) => `${tree.classes[at]} (${words.share.replace("{}", percent(real[at]))})`);
    return [answer, ...(tree.counted ? [element("p", "quiet", shares.join(" · "))] : [])];
  }

  function pathOf({ node, share }, values) {
    const end = tree.nodes[node];
    const title = end.count ? words.stopped : `${words.segment} #${end.segment}`;
    const steps = element("ol", "steps");
    for (const at of pathTo(tree, node).slice(1)) {
      const { text, exact = text, condition } = tree.nodes[at];
      const value = values[condition.field];
      // Of 0.1, "x ≤ 0" would be false.
      const step = steps.appendChild(element("li", "", value % 1 ? exact : text));
      if (Number.isNaN(value)) step.append(element("small", "", words.blank));
      else if (condition.named?.includes(value) === false) step.append(element("small", "", words.other));
    }
    return [element("h3", "", share < 1 ? `${title} · ${percent(share)}` : title), steps];
  }

  function show() {
    const unread = fields.find((field) => field.validity.badInput);
    if (unread) {
      result.replaceChildren(element("p", "", words.unread + unread.labels[0].firstChild.textContent));
      return mark([]);
    }
    const values = fields.map(encoded);
    const places = restingPlaces(tree, values);
    if (!places) {
      result.replaceChildren(element("p", "", words.beyond));
      return mark([]);
    }
    const largest = [...places].sort((one, other) => other.share - one.share).slice(0, MOST_PATHS);
    result.replaceChildren(
      element("p", "quiet", words.predicts),
      ...answerOf(places),
      ...(places.length > 1 ? [element("p", "quiet", words.spread)] : []),
      ...largest.flatMap((place) => pathOf(place, values)),
    );
    mark(largest.map((place) => place.node));
  }

  form.addEventListener("input", show);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    show();
  });
  form.addEventListener("reset", () => {
    result.replaceChildren(hint);
    mark([]);
  });
}
