// Pasting notes: the cards that they make, and the lines that make none.
import { element } from "../dom.js";
import { formValues } from "../fields.js";
import { goTo, toast } from "../toast.js";
import { _, ngettext } from "../words.js";
import { changed, dropEmptyDrafts, livePreview } from "./draft.js";

const form = document.getElementById("paste");
const notes = form.elements.text;
const isEmpty = () => !notes.value.trim();

function leftOut(skipped) {
  const title = ngettext("{n} line makes no card", "{n} lines make no card", skipped.length);
  const lines = skipped.map((line) => element("li", {}, _("Line {row}, “{text}”. {reason}", line)));
  const list = element("ul", { tabIndex: 0 }, ...lines.slice(0, 500));
  return element("div", { className: "notice warn left-out" }, element("b", {}, title), list);
}

function table(sides) {
  const head = element("tr", {}, element("th", {}, _("Front")), element("th", {}, _("Back")));
  const cell = (innerHTML) => element("td", { className: "prose", dir: "auto", innerHTML });
  const rows = sides.map((pair) => element("tr", {}, ...pair.map(cell)));
  const parts = [element("thead", {}, head), element("tbody", {}, ...rows)];
  return element("table", { className: "table pasted" }, ...parts);
}

function draw({ added, unchanged, skipped, sides }) {
  const note = (words) => element("p", { className: "soft" }, words);
  const more = added - sides.length;
  return [
    note(ngettext("{n} card", "{n} cards", added)),
    skipped.length && leftOut(skipped),
    unchanged && note(ngettext("{n} line repeats a card.", "{n} lines repeat a card.", unchanged)),
    sides.length && table(sides),
    more && note(ngettext("And {n} more.", "And {n} more.", more)),
  ].filter(Boolean);
}

dropEmptyDrafts(form, isEmpty);

let sent;
form.addEventListener("sending", ({ detail: body }) => {
  sent = body.text;
});

// Lines that made no card stay in the box, to be put right.
form.addEventListener("saved", (event) => {
  event.preventDefault();
  const { data, operation } = event.detail;
  const href = `/decks/${data.book_id}`;
  const report = ngettext("Added {n} card.", "Added {n} cards.", data.added);
  if (!data.skipped.length) return goTo(href, report, { operation });
  const lines = sent.split(/[\n\u2028]/);
  notes.value = data.skipped.map(({ row }) => lines[row - 1]).join("\n");
  changed(form);
  const link = { href, text: _("Open the deck") };
  toast(`${report} ${_("The lines that made none are still here.")}`, { operation, link });
});

livePreview(form, {
  path: "/cards/paste/preview",
  body: () => !isEmpty() && formValues(form),
  draw,
  waiting: _("Your cards appear here as you paste."),
});
