// Users' text only ever reaches the page through `textContent`.

function byId(id) {
  return document.getElementById(id);
}

function element(tag, classes, text = "") {
  const made = document.createElement(tag);
  made.className = classes;
  made.textContent = text;
  return made;
}

function start() {
  const tree = JSON.parse(byId("tree").textContent);
  document.body.classList.add("live");
  if (tree.nodes.length === 1) return;
  startForm(tree, startOutline(tree));
  startRules(tree.firstRules);
}

start();
