// What every page does: API forms and their drafts, live filters, dialogs, menus and the waiting toast.
import { debounced, isTyping } from "./dom.js";
import { keepTyping } from "./drafts.js";
import { unsettled } from "./edits.js";
import { submit } from "./forms.js";
import { fillLaterParts, refresh } from "./live.js";
import * as pack from "./offline/pack.js";
import "./study/outbox.js";
import { showWaitingToast } from "./toast.js";

const refreshSoon = debounced(refresh, 150);

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!(form.dataset.api || form.dataset.live)) return;
  event.preventDefault();
  if (form.dataset.api) submit(form, event.submitter);
  else refresh(form);
});

document.addEventListener("input", ({ target }) => {
  if (target.form?.dataset.live) refreshSoon(target.form);
  if (target.form?.querySelector(".conflicts")) unsettled(target.form);
});

document.addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-opens]");
  if (opener) document.getElementById(opener.dataset.opens).showModal();
  target.closest("[data-closes]")?.closest("dialog").close();
  if (target.closest("[data-prints]")) window.print();
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.contains(target)) menu.open = false;
  }
});

document.addEventListener("keydown", (event) => {
  const menu = document.querySelector(".menu[open]");
  const search = document.querySelector("input[type=search]");
  if (event.key === "Escape" && menu) {
    menu.open = false;
    menu.querySelector("summary").focus();
  } else if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    if (event.target.form?.dataset.api) event.target.form.requestSubmit();
  } else if (event.key === "/" && search && !isTyping(event)) {
    event.preventDefault();
    search.focus();
  }
});

// A page brought back by the Back button would show old counts, and forms still busy.
window.addEventListener("pageshow", (event) => event.persisted && location.reload());

// A failure's page is made for nobody, and says nothing of who is logged in.
if (!document.getElementById("failure")) pack.dropOthers();
if (["/", "/study"].includes(location.pathname)) window.addEventListener("load", pack.keepFresh);

keepTyping();
fillLaterParts();
showWaitingToast();
