// The claims of a synthesis, held in one field so that a draft keeps them. A blank one is left out.
import { fill, formValues } from "../fields.js";

const form = document.getElementById("synthesis");
const list = document.getElementById("claim-list");
const blank = list.firstElementChild.cloneNode(true);

function written(row) {
  const [lesson, passage] = row.querySelector("select").value.split(" ");
  return { text: row.querySelector("textarea").value.trim(), lesson, passage };
}

function rowOf({ text, lesson, passage }) {
  const row = blank.cloneNode(true);
  row.querySelector("textarea").value = text;
  row.querySelector("select").value = lesson && `${lesson} ${passage}`;
  return row;
}

function show() {
  const { claims } = formValues(form);
  list.replaceChildren(...(claims.length ? claims.map(rowOf) : [blank.cloneNode(true)]));
}

list.addEventListener("input", () => {
  const claims = Array.from(list.children, written).filter(({ text, lesson }) => text || lesson);
  fill(form, { claims });
});
document.getElementById("add-claim").addEventListener("click", () => {
  list.appendChild(blank.cloneNode(true)).querySelector("textarea").focus();
});
form.addEventListener("filled", show);
show();
