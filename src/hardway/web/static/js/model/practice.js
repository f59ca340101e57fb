// Trying a similar question on a mistake's page.
import "./requests.js";
import { _ } from "../words.js";

function showVerdict(event) {
  const form = event.target;
  if (!form.matches(".practice")) return;
  event.preventDefault();
  const { verdict } = event.detail.data;
  const [textContent, tone] = {
    right: [_("Right"), "good"],
    wrong: [_("Not quite"), "accent"],
    unsure: [_("Were you right?"), "warn"],
  }[verdict];
  Object.assign(form.querySelector("output"), { textContent, className: `notice ${tone}` });
  if (verdict !== "wrong") form.nextElementSibling.open = true;
}

document.addEventListener("saved", showVerdict, true);
