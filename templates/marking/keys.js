// Every control with a data-key answers to that key, and every change is saved at once.
const form = document.getElementById("marking");
const { mark, comment } = form.elements;
const state = document.getElementById("state");
const ticks = [...form.querySelectorAll("[name=tick]")];
let saving = Promise.resolve(true), pause = 0, unsaved = 0;

// Saves take turns, so that an earlier one cannot overtake a later one.
function save() {
  clearTimeout(pause);
  pause = 0;
  unsaved += 1;
  const body = new URLSearchParams([...new FormData(form), ["stay", ""]]);
  saving = saving.then(async () => {
    let problem = "`check mark` has stopped.";
    try {
      const response = await fetch(location.href, { method: "POST", body });
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      problem = response.ok ? "" : page.getElementById("problem")?.textContent ?? problem;
    } catch {}
    state.textContent = problem ? `Not saved. ${problem}` : "Saved";
    state.className = problem ? "bad" : "good";
    unsaved -= 1;
    return !problem;
  });
}

async function whenSaved(event, go) {
  event.preventDefault();
  if (pause || state.className === "bad") save();
  if (await saving) go();
}

function give(share) {
  mark.value = Math.round(100 * share * form.dataset.outOf) / 100;
}

form.addEventListener("input", ({ target }) => {
  if (ticks.includes(target)) {
    give(ticks.filter((tick) => tick.checked).length / ticks.length);
    save();
  } else {
    clearTimeout(pause);
    pause = setTimeout(save, 400);
  }
});

form.addEventListener("click", ({ target }) => {
  const { share, comment: text } = target.closest("button")?.dataset ?? {};
  if (share) {
    ticks.forEach((tick) => (tick.checked = share === "1"));
    give(share);
  } else if (text && !comment.value.includes(text)) {
    comment.value = `${comment.value} ${text}`.trim();
  }
  if (share || text) {
    target.closest("button").blur();
    save();
  }
});

for (const link of document.querySelectorAll("nav a")) {
  link.addEventListener("click", (event) => whenSaved(event, () => location.assign(link.href)));
}
document.querySelector("nav form").addEventListener("submit", (event) => whenSaved(event, () => event.target.submit()));
form.addEventListener("submit", (event) => whenSaved(event, () => location.assign(form.dataset.onward)));
addEventListener("beforeunload", (event) => (pause || unsaved) && event.preventDefault());

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const { key, target } = event;
  const control = [...document.querySelectorAll("[data-key]")].find((one) => one.dataset.key === key);
  if (key === "Escape") {
    target.blur();
  } else if (key === "Enter" && !event.shiftKey && !target.matches("a, button, summary")) {
    event.preventDefault();
    form.requestSubmit();
  } else if (control && target !== mark && target !== comment) {
    event.preventDefault();
    if (control === mark || control === comment) control.focus();
    else control.click();
    if (control === mark) mark.select();
  }
});
