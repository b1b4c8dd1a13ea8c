// The table of all rules: a search box, and more rows on request.

function startRules(first) {
  const rows = [...byId("rules").tBodies[0].rows];
  const search = byId("search");
  const more = byId("more");
  let limit = first;

  function show() {
    const wanted = search.value.trim().toLowerCase();
    // "#1" asks for that segment, not for #10 to #19 as well.
    const matches = /^#\d+$/.test(wanted)
      ? (row) => row.cells[0].textContent === wanted
      : (row) => row.textContent.toLowerCase().includes(wanted);
    let found = 0;
    for (const row of rows) row.hidden = !matches(row) || ++found > limit;
    more.hidden = found <= limit;
    byId("shown").textContent = Math.min(found, limit).toLocaleString("en");
  }

  search.addEventListener("input", show);
  more.addEventListener("click", () => {
    limit *= 5;
    show();
  });
}
