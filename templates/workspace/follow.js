const { stamp, page, begun } = document.currentScript.dataset;
let heard;

// Called by news.js, which each check rewrites.
function follow(news) {
  const isFresh = heard && heard !== news.stamp;
  heard = news.stamp;
  // An address that has never been used cannot come from a cache.
  const address = new URL(location);
  const wasTried = address.searchParams.get("v") === news.stamp;
  address.searchParams.set("v", news.stamp);
  if (isFresh && news.goTo && news.goTo !== page && page !== "index.html") {
    location.replace(news.goTo + address.search);
  } else if (news.written[page] && news.written[page] !== stamp && !wasTried) {
    history.replaceState(null, "", address);
    location.reload(); // This keeps the reader's place on the page.
  }
  for (const count of document.querySelectorAll("[data-hints]")) {
    const used = String(Math.min(news.hints[count.dataset.hints] ?? 0, count.dataset.of ?? Infinity));
    if (count.textContent !== used) count.textContent = used;
  }
  for (const hint of document.querySelectorAll("[data-hint]"))
    hint.hidden = hint.dataset.hint > (news.hints[hint.dataset.exercise] ?? 0);
}

function listen() {
  const script = document.createElement("script");
  script.src = `news.js?${Date.now()}`;
  script.onload = script.onerror = () => {
    script.remove();
    setTimeout(listen, location.protocol === "file:" ? 300 : 1000);
  };
  document.head.append(script);
}

function keepTicks() {
  for (const box of document.querySelectorAll("input[type=checkbox]")) {
    const key = [page, begun, box.parentNode.textContent].join();
    box.checked = localStorage.getItem(key) === "true";
    box.onchange = () => localStorage.setItem(key, box.checked);
  }
}

addEventListener("load", listen);
addEventListener("pageshow", keepTicks); // After the browser has restored the boxes in its own way.
