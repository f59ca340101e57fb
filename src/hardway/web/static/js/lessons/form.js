// Capturing warns of near-duplicates as one types.
import { call } from "../api.js";
import { debounced, element } from "../dom.js";
import { formValues } from "../fields.js";
import { goTo } from "../toast.js";
import { _ } from "../words.js";

const form = document.getElementById("lesson");

async function warnOfDuplicates() {
  const { title, text, recommendation } = formValues(form);
  // An empty form is refused, and has no duplicates either.
  const { data: alike } = await call("POST", "/lessons/near-duplicates", {
    title,
    text,
    recommendation,
  }).catch(() => ({ data: [] }));
  const link = ({ id, ref, title }) =>
    element("a", { href: `/lessons/${id}`, target: "_blank" }, `${ref} ${title}`);
  const notice = document.getElementById("alike");
  notice.querySelector("ul").replaceChildren(...alike.map((each) => element("li", {}, link(each))));
  notice.hidden = !alike.length;
}

function leaveAfterCapture(event) {
  event.preventDefault();
  const { data, operation, submitter } = event.detail;
  const href = `/lessons/${data.id}`;
  const keepsReading = submitter?.hasAttribute("data-keeps-reading");
  const reader = form.dataset.reader;
  goTo(keepsReading ? reader : href, _("Captured {label}.", { label: data.ref }), {
    operation,
    undone: reader,
  });
}

// They start unticked so that citing them counts as a change.
function tickOffered() {
  for (const box of form.querySelectorAll("[data-offered]")) box.checked = true;
}

if (form.elements.revision) {
  tickOffered();
  // Someone else may have cited passages that this form has no box for.
  form.addEventListener("fetched", ({ detail: newer }) => {
    form.querySelector("#cited").replaceWith(newer.querySelector("#cited"));
  });
} else {
  form.addEventListener("input", debounced(warnOfDuplicates, 400));
  form.addEventListener("saved", leaveAfterCapture);
  warnOfDuplicates();
}
