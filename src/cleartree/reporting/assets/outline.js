// The whole tree as an outline that folds and zooms. Its rows are a flat list, so that depth is
// no limit, in blocks that the browser lays out only as they scroll into view.

const BLOCK = 100;
const DEEPEST_INDENT = 30;
const ZOOMS = [0.5, 0.65, 0.8, 1, 1.25, 1.5, 2];

function startOutline(tree) {
  const view = byId("outline");
  const body = byId("outline-rows");
  let open = new Set(tree.open);
  let marked = new Set();
  let zoom = ZOOMS.indexOf(1);

  function rowOf(at, depth) {
    const node = tree.nodes[at];
    const row = element("div", node.count ? "row" : "row leaf");
    row.classList.toggle("flagged", Boolean(node.flagged));
    row.classList.toggle("marked", marked.has(at));
    row.dataset.node = at;
    row.style.setProperty("--depth", Math.min(depth, DEEPEST_INDENT));
    const test = element(node.count ? "button" : "span", "test", node.text);
    if (depth > DEEPEST_INDENT) test.prepend(element("small", "", `[${depth}] `));
    if (node.count) test.setAttribute("aria-expanded", open.has(at));
    if (node.count && !open.has(at)) test.append(element("small", "", ` ${node.leaves}`));
    if (node.omitted) test.append(element("small", "", ` (${node.omitted})`));
    const bar = element("span", "bar");
    bar.style.setProperty("--share", node.bar);
    row.append(
      test,
      element("span", "segment", node.segment ? `#${node.segment}` : ""),
      element("span", "answer", node.answer),
      element("span", "number", node.rows),
      bar,
      element("span", "number", node.rate),
      element("span", "checked", node.checked),
    );
    return row;
  }

  function draw() {
    const blocks = document.createDocumentFragment();
    const stack = [[0, 0]];
    for (let count = 0; stack.length; count++) {
      const [node, depth] = stack.pop();
      if (count % BLOCK === 0) blocks.append(element("div", count ? "block later" : "block"));
      blocks.lastChild.append(rowOf(node, depth));
      if (!open.has(node)) continue;
      for (const child of childrenOf(tree, node).reverse()) stack.push([child, depth + 1]);
    }
    body.replaceChildren(blocks);
  }

  const rowFor = (node) => body.querySelector(`[data-node="${node}"]`);

  function unfold(nodes) {
    open = new Set(nodes);
    draw();
  }

  function zoomBy(step) {
    zoom = Math.min(Math.max(zoom + step, 0), ZOOMS.length - 1);
    view.style.setProperty("--zoom", ZOOMS[zoom]);
  }

  body.addEventListener("click", ({ target }) => {
    if (!target.closest("button")) return;
    const node = Number(target.closest(".row").dataset.node);
    if (!open.delete(node)) open.add(node);
    draw();
    rowFor(node).firstChild.focus({ preventScroll: true });
  });
  byId("unfold").addEventListener("click", () => unfold(tree.nodes.keys()));
  byId("fold").addEventListener("click", () => unfold([0]));
  byId("zoom-in").addEventListener("click", () => zoomBy(1));
  byId("zoom-out").addEventListener("click", () => zoomBy(-1));
  draw();

  /** Open the way to these nodes and highlight it. */
  return function mark(nodes) {
    marked = new Set(nodes.flatMap((node) => pathTo(tree, node)));
    const opened = open.size;
    for (const node of marked) if (node > 0) open.add(tree.nodes[node].parent);
    if (open.size > opened) return draw();
    for (const row of body.querySelectorAll(".row")) {
      row.classList.toggle("marked", marked.has(Number(row.dataset.node)));
    }
  };
}
