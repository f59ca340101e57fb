// The offer to explain a miss, on the study card. Without a model the card has no place for it.
import { element } from "../dom.js";
import { submit } from "../forms.js";
import { _ } from "../words.js";
import { stop } from "./requests.js";

const place = document.getElementById("explaining");

/** `typed` is the wrong answer just given, or null when the answer was right. */
export function offerExplanation(card, typed) {
  if (!place) return;
  const earlier = place.querySelector(".asking");
  stop(earlier);
  earlier?.remove();
  // A flashcard that was only flipped, or passed over, leaves no working to explain.
  if (typed === null || (card.kind !== "mistake" && !typed)) return;
  const box = place.querySelector("template").content.firstElementChild.cloneNode(true);
  box.querySelector("[data-key=card]").value = card.id;
  box.querySelector("textarea").value = typed;
  box.querySelector("label").hidden = Boolean(typed);
  place.append(box);
}

// To the study screen, any form that is submitted means "next card".
place?.addEventListener("submit", (event) => {
  event.preventDefault();
  event.stopPropagation();
  submit(event.target);
});

place?.addEventListener(
  "saved",
  (event) => {
    event.preventDefault();
    const form = event.target;
    const kept = element("p", { className: "small soft", role: "status" }, form.dataset.done);
    form.querySelector("[data-accepts]").parentElement.replaceWith(kept);
    form.querySelector(".badge").textContent = _("Model-written");
    document.getElementById("card").focus({ preventScroll: true });
  },
  true,
);
