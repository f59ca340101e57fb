// Ticking entries in a deck's list, and the bar that changes them all at once.
import { goTo } from "../toast.js";
import { _, ngettext } from "../words.js";

const byId = (id) => document.getElementById(id);
const bar = byId("bulk");
const results = byId("results");
const disclosures = [...bar.querySelectorAll("[aria-controls]")];

const REPORTS = {
  "add-tag": (n) => ngettext("Tagged {n} entry.", "Tagged {n} entries.", n),
  "remove-tag": (n) => ngettext("Untagged {n} entry.", "Untagged {n} entries.", n),
  move: (n) => ngettext("Moved {n} entry.", "Moved {n} entries.", n),
  suspend: (n) => ngettext("Suspended {n} entry.", "Suspended {n} entries.", n),
  resume: (n) => ngettext("Resumed {n} entry.", "Resumed {n} entries.", n),
  reset: (n) => ngettext("Reset {n} entry.", "Reset {n} entries.", n),
  delete: (n) => ngettext("Moved {n} entry to the trash.", "Moved {n} entries to the trash.", n),
};

let beyondPage = false; // every entry that matches is selected, on whichever page
let lastTicked = null;

const boxes = () => [...results.querySelectorAll("input[type=checkbox]")];
const ticked = () => boxes().filter((box) => box.checked);

function show() {
  const total = Number(results.querySelector("[data-total]")?.dataset.total ?? 0);
  const count = beyondPage ? total : ticked().length;
  const wholePage = count > 0 && count >= boxes().length;
  Object.assign(byId("select-page"), { checked: wholePage, indeterminate: count && !wholePage });
  byId("selected").textContent = count
    ? ngettext("{n} selected", "{n} selected", count)
    : ngettext("{n} entry", "{n} entries", total);
  byId("select-matching").textContent = ngettext("Select all {n}", "Select all {n}", total);
  byId("select-matching").hidden = !count || count === total;
  byId("select-none").hidden = byId("bulk-actions").hidden = !count;
  bar.hidden = !total;
  bar.classList.toggle("active", count > 0);
  if (!count) disclose(null);
}

function selectAll(checked, { everyPage = false } = {}) {
  for (const box of boxes()) box.checked = checked;
  beyondPage = everyPage;
  show();
}

function disclose(chosen) {
  for (const button of disclosures) {
    const form = byId(button.getAttribute("aria-controls"));
    form.hidden = button !== chosen || !form.hidden;
    button.ariaExpanded = String(!form.hidden);
    if (!form.hidden) form.elements[0].focus();
  }
}

/** From the address, which changes with the list, and not from filters still being typed. */
function matching() {
  const query = new URLSearchParams(location.search);
  return {
    book: bar.dataset.deck,
    words: query.get("words") ?? "",
    tags: query.getAll("tag"),
    status: query.get("status") || null,
  };
}

results.addEventListener("click", ({ target, shiftKey }) => {
  const all = boxes();
  if (!all.includes(target)) return;
  if (shiftKey && all.includes(lastTicked)) {
    const [from, to] = [all.indexOf(lastTicked), all.indexOf(target)].sort((a, b) => a - b);
    for (const box of all.slice(from, to + 1)) box.checked = target.checked;
  }
  lastTicked = target;
  beyondPage = false;
  show();
});

byId("filters").addEventListener("refreshed", () => selectAll(false));
byId("select-page").addEventListener("change", ({ target }) => selectAll(target.checked));
for (const [id, checked] of [
  ["select-matching", true],
  ["select-none", false],
]) {
  byId(id).addEventListener("click", () => {
    selectAll(checked, { everyPage: checked });
    byId("select-page").focus({ preventScroll: true }); // the button has just been hidden
  });
}
for (const button of disclosures) button.addEventListener("click", () => disclose(button));

for (const form of bar.querySelectorAll("form")) {
  let action;
  form.addEventListener("sending", ({ detail: body }) => {
    // Ctrl+Enter submits with no button.
    action = body.action ??= form.querySelector(".primary")?.value;
    if (beyondPage) body.matching = matching();
    else Object.assign(body, { ids: ticked().map((box) => box.value), within: bar.dataset.deck });
  });
  form.addEventListener("saved", (event) => {
    event.preventDefault();
    const { data, operation } = event.detail;
    const report = data.changed ? REPORTS[action](data.changed) : _("None needed that change.");
    goTo(null, report, { operation });
  });
}

show();
