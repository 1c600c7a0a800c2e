// Sorting, filtering, paging and saving. The page is complete without it. Users' text goes in by textContent only.
"use strict";

function element(tag, properties = {}) {
  return Object.assign(document.createElement(tag), properties);
}

function saveButton(figure, extension, type, contents) {
  const caption = figure.querySelector("figcaption");
  const isAbove = (heading) => heading.compareDocumentPosition(figure) & Node.DOCUMENT_POSITION_FOLLOWING;
  const section = [...document.querySelectorAll("h1, h2, h3")].findLast(isAbove);
  const name = (caption.textContent || section.textContent).toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-");
  const onclick = () => {
    const href = URL.createObjectURL(new Blob([contents()], { type }));
    element("a", { href, download: `${name}.${extension}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  };
  const label = extension.toUpperCase();
  caption.append(element("button", { textContent: label, title: `Save as ${label}`, className: "save", onclick }));
}

// The twin of format_number in numbers.cpp, which writes the first page.
function formatNumber(value, { format, decimals }) {
  const fixed = (number, places) =>
    (Math.sign(number) * Math.round(Math.abs(number) * 10 ** places) / 10 ** places).toFixed(places);
  const size = Math.abs(value);
  if (format === "percent") {
    if (value > 0 && value < 0.0005) return "<0.1%";
    return value < 1 && value >= 0.9995 ? ">99.9%" : fixed(100 * value, 1) + "%";
  }
  if (format === "integer") return fixed(value, 0).replace(/\B(?=(\d{3})+$)/g, ",");
  return size > 0 && (size < 0.001 || size >= 1e9) ? value.toExponential(1) : fixed(value, decimals);
}

// A cell is text, a number, null, or [value, low, high].
const valueOf = (cell) => (Array.isArray(cell) ? cell[0] : cell);

function cellText(cell, column) {
  const value = valueOf(cell);
  return typeof value === "number" ? formatNumber(value, column) : value ?? "";
}

function cellElement(cell, column, className) {
  const td = element("td", { textContent: cellText(cell, column), className });
  if (Array.isArray(cell)) {
    const [low, high] = cell.slice(1).map((limit) => formatNumber(limit, column));
    td.append(element("small", { textContent: low + (low.includes("-") ? " to " : "–") + high }));
  }
  return td;
}

// Parsed on first use, so that a long table does not delay the page.
function lazyColumns(figure) {
  let columns;
  const expand = (column) => (column.words ? { ...column, cells: column.cells.map((i) => column.words[i]) } : column);
  return () => (columns ??= JSON.parse(figure.querySelector("script").textContent).map(expand));
}

function csvField(value) {
  if (typeof value !== "string") return value ?? "";
  const safe = /^(\s*[=+\-@]|[\t\r])/.test(value) ? "'" + value : value;
  return /[",;\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

function csv(columns, rows = columns[0].cells.map((_, row) => row)) {
  const fields = columns.flatMap(({ title, cells }) => {
    const limit = (name, i) => [`${title} ${name}`, (row) => (Array.isArray(cells[row]) ? cells[row][i] : null)];
    const limits = cells.some(Array.isArray) ? [limit("low", 1), limit("high", 2)] : [];
    return [[title, (row) => valueOf(cells[row])], ...limits];
  });
  const lines = [fields.map(([title]) => title), ...rows.map((row) => fields.map(([, read]) => read(row)))];
  // The byte order mark makes Excel read UTF-8.
  return "\ufeff" + lines.map((line) => line.map(csvField).join(",") + "\r\n").join("");
}

// Numbers come before text, and blanks last whichever the direction.
function sortRows(rows, cells, direction) {
  const collator = new Intl.Collator("en", { numeric: true });
  const rank = (value) => (value === null || value === "" ? 2 : typeof value === "string" ? 1 : 0);
  rows.sort((first, second) => {
    const [a, b] = [valueOf(cells[first]), valueOf(cells[second])];
    return rank(a) - rank(b) || direction * (rank(a) ? collator.compare(a ?? "", b ?? "") : a - b);
  });
}

function enhanceTable(figure) {
  const columns = lazyColumns(figure);
  const [total, pageRows] = [Number(figure.dataset.rows), Number(figure.dataset.pageRows)];
  const status = figure.querySelector(".pages span");
  const headings = [...figure.querySelectorAll("th")];
  const filter = element("input", { type: "search", placeholder: "Filter", ariaLabel: "Filter the rows" });
  const previous = element("button", { textContent: "Previous", disabled: true, onclick: () => show(first - pageRows) });
  const next = element("button", { textContent: "Next", onclick: () => show(first + pageRows) });
  const sorted = Array.from({ length: total }, (_, row) => row);
  let [rows, first, texts] = [sorted, 0, null];

  function show(from, length = pageRows) {
    first = from;
    const page = rows.slice(first, first + length).map((row) => {
      const tr = element("tr");
      tr.append(...columns().map((column, i) => cellElement(column.cells[row], column, headings[i].className)));
      return tr;
    });
    figure.querySelector("tbody").replaceChildren(...page);
    const count = (number) => number.toLocaleString("en");
    const range = `Rows ${count(first + 1)}–${count(first + page.length)} of ${count(rows.length)}`;
    if (status) status.textContent = page.length ? range : "No row matches";
    previous.disabled = first === 0;
    next.disabled = first + pageRows >= rows.length;
  }

  // Paper has no next page, so a table of a few sheets is printed whole.
  if (total > pageRows && total <= 10 * pageRows) {
    addEventListener("beforeprint", () => show(0, total));
    addEventListener("afterprint", () => show(0));
  }

  function select() {
    const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
    const rowText = (_, row) => columns().map((column) => cellText(column.cells[row], column)).join(" ").toLowerCase();
    if (words.length) texts ??= Array.from({ length: total }, rowText);
    rows = sorted.filter((row) => words.every((word) => texts[row].includes(word)));
    show(0);
  }

  headings.forEach((heading, index) => {
    const onclick = () => {
      const ascending = heading.getAttribute("aria-sort") !== "ascending";
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
      sortRows(sorted, columns()[index].cells, ascending ? 1 : -1);
      select();
    };
    if (total > 1) heading.replaceChildren(element("button", { textContent: heading.textContent, onclick }));
  });
  filter.oninput = select;
  if (status) figure.querySelector("figcaption").append(filter);
  if (total > pageRows) status.after(previous, next);
  saveButton(figure, "csv", "text/csv", () => csv(columns(), rows));
}

function enlarge(card) {
  const dialog = element("dialog", { onclick: () => dialog.close(), onclose: () => dialog.remove() });
  dialog.append(card.cloneNode(true));
  document.body.append(dialog);
  dialog.showModal();
}

document.querySelectorAll("figure.table").forEach(enhanceTable);
for (const figure of document.querySelectorAll("figure.matrix"))
  saveButton(figure, "csv", "text/csv", () => csv(lazyColumns(figure)()));
for (const figure of document.querySelectorAll("figure.plot"))
  saveButton(figure, "svg", "image/svg+xml", () => new XMLSerializer().serializeToString(figure.querySelector("svg")));
for (const image of document.querySelectorAll(".shots img")) {
  image.tabIndex = 0;
  image.onclick = () => enlarge(image.closest("figure"));
  image.onkeydown = (event) => event.key === "Enter" && image.click();
}
addEventListener("beforeprint", () => (document.querySelector("details").open = true));
