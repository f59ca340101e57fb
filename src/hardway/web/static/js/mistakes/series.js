// Mistakes that are logged one after another, such as the questions cropped from one page.
// Saving one opens the next, and undoing it brings its form back with the next one waiting.
import { discard, restore, unsaved } from "../edits.js";
import { entered } from "../fields.js";
import { storageKey } from "../identity.js";
import { undoneHere } from "../toast.js";

const HANDED_ON = storageKey("waiting-photos");
const LOGGED = storageKey("logged.");

function take(key) {
  const value = JSON.parse(sessionStorage.getItem(key));
  sessionStorage.removeItem(key);
  return value;
}

const withWaiting = (values, waiting) => ({
  ...values,
  photo_state: { ...values.photo_state, waiting },
});

/** Pass the questions that wait to the next form. Returns whether there are any. */
export function handOn(form) {
  const { waiting } = entered(form).photo_state;
  if (waiting.length) sessionStorage.setItem(HANDED_ON, JSON.stringify(waiting));
  return waiting.length > 0;
}

export function keepForUndo(form, operation) {
  sessionStorage.setItem(LOGGED + operation, JSON.stringify(entered(form)));
}

export function continueSeries(form) {
  const handedOn = take(HANDED_ON);
  if (handedOn) receive(form, handedOn);
  for (const operation of undoneHere()) {
    const values = take(LOGGED + operation);
    if (values) bringBack(form, values);
  }
}

/** A draft that is in the form keeps its place. */
function receive(form, questions) {
  const held = entered(form);
  const [next, ...others] = questions;
  const values = unsaved(form)
    ? withWaiting(held, [...held.photo_state.waiting, ...questions])
    : withWaiting(next.values ?? { photo_state: { photos: [next] } }, others);
  restore(form, { values });
}

function bringBack(form, values) {
  const held = entered(form);
  const { photos, waiting } = held.photo_state;
  const begun = unsaved(form) ? [{ name: photos[0]?.name, values: withWaiting(held, []) }] : [];
  discard(form);
  restore(form, { values: withWaiting(values, [...begun, ...waiting]) });
}
