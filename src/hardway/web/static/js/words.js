// Translations, as in `hardway.base.language`.
import messages from "/messages.js";

const language = document.documentElement.lang;

export function _(message, values = {}) {
  return (messages[message] ?? message).replace(/\{(\w+)\}/g, (_match, name) => values[name]);
}

export function ngettext(singular, plural, n, values = {}) {
  const message = language === "en" && n !== 1 ? plural : singular;
  return _(message, { ...values, n: n.toLocaleString(language) });
}
