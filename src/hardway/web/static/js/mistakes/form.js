import { debounced } from "../dom.js";
import { goTo } from "../toast.js";
import { _ } from "../words.js";
import { takePhotos } from "./photos.js";
import { continueSeries, handOn, keepForUndo } from "./series.js";
import { offerTags, suggest, typeset } from "./suggestions.js";

const form = document.getElementById("mistake");
const isNew = !form.elements.revision;

takePhotos(form);
if (isNew) continueSeries(form);

function assist() {
  typeset(form);
  suggest(form);
}

assist();
form.addEventListener("input", debounced(assist));
form.addEventListener("input", () => offerTags(form));

form.addEventListener("saved", (event) => {
  const hasNext = handOn(form);
  if (!isNew && !hasNext) return;
  event.preventDefault();
  const { data, operation, submitter } = event.detail;
  const address = `/mistakes/${data.id}`;
  const logged = data.repeat
    ? _("A repeat of mistake {id}: wrong {times_wrong} times now.", data)
    : _("Logged as mistake {id}.", data);
  const message = isNew ? logged : form.dataset.done;
  const goesOn = hasNext || submitter?.matches("[data-another]");
  const comesBack = isNew && (goesOn || data.photos.length + data.kept_photos.length > 0);
  if (comesBack) keepForUndo(form, operation);
  if (goesOn) {
    const link = { href: address, text: _("Open") };
    const { subject, chapter, source } = data;
    goTo(`/mistakes/new?${new URLSearchParams({ subject, chapter, source })}`, message, {
      operation,
      link,
    });
  } else {
    goTo(address, message, { operation, undone: comesBack ? location.href : "/mistakes" });
  }
});
