// A mistake's photos: chosen, taken, pasted or dropped, and stored at once.
//
// They are held as JSON in one hidden field, so that a draft keeps them:
//   photos    `{ name, edit, kept, text }`; a kept one has given way to its accepted text
//   waiting   further questions cropped from the same page, each to be the next mistake; one
//             that was begun and then put back has its form's `values`
import { upload } from "../api.js";
import { element } from "../dom.js";
import { _, ngettext } from "../words.js";
import { editPhoto } from "./editor/editor.js";
import { readingPanel } from "./photo-text.js";

const REFUSED = 400; // the status for a file that is at fault itself

const button = (text, onclick) => element("button", { type: "button", onclick }, text);
const picture = ({ name }, alt) => element("img", { src: `/media/${name}`, alt });
const isEditable = ({ name }) => !name.endsWith(".svg");

export function takePhotos(form) {
  const part = (name) => form.querySelector(`[data-${name}]`);
  const field = form.elements.photo_state;
  let { photos, waiting } = JSON.parse(field.value);
  let uploading = 0;

  function remember() {
    field.value = JSON.stringify({ photos, waiting });
    form.dispatchEvent(new Event("input"));
  }

  function show() {
    part("photo-list").replaceChildren(...photos.map(item));
    part("photo-list").hidden = !photos.length;
    part("ocr-hint")?.toggleAttribute("hidden", !photos.length);
    part("waiting").hidden = !waiting.length;
    part("waiting-list").replaceChildren(...waiting.map(waitingItem));
    part("waiting-count").textContent = ngettext(
      "Saving opens the next question from this page: {n} is waiting.",
      "Saving opens the next question from this page: {n} are waiting.",
      waiting.length,
    );
  }

  function change(action) {
    action();
    show();
    remember();
  }

  function item(photo) {
    const remove = button(_("Remove"), () => change(() => photos.splice(photos.indexOf(photo), 1)));
    remove.ariaLabel = _("Remove this photo");
    const actions = element("div", { className: "cluster" }, remove);
    if (isEditable(photo)) actions.prepend(button(_("Crop and clean"), () => edit(photo)));
    const shown = element(
      "li",
      { className: photo.kept ? "stack tight kept" : "stack tight" },
      picture(photo, _("Photo of the question")),
      actions,
    );
    if (photo.kept) {
      const restore = () => change(() => Object.assign(photo, { kept: false, accepted: true }));
      actions.append(button(_("Show it in the question too"), restore));
      shown.append(element("small", {}, _("The text is the question now. The photo is kept.")));
    } else if (!part("ocr-hint") && isEditable(photo) && !photo.accepted) {
      shown.append(reading(photo));
    }
    return shown;
  }

  function reading(photo) {
    const { title } = form.elements;
    return readingPanel(photo, {
      corrected(text) {
        photo.text = text;
        remember();
      },
      accept(text) {
        if (!text) return;
        title.value = [title.value.trim(), text].filter(Boolean).join("\n\n");
        change(() => Object.assign(photo, { kept: true }));
        title.focus();
      },
    });
  }

  function waitingItem(photo, index) {
    const remove = button("×", () => change(() => waiting.splice(index, 1)));
    Object.assign(remove, { className: "square", ariaLabel: _("Leave this question out") });
    const shown = photo.name ? picture(photo, _("A question that is waiting")) : photo.values.title;
    return element("li", {}, shown, remove);
  }

  /** Resolves to whether the editor was finished, and not given up. */
  async function edit(photo) {
    const made = await editPhoto(photo.edit ?? { original: photo.name });
    if (!made) return false;
    const [first, ...others] = made;
    const index = photos.indexOf(photo);
    change(() => {
      if (first.name !== photo.name) photos[index] = { ...first, kept: photo.kept };
      waiting.push(...others);
    });
    part("photo-list").children[index].querySelector("button").focus();
    return true;
  }

  /** Resolves to the photos that were stored. */
  async function add(files) {
    const added = [];
    uploading += 1;
    form.ariaBusy = "true"; // saving now would leave the photo out
    part("uploading").hidden = false;
    for (const file of files) {
      try {
        added.push({ name: (await upload(file)).name });
      } catch (error) {
        showUnstored(file, error);
      }
    }
    uploading -= 1;
    form.ariaBusy = String(uploading > 0);
    part("uploading").hidden = !uploading;
    return added;
  }

  /** A phone keeps no copy of what its camera hands to a page, so this may be the only one. */
  function showUnstored(file, { message, status }) {
    const told = element("p", { role: "alert" }, `${file.name}: ${message}`);
    const actions = element("div", { className: "cluster" }, button(_("Close"), close));
    const notice = element("div", { className: "notice accent stack tight" }, told, actions);
    function close() {
      notice.remove();
    }
    function retry() {
      close();
      choose([file]);
    }
    if (status !== REFUSED) actions.prepend(button(_("Try again"), retry));
    part("unstored").append(notice);
    notice.scrollIntoView({ block: "nearest" });
  }

  async function receive(event, { files, types }) {
    // Office programs copy a picture of the text along with the text itself.
    if (!files.length || (event.type === "paste" && types.includes("text/rtf"))) return;
    event.preventDefault();
    const added = await add([...files]);
    change(() => photos.push(...added));
  }

  // One photo from the camera or the gallery is a whole page, so the editor opens at once.
  async function choose(files) {
    const added = await add(files);
    photos.push(...added);
    remember();
    const wasEdited = added.length === 1 && isEditable(added[0]) && (await edit(added[0]));
    if (!wasEdited) show(); // not sooner, which would read the text of the whole page
  }

  for (const chooser of form.querySelectorAll("[type=file]")) {
    chooser.previousElementSibling.onclick = () => chooser.click();
    chooser.onchange = () => {
      choose([...chooser.files]);
      chooser.value = "";
    };
  }
  document.addEventListener("paste", (event) => receive(event, event.clipboardData));
  form.addEventListener("drop", (event) => receive(event, event.dataTransfer));
  form.addEventListener("dragover", (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  });
  form.addEventListener("sending", ({ detail: body }) => {
    const held = body.photo_state?.photos;
    delete body.photo_state;
    if (!held) return;
    body.photos = held.filter(({ kept }) => !kept).map(({ name }) => name);
    body.kept_photos = held.filter(({ kept }) => kept).map(({ name }) => name);
    const edited = held.filter((photo) => photo.edit);
    body.photo_edits = Object.fromEntries(edited.map((photo) => [photo.name, photo.edit]));
  });
  form.addEventListener("filled", () => {
    if (field.value === JSON.stringify({ photos, waiting })) return;
    ({ photos, waiting } = JSON.parse(field.value));
    show();
  });
  show();
}
