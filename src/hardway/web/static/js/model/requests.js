// Asking the model, and accepting its drafts. The markup is in templates/model/parts.html.
//
// An `.asking` element sends `asking` with the request's body, for a page's script to add to, and
// `drafted` with each reply; cancelling that asks again. A draft's form sends `data-fixed`, and as
// `data-list` the items that are ticked.
import { call } from "../api.js";
import { showError } from "../forms.js";
import { storageKey } from "../identity.js";
import { isLeaving } from "../toast.js";
import { _, ngettext } from "../words.js";

const waiting = new WeakMap();

function keyed(within) {
  const fields = [...within.querySelectorAll("[data-key]")].filter(
    (field) => field.closest(".asking, [data-item]") === within,
  );
  return Object.fromEntries(fields.map((field) => [field.dataset.key, field.value]));
}

function tell(box, name, detail) {
  return box.dispatchEvent(new CustomEvent(name, { detail, bubbles: true, cancelable: true }));
}

async function send(box, { preview = false, signal } = {}) {
  const body = { ...keyed(box), host: box.dataset.host, preview };
  tell(box, "asking", body);
  return (await call("POST", box.dataset.path, body, { signal })).data;
}

/** Earlier drafts stay, since someone may have corrected them. */
export async function ask(box) {
  if (waiting.has(box)) return;
  const [failure, drafts] = box.querySelectorAll("[data-failure], [data-drafts]");
  const stopper = new AbortController();
  showError(failure, "");
  drafts.querySelector("[data-passing]")?.remove();
  showWaiting(box, stopper);
  try {
    let draft;
    do {
      draft = await send(box, { signal: stopper.signal });
      drafts.insertAdjacentHTML("beforeend", draft.html); // escaped by the server, like any text
    } while (!tell(box, "drafted", draft));
    if (!(draft.parts > 1)) drafts.lastElementChild.scrollIntoView({ block: "nearest" });
  } catch (error) {
    if (!stopper.signal.aborted) showError(failure, error.message);
    tell(box, "interrupted");
  }
  showWaiting(box, null);
}

export function stop(box) {
  waiting.get(box)?.abort();
}

function showWaiting(box, stopper) {
  if (stopper) waiting.set(box, stopper);
  else waiting.delete(box);
  box.querySelector("[data-asks]").ariaDisabled = String(Boolean(stopper));
  box.querySelector("[data-stops]").hidden = !stopper;
  box.querySelector("[role=status]").textContent = stopper ? _("Waiting for the model…") : "";
}

async function preview(box) {
  box.querySelector(".disclosure pre").textContent = await send(box, { preview: true }).then(
    ({ instructions, material, photos }) =>
      [material, photos && ngettext("{n} photo", "{n} photos", photos), "———", instructions]
        .filter(Boolean)
        .join("\n\n"),
    (error) => error.message,
  );
}

export function discard(draft) {
  draft.closest(".asking").querySelector("[data-asks]").focus({ preventScroll: true });
  draft.remove();
}

document.addEventListener("click", ({ target }) => {
  const box = target.closest(".asking");
  if (target.closest("[data-asks]")) ask(box);
  else if (target.closest("[data-stops]")) stop(box);
  else if (target.closest("[data-discards-draft]")) discard(target.closest(".draft"));
});

// Saving any form reloads the page, which must keep the drafts that still wait for a decision.
const carriedKey = (box) => storageKey(`drafted.${location.pathname}.${box.dataset.path}`);

for (const box of document.querySelectorAll(".asking")) {
  const drafts = box.querySelector("[data-drafts]");
  drafts.insertAdjacentHTML("beforeend", sessionStorage.getItem(carriedKey(box)) ?? "");
  sessionStorage.removeItem(carriedKey(box));
  window.addEventListener("pagehide", () => {
    const open = [...drafts.querySelectorAll("form.draft:not([aria-busy=true])")];
    if (isLeaving()) sessionStorage.setItem(carriedKey(box), open.map(asTyped).join(""));
  });
}

function asTyped(form) {
  for (const field of form.querySelectorAll("input, textarea")) {
    Object.assign(field, { defaultValue: field.value, defaultChecked: field.checked });
  }
  return form.outerHTML;
}

// These two do not bubble, so they are caught on their way down.
document.addEventListener(
  "toggle",
  ({ target }) => target.matches(".disclosure[open]") && preview(target.closest(".asking")),
  true,
);

document.addEventListener(
  "sending",
  ({ target: form, detail: body }) => {
    if (!form.matches(".draft")) return;
    Object.assign(body, JSON.parse(form.dataset.fixed));
    if (!form.dataset.list) return;
    body[form.dataset.list] = [...form.querySelectorAll("[data-item]:has(:checked)")].map(keyed);
  },
  true,
);
