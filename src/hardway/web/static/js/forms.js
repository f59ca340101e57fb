// Forms that write through the API:
//
//   <form data-api="POST /books" data-then="/decks/{id}" data-done="Saved.">
//
// The fields go as JSON, those named `field:NAME` under `fields`. A PATCH leaves out the ones that
// were not changed. `data-then` may name keys of the reply; without it the page reloads.
// A `notice` in the reply is shown after `data-done`.
// A script can add to the body in a `sending` listener, and take over by cancelling `saved`.
import { call, newId } from "./api.js";
import { element } from "./dom.js";
import { unsavedForms } from "./drafts.js";
import { catchUp, changedNames, isEdit, noteSaved, unsettled } from "./edits.js";
import { entered, fieldsNamed, formValues, spelledOut } from "./fields.js";
import { goTo, isLeaving } from "./toast.js";

const FIELD = "field:";
const attempts = new WeakMap();

export function showError(form, message) {
  form.querySelector(".form-error")?.remove();
  if (!message) return;
  const error = element("p", { className: "form-error notice accent", role: "alert" }, message);
  form.append(error);
  error.scrollIntoView({ block: "nearest" });
}

export async function submit(form, submitter) {
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  showError(form, "");
  const asSubmitted = entered(form); // the next entry may be begun while this one is on its way
  await catchUp(form);
  const conflicts = unsettled(form);
  if (conflicts) conflicts.focus();
  else await send(form, isEdit(form) ? entered(form) : asSubmitted, submitter);
  form.ariaBusy = String(isLeaving()); // a second click must not save again before the next page
}

async function send(form, values, submitter) {
  const [method, path] = form.dataset.api.split(" ");
  const body = bodyOf(form, values, method === "PATCH");
  if (submitter?.name) body[submitter.name] = submitter.value;
  form.dispatchEvent(new CustomEvent("sending", { detail: body }));
  try {
    const reply = await call(method, path, body, { key: keyFor(form, body) });
    attempts.delete(form);
    noteSaved(form, values);
    const detail = { ...reply, submitter };
    if (form.dispatchEvent(new CustomEvent("saved", { detail, cancelable: true }))) {
      const then = form.dataset.then?.replace(/\{(\w+)\}/g, (_match, key) => reply.data[key]);
      const stays = isEdit(form) && unsavedForms().length > 0;
      const done = [form.dataset.done, reply.data?.notice].filter(Boolean).join(" ");
      goTo(stays ? null : then, done, { operation: reply.operation });
    }
  } catch (error) {
    showError(form, error.message);
  }
}

function bodyOf(form, values, onlyChanges) {
  const body = formValues(form);
  const names = Object.keys(values);
  // A route that takes one value requires it.
  const wanted = onlyChanges && names.length > 1 ? changedNames(form) : names;
  for (const name of names) delete body[name];
  for (const name of wanted) {
    const value = spelledOut(fieldsNamed(form, name)[0], values[name]);
    if (name.startsWith(FIELD)) body.fields = { ...body.fields, [name.slice(FIELD.length)]: value };
    else body[name] = value;
  }
  return body;
}

/** The same values sent again, after a reply was lost, carry the same key. */
function keyFor(form, body) {
  const sent = JSON.stringify(body);
  if (attempts.get(form)?.sent !== sent) attempts.set(form, { sent, key: newId() });
  return attempts.get(form).key;
}
