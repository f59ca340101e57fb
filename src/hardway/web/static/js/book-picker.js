// Turns each field that names a book into a list to pick from, whose last choice makes a new one.
// The field stays, and holds the name: it is what forms send and what drafts fill in.
import { element } from "./dom.js";
import { _ } from "./words.js";

const NEW = "::"; // no book has this name

/** After a script changes the field or its list, send `filled` to its form. */
export function addPicker(field) {
  const { required, form } = field;
  const picker = element("select", { required });
  const names = () => [...(field.list?.options ?? [])].map((option) => option.value);

  function show(choice) {
    picker.value = choice;
    field.hidden = choice !== NEW;
    field.required = required && !field.hidden;
  }

  function follow() {
    const isNaming = !field.hidden && document.activeElement === field;
    picker.replaceChildren(
      new Option(required ? _("Choose…") : field.placeholder || "–", ""),
      ...names().map((name) => new Option(name, name)),
      new Option(_("New…"), NEW),
    );
    show(isNaming || !["", ...names()].includes(field.value) ? NEW : field.value);
  }

  // Not `change`: the form's own listeners must find the field filled in already.
  picker.addEventListener("input", () => {
    field.value = picker.value === NEW ? "" : picker.value;
    show(picker.value);
  });
  picker.addEventListener("change", (event) => {
    event.stopPropagation();
    if (field.hidden) field.dispatchEvent(new Event("change", { bubbles: true }));
  });
  form.addEventListener("filled", follow);
  form.addEventListener("reset", () => setTimeout(follow));
  field.ariaLabel = _("Name of the new one");
  field.before(picker);
  follow();
}

for (const field of document.querySelectorAll("input[list]")) {
  if (field.list?.querySelector("[data-book]")) addPicker(field);
}
