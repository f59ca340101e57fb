// The login, invitation, reset and pairing pages. It imports nothing, since the translations that
// other scripts use need a login.
const form = document.querySelector("form");
const notice = document.querySelector("[role=alert]");
const secret = location.hash.slice(1); // of a one-time link

/** Resolves to the reply, or shows what went wrong and resolves to null. */
async function post(step, body) {
  const headers = { "Content-Type": "application/json" };
  const request = { method: "POST", headers, body: JSON.stringify(body) };
  const response = await fetch(`/api/v1${step}`, request).catch(() => null);
  const data = await response?.json().catch(() => null);
  notice.hidden = Boolean(response?.ok);
  if (response?.ok) return data;
  notice.textContent = data?.error?.message ?? notice.dataset.unreachable;
  return null;
}

async function submit(event) {
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  const values = Object.fromEntries(new FormData(form));
  const { step, then } = form.dataset;
  if (!(await post(step, "byLink" in form.dataset ? { ...values, secret } : values))) {
    form.ariaBusy = "false";
    form.elements.password?.select();
  } else if (then) {
    location.replace(then); // which also takes a used link out of the history
  } else {
    form.hidden = true;
    document.querySelector("[data-sent]").hidden = false;
  }
}

/** The form shows once the link is known to be good. Only sending it uses the link up. */
async function checkLink() {
  const link = await post("/login/link", { secret });
  if (!link) return;
  for (const field of form.querySelectorAll("[data-whose]")) field.value = link.name;
  form.hidden = false;
  form.querySelector("input[type=password], button").focus();
  if ("atOnce" in form.dataset) form.requestSubmit();
}

form?.addEventListener("submit", submit);
form?.querySelector("[data-unmasks]")?.addEventListener("change", ({ target }) => {
  form.elements.password.type = target.checked ? "text" : "password";
});
if (form && "byLink" in form.dataset) checkLink();
// A second link opened in the same tab differs only after the #, so it loads nothing by itself.
window.addEventListener("hashchange", () => location.reload());

// Nobody's cards, saved for studying offline, stay behind for the next person.
if (location.pathname === "/login") {
  for (const name of (await window.caches?.keys()) ?? []) caches.delete(name);
}
