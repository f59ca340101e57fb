/** Make an element. Strings among the children stay text. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Add a notice at the top of a form, below its heading. */
export function putFirst(form, notice) {
  const heading = form.querySelector(":scope > h2");
  if (heading) heading.after(notice);
  else form.prepend(notice);
}

/** Run `action` once calls have paused for `wait` milliseconds. */
export function debounced(action, wait = 200) {
  let timer;
  return (...args) => {
    clearTimeout(timer);
    timer = setTimeout(() => action(...args), wait);
  };
}

/** Whether a key press belongs to a field or an input method, and so is no shortcut. */
export function isTyping(event) {
  const field = "textarea, select, input:not([type=checkbox], [type=radio])";
  return event.isComposing || event.target.matches(field);
}
