// Reading a form's fields and filling them in.
//
//   name="list[]"               the ticked ones make a list; a lone checkbox is true or false
//   type=hidden data-json       a list or an object that a script edits
//   list=<datalist data-books>  a book, remembered by its option's `data-book` id, as names change

const NESTING = "::";
const NOT_ENTERED = "[type=password], [type=hidden]:not([data-json])";

export const fieldsNamed = (form, name) =>
  [...form.elements].filter((field) => [name, `${name}[]`].includes(field.name));

export const namesBook = (field) => field.list?.matches("[data-books]");

export const isBook = (value) => Boolean(value?.bookId);

export function same(one, other) {
  const key = (value) => JSON.stringify(isBook(value) ? [value.bookId, value.inner] : value);
  return key(one) === key(other);
}

export function formValues(form) {
  const values = {};
  for (const field of form.elements) {
    if (!field.name || field.disabled || field.matches("button, [type=file]")) continue;
    const unticked = field.matches("[type=checkbox], [type=radio]") && !field.checked;
    if (field.name.endsWith("[]")) {
      const name = field.name.slice(0, -2);
      values[name] = [...(values[name] ?? []), ...(unticked ? [] : [field.value])];
    } else if (field.type === "checkbox") values[field.name] = field.checked;
    else if (field.matches("[data-json]")) values[field.name] = JSON.parse(field.value);
    else if (field.matches("[type=number], [type=date]")) values[field.name] = field.value || null;
    else if (!unticked) values[field.name] = field.value;
  }
  return values;
}

/** Those of the values that a person enters and that may be stored, with books by their ids. */
export function entered(form, values = formValues(form)) {
  const kept = {};
  for (const [name, value] of Object.entries(values)) {
    const [field] = fieldsNamed(form, name);
    if (field && !field.matches(NOT_ENTERED)) kept[name] = bookNamed(field, value) ?? value;
  }
  return kept;
}

/** An entered value as its field holds it: a book goes by its present name. */
export function spelledOut(field, value) {
  if (!isBook(value)) return value;
  const option = booksOffered(field).find(({ dataset }) => dataset.book === value.bookId);
  return option ? option.value + value.inner : value.name;
}

export function fill(form, values) {
  for (const [name, value] of Object.entries(values)) {
    for (const field of fieldsNamed(form, name)) put(field, spelledOut(field, value));
  }
}

const booksOffered = (field) => (namesBook(field) ? [...field.list.options] : []);

/** The innermost book that the name begins with, and the rest of the name: a book to be made. */
function bookNamed(field, name) {
  const folded = (text) => `${text}${NESTING}`.toLowerCase();
  const option = booksOffered(field).findLast(({ value }) =>
    folded(name).startsWith(folded(value)),
  );
  return option && { bookId: option.dataset.book, inner: name.slice(option.value.length), name };
}

function put(field, value) {
  const text = field.matches("[data-json]") ? JSON.stringify(value) : (value ?? "");
  const isOffered = !field.options || [...field.options].some((option) => option.value === text);
  if (Array.isArray(value) && field.type === "checkbox")
    field.checked = value.includes(field.value);
  else if (field.type === "checkbox") field.checked = value;
  else if (field.type === "radio") field.checked = field.value === value;
  else if (isOffered && field.value !== text) field.value = text;
}
