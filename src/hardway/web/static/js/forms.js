// Forms that write through the API:
//
//   <form data-api="POST /books" data-then="/decks/{id}" data-done="Saved.">
//
// The fields go as JSON. `data-then` may name keys of the reply; without it the page reloads.
// A `notice` in the reply is shown after `data-done`.
// A script can add to the body in a `sending` listener, and take over by cancelling `saved`.
// After a refusal comes `failed`, with the error.
import { call, newId } from "./api.js";
import { element } from "./dom.js";
import { goTo, isLeaving } from "./toast.js";

const attempts = new WeakMap();

/** Fields named `name[]` make a list, and a lone checkbox is true or false. */
export function formValues(form) {
  const values = {};
  for (const field of form.elements) {
    if (!field.name || field.disabled || field.matches("button, [type=file]")) continue;
    const unticked = field.matches("[type=checkbox], [type=radio]") && !field.checked;
    if (field.name.endsWith("[]")) {
      const name = field.name.slice(0, -2);
      values[name] = [...(values[name] ?? []), ...(unticked ? [] : [field.value])];
    } else if (field.type === "checkbox") values[field.name] = field.checked;
    else if (field.matches("[type=number], [type=date]")) values[field.name] = field.value || null;
    else if (!unticked) values[field.name] = field.value;
  }
  return values;
}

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
  const body = formValues(form);
  if (submitter?.name) body[submitter.name] = submitter.value;
  form.dispatchEvent(new CustomEvent("sending", { detail: body }));
  const [method, path] = form.dataset.api.split(" ");
  try {
    const reply = await call(method, path, body, { key: keyFor(form, body) });
    attempts.delete(form);
    const detail = { ...reply, submitter };
    if (form.dispatchEvent(new CustomEvent("saved", { detail, cancelable: true }))) {
      const then = form.dataset.then?.replace(/\{(\w+)\}/g, (_match, key) => reply.data[key]);
      const done = [form.dataset.done, reply.data?.notice].filter(Boolean).join(" ");
      goTo(then, done, { operation: reply.operation });
    }
  } catch (error) {
    showError(form, error.message);
    form.dispatchEvent(new CustomEvent("failed", { detail: error }));
  }
  form.ariaBusy = String(isLeaving()); // a second click must not save again before the next page
}

/** The same values sent again, after a reply was lost, carry the same key. */
function keyFor(form, body) {
  const sent = JSON.stringify(body);
  if (attempts.get(form)?.sent !== sent) attempts.set(form, { sent, key: newId() });
  return attempts.get(form).key;
}
