// What a person has changed in a form, kept apart from what the form was shown with.
//
// A form edits something stored if it is a PATCH or has `data-edits`. Before it is sent, and when
// a draft is put back in it, their changes are merged with the form as the server renders it now.
// A field that they left alone takes the stored value. One that both sides changed is a conflict,
// and the form is not sent until they have settled it.
//
// The form sends `fetched` with the newer form, before a merge, and `filled` after any change here.
import { showConflicts } from "./conflicts.js";
import { entered, fieldsNamed, fill, formValues, isBook, namesBook, same } from "./fields.js";
import { fetchPage } from "./live.js";

// Hidden fields by which the server refuses a write that lands between the merge and ours.
const REVISIONS = ["revision", "version"];
// Stands for what the person read on the page, so it is never brought up to date for them.
const SEEN = "seen";

// For each form: `base`, the values that its changes began from, and `stored`, the latest known.
// They differ only where there is a conflict.
const states = new WeakMap();

export const isEdit = (form) => form.matches("[data-api^=PATCH], [data-edits]");

/** The same on every rendering of a page, while the form is about the same thing. */
export function nameOf(form) {
  const hidden = [...form.querySelectorAll("[type=hidden]:not([data-json])")];
  const subject = hidden.filter(({ name }) => ![...REVISIONS, SEEN].includes(name));
  const [firstField] = Object.keys(entered(form));
  const route = form.dataset.api?.split("?")[0];
  return [route, firstField, ...subject.map(({ value }) => value)].join(" ");
}

/** Call it before a script changes a hidden field, which has no default value to go back to. */
export function stateOf(form) {
  if (!states.has(form)) {
    const untouched = form.cloneNode(true); // a browser may have refilled the form itself
    untouched.reset();
    const base = entered(form, formValues(untouched));
    states.set(form, { base, stored: base });
  }
  return states.get(form);
}

export function changedNames(form) {
  const [values, { base }] = [entered(form), stateOf(form)];
  return Object.keys(values).filter((name) => !same(values[name], base[name]));
}

/** What `restore` needs, or null if nothing has changed. A new entry keeps every field. */
export function unsaved(form) {
  const [values, names] = [entered(form), changedNames(form)];
  if (!names.length) return null;
  if (!isEdit(form)) return { base: {}, values };
  return { base: only(names, stateOf(form).base), values: only(names, values) };
}

export function restore(form, draft) {
  const { stored } = stateOf(form);
  if (isEdit(form)) merge(form, draft, stored);
  else fill(form, draft.values);
  announce(form);
}

export function discard(form) {
  const { stored } = stateOf(form);
  states.set(form, { base: stored, stored });
  fill(form, stored);
  announce(form);
}

export function noteSaved(form, values) {
  if (isEdit(form)) states.set(form, { base: values, stored: values });
}

/**
 * Bring the form up to date with the server: an edit's fields, and any form's names of books.
 * If the page cannot be had, sending the form will say why.
 */
export async function catchUp(form) {
  const hasFields = Object.keys(entered(form)).length > 0;
  const bookFields = [...form.elements].filter(namesBook);
  if (!(isEdit(form) ? hasFields : bookFields.length)) return;
  const newer = await (form.fetchNewer ?? fromPage)(form);
  if (!newer) return;
  const [draft, values, stored] = [unsaved(form), entered(form), entered(newer)];
  for (const field of bookFields) {
    field.list.replaceChildren(...fieldsNamed(newer, field.name)[0].list.options);
    fill(form, only([field.name], values));
  }
  if (isEdit(form)) {
    form.dispatchEvent(new CustomEvent("fetched", { detail: newer }));
    form.dataset.api = newer.dataset.api; // its query may name a deck that the card has left
    fill(form, only(REVISIONS, formValues(newer)));
    merge(form, draft ?? { base: {}, values: {} }, stored);
  }
  announce(form);
}

/** Show the conflicts that are left, and return their element if there are any. */
export function unsettled(form) {
  const [values, { base, stored }] = [entered(form), stateOf(form)];
  const names = changedNames(form).filter(
    (name) => !same(stored[name], base[name]) && !same(stored[name], values[name]),
  );
  const conflicts = names.map((name) => ({ name, mine: values[name], theirs: stored[name] }));
  return showConflicts(form, conflicts, (name, value) => {
    base[name] = stored[name];
    fill(form, { [name]: value });
    announce(form);
  });
}

async function fromPage(form) {
  const page = await fetchPage(location.href);
  return [...(page?.forms ?? [])].find((other) => nameOf(other) === nameOf(form));
}

function merge(form, draft, stored) {
  const [values, began] = [{ ...stored }, {}];
  for (const [name, mine] of Object.entries(draft.values)) {
    const base = draft.base[name];
    if (!(name in stored) || same(mine, base)) continue;
    values[name] = combined(base, mine, stored[name]);
    began[name] = isCollection(mine) || same(mine, stored[name]) ? stored[name] : base;
  }
  fill(form, values);
  // Read back, since a one-line field drops line breaks and that is no change of the person's.
  const shown = { ...stateOf(form).stored, ...only(Object.keys(stored), entered(form)) };
  states.set(form, {
    base: { ...shown, ...began },
    stored: { ...shown, ...only(Object.keys(began), stored) },
  });
}

const isCollection = (value) => value instanceof Object && !isBook(value);

/** Lists and objects take the additions and removals of both sides, and so never conflict. */
function combined(base, mine, theirs) {
  if (same(mine, base)) return theirs;
  if (same(theirs, base) || !(isCollection(mine) && isCollection(theirs))) return mine;
  if (!Array.isArray(mine)) {
    const keys = Object.keys({ ...mine, ...theirs });
    return Object.fromEntries(keys.map((k) => [k, combined(base?.[k], mine[k], theirs[k])]));
  }
  const has = (list, item) => list?.some((each) => same(each, item));
  return [
    ...mine.filter((item) => has(theirs, item) || !has(base, item)),
    ...theirs.filter((item) => !has(mine, item) && !has(base, item)),
  ];
}

function only(names, values) {
  return Object.fromEntries(Object.entries(values).filter(([name]) => names.includes(name)));
}

function announce(form) {
  for (const type of ["filled", "input"]) form.dispatchEvent(new Event(type));
  unsettled(form);
}
