// A pasted text goes as JSON, like any form. A file goes to the same address, plus /file.
import { call } from "../api.js";
import { catchUp } from "../edits.js";
import { showError } from "../forms.js";
import { goTo } from "../toast.js";
import { _ } from "../words.js";

const form = document.getElementById("source");
const picker = form.querySelector("[type=file]");

function read({ data, operation }) {
  const message = data.new ? _("Added.") : _("Hardway has that text already.");
  goTo(`/sources/${data.id}`, message, { operation });
}

function showChoice() {
  form.elements.text.disabled = picker.files.length > 0;
}

async function upload() {
  form.ariaBusy = "true";
  showError(form, "");
  await catchUp(form);
  const body = new FormData(form);
  body.set("file", picker.files[0]);
  try {
    const detail = await call("POST", `${form.dataset.api.split(" ")[1]}/file`, body);
    form.dispatchEvent(new CustomEvent("saved", { detail }));
  } catch (error) {
    showError(form, error.message);
    form.ariaBusy = "false";
    picker.value = "";
    showChoice();
  }
}

picker.addEventListener("change", showChoice);
form.addEventListener("saved", (event) => {
  event.preventDefault();
  read(event.detail);
});
form.addEventListener("submit", (event) => {
  if (!picker.files.length) return;
  event.preventDefault();
  event.stopPropagation();
  if (form.ariaBusy !== "true") upload();
});

const hasFiles = (event) => event.dataTransfer.types.includes("Files");
document.addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
document.addEventListener("drop", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  picker.files = event.dataTransfer.files;
  showChoice();
});
