"use strict";

const $ = (selector) => document.querySelector(selector);
const $$ = (selector) => [...document.querySelectorAll(selector)];

document.cookie = `zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}; path=/; max-age=31536000; samesite=lax`;

// A member's link carries its token in the fragment. Send it in a form, and leave it out of the history.
if ($("#member-link") && location.hash) {
  $("#token").value = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  $("#member-link").submit();
}

// Keys

let lastTouched = Date.now();
for (const name of ["pointermove", "pointerdown", "keydown", "wheel"]) {
  addEventListener(name, () => (lastTouched = Date.now()), { passive: true });
}

function moveInList(step) {
  const rows = $$("#rows .row");
  const focused = rows.indexOf(document.activeElement);
  const from = focused >= 0 ? focused : rows.findIndex((row) => row.hasAttribute("aria-current"));
  rows[Math.min(Math.max(from + step, 0), rows.length - 1)]?.focus();
}

addEventListener("keydown", (event) => {
  const typing = event.target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    (event.target.closest("form") ?? $("#decision"))?.querySelector("button")?.click();
  } else if (event.key === "Escape" && typing) {
    event.target.blur();
  } else if (!typing && !event.ctrlKey && !event.metaKey && !event.altKey && !$("dialog[open]")) {
    const key = event.key.toLowerCase();
    const control = $$("[data-key]").find((element) => element.dataset.key === key);
    if (key === "j" || key === "k") moveInList(key === "j" ? 1 : -1);
    if (!control || event.repeat) return;
    event.preventDefault();
    control.click();
    if (control.type === "radio") {
      const next = { watch: "[type=date]", escalate: "textarea" }[control.value];
      (next ? control.form.querySelector(next) : control).focus();
    }
  }
});

addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  if (button.dataset.opens) document.getElementById(button.dataset.opens).showModal();
  if ("print" in button.dataset) print();
  if ("refresh" in button.dataset) showWhatIsNew();
  if (button.id === "held") {
    releaseList = true;
    htmx.trigger("#rows", "refresh");
  }
});

// The open case

// Sends the half-made decision along, so that it is still there on the new page.
function showWhatIsNew() {
  const form = $("#decision");
  if (!form) return location.assign(location.href);
  form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "refresh" }));
  form.submit();
}

function markOpenCase() {
  document.getElementById(`row-${$("main")?.dataset.case}`)?.setAttribute("aria-current", "true");
}
markOpenCase();
$(".row[aria-current]")?.scrollIntoView({ block: "nearest" });
$("#case")?.focus({ preventScroll: true });

// Live updates

let releaseList = false;
const lastReply = new WeakMap();
const title = document.title;
const severeNow = () => $("#status")?.dataset.severe.split(" ").filter(Boolean) ?? [];
let knownSevere = severeNow();
let announced = [];

function announceSevereCases() {
  const severe = severeNow();
  const fresh = severe.filter((id) => !knownSevere.includes(id));
  announced = [...announced.filter((id) => severe.includes(id)), ...fresh];
  knownSevere = severe;
  if (fresh.length) {
    const link = Object.assign(document.createElement("a"), { href: $("#status").dataset.severeUrl });
    link.textContent = "A new severe case needs reading now.";
    const banner = Object.assign(document.createElement("div"), { className: "banner danger" });
    banner.append(link);
    $("#announce").replaceChildren(banner);
    chime();
  } else if (!announced.length) {
    $("#announce").replaceChildren();
  }
  document.title = announced.length ? `(!) Severe case · ${title}` : title;
}

function chime() {
  // Browsers allow sound only on a page that has been touched.
  if (!navigator.userActivation?.hasBeenActive) return;
  const audio = new AudioContext();
  const [tone, volume] = [new OscillatorNode(audio, { frequency: 660 }), new GainNode(audio, { gain: 0.15 })];
  volume.gain.exponentialRampToValueAtTime(0.001, audio.currentTime + 0.8);
  tone.connect(volume).connect(audio.destination);
  tone.onended = () => audio.close();
  tone.start();
  tone.stop(audio.currentTime + 0.8);
}

addEventListener("htmx:configRequest", ({ detail }) => {
  if (Date.now() - lastTouched > 60_000) detail.headers["Lantern-Idle"] = "1";
});

addEventListener("htmx:beforeSwap", ({ detail }) => {
  const { target, serverResponse } = detail;
  if (!detail.shouldSwap) return;
  if (target.id === "rows") {
    // Rows never move under the pointer or the keyboard's focus: the reader asks for the new order.
    const order = serverResponse.match(/data-order="([^"]*)"/)?.[1];
    const inUse = target.querySelector(".row:hover, .row:focus");
    const hold = inUse && !releaseList && order !== target.firstElementChild.dataset.order;
    $("#held").hidden = !hold;
    releaseList = false;
    if (hold) return (detail.shouldSwap = false);
  }
  // An unchanged banner is left alone, or a screen reader would read it out again.
  const reply = serverResponse.replace(/name="csrfmiddlewaretoken" value="\w+"/g, "");
  if (lastReply.get(target) === reply) detail.shouldSwap = false;
  lastReply.set(target, reply);
});

addEventListener("htmx:afterSwap", () => {
  markOpenCase();
  announceSevereCases();
});

addEventListener("htmx:afterRequest", ({ detail }) => {
  $("#offline").hidden = detail.xhr.status > 0 && detail.xhr.status < 500;
});
