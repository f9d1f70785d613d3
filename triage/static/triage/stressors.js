// Selecting a member's words offers to mark them as a stressor.

const dialog = document.getElementById("stressors");
const offer = document.getElementById("mark-selection");

// The selected part of the first title or text that the selection touches, in code points.
function selectedWords() {
  const selection = getSelection();
  if (selection.isCollapsed || dialog.open) return null;
  for (const words of document.querySelectorAll("#case [data-wording] [data-field]")) {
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
    return { wording: words.closest("[data-wording]").dataset.wording, place, range: inside };
  }
  return null;
}

function placeOffer() {
  const box = selectedWords()?.range.getBoundingClientRect();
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
  placeOffer();
});
document.addEventListener("selectionchange", () => (dragging ? (offer.hidden = true) : placeOffer()));
addEventListener("scroll", () => offer.hidden || placeOffer(), { capture: true, passive: true });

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
