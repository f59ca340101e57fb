// The register's common tags, as buttons that add themselves to the field or leave it.
const field = document.querySelector("input[name=tags]");
const chips = document.querySelectorAll("[data-tag]");

const same = (one, other) => one.toLowerCase() === other.toLowerCase();

function typed() {
  const pieces = field.value.split(/[,，、;；]/);
  return pieces.map((tag) => tag.trim()).filter(Boolean);
}

function showPressed() {
  for (const chip of chips) chip.ariaPressed = typed().some((tag) => same(tag, chip.dataset.tag));
}

function toggle(tag) {
  const others = typed().filter((each) => !same(each, tag));
  field.value = (others.length < typed().length ? others : [...others, tag]).join(", ");
  field.form.dispatchEvent(new Event("input"));
}

for (const chip of chips) chip.addEventListener("click", () => toggle(chip.dataset.tag));
field.form.addEventListener("input", showPressed);
showPressed();
