// Selecting a member's words offers to mark them as a stressor.

const dialog = document.getElementById("stressors");
const offer = document.getElementById("mark-selection");

// The selected part of the first title or text that the selection touches, in code points.
function selectedWords() {
  const selection = getSelection();
  if (selection.isCollapsed) return null;
  for (const words of document.querySelectorAll(`${dialog.open ? "#stressors" : "[data-wording]"} [data-field]`)) {
    if (!selection.containsNode(words, true) || !words.checkVisibility()) continue;
    const [chosen, inside, before] = [selection.getRangeAt(0), new Range(), new Range()];
    inside.selectNodeContents(words);
    before.selectNodeContents(words);
    if (words.contains(chosen.startContainer)) inside.setStart(chosen.startContainer, chosen.startOffset);
    if (words.contains(chosen.endContainer)) inside.setEnd(chosen.endContainer, chosen.endOffset);
    before.setEnd(inside.startContainer, inside.startOffset);
    if (!inside.toString().trim()) continue;
    const start = [...before.toString()].length;
    const place = { field: words.dataset.field, start, end: start + [...inside.toString()].length };
    return { wording: words.closest("[data-wording]")?.dataset.wording, place, range: inside };
  }
  return null;
}

function followSelection() {
  const selected = selectedWords();
  if (selected && dialog.open) {
    const values = { ...selected.place, words: selected.range.toString().trim().replace(/\s+/g, " ") };
    for (const name in values) document.getElementById("stressor-form").elements[name].value = values[name];
  }
  const box = !dialog.open && selected?.range.getBoundingClientRect();
  offer.hidden = !box;
  if (!box) return;
  offer.style.top = `${Math.min(box.bottom + 12, innerHeight - offer.offsetHeight - 8)}px`;
  offer.style.left = `${Math.min(box.left, innerWidth - offer.offsetWidth - 8)}px`;
}

function correct(wording, values) {
  const url = dialog.dataset.url.replace(/0\/$/, `${wording}/`);
  htmx.ajax("GET", url, { source: dialog, target: "#stressors-body", values });
}

// A button that appeared under a dragging pointer would end the selection.
let dragging = false;
addEventListener("mousedown", (event) => {
  if (event.target.closest("#mark-selection")) event.preventDefault();
  else dragging = true;
});
addEventListener("mouseup", () => {
  dragging = false;
  followSelection();
});
document.addEventListener("selectionchange", () => (dragging ? (offer.hidden = true) : followSelection()));
addEventListener("scroll", () => offer.hidden || followSelection(), { capture: true, passive: true });

addEventListener("click", ({ target }) => {
  const button = target.closest("[data-corrects], #mark-selection");
  if (!button) return;
  const selected = selectedWords();
  // The key S presses the offer, even while it is hidden.
  const wording = button.dataset.corrects ?? selected?.wording ?? document.querySelector("[data-corrects]")?.dataset.corrects;
  if (wording) correct(wording, selected?.wording === wording ? selected.place : {});
});

dialog.addEventListener("htmx:afterSettle", () => {
  if (!dialog.open) dialog.showModal();
  if (!dialog.contains(document.activeElement)) document.getElementById("stressors-done").focus();
  offer.hidden = true;
});
