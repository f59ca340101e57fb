import "./requests.js";

// The saved key is never sent to the page, so an empty field means "leave it".
document.getElementById("model").addEventListener("sending", ({ detail: body }) => {
  if (!body.key && !document.getElementById("forget-key")?.checked) delete body.key;
});
