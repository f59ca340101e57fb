// The list of recent changes. A refusal stays beside its change, to be read at leisure.
import { showError } from "./forms.js";
import { undo } from "./toast.js";

for (const button of document.querySelectorAll("[data-undoes]")) {
  button.addEventListener("click", async () => {
    if (button.ariaDisabled === "true") return;
    button.ariaDisabled = "true";
    await undo(Number(button.dataset.undoes)).catch((error) => {
      showError(button.previousElementSibling, error.message);
      button.ariaDisabled = "false";
    });
  });
}
