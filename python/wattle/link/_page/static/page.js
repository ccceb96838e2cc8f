// The page is whole without this. It adds local times, a chart's value under the pointer, and refreshing.
"use strict";

const REFRESH_MILLISECONDS = 10000;
const local = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

function followPointer(chart) {
  const [value, note] = ["b", "small"].map((tag) => chart.parentNode.querySelector(`figcaption ${tag}`));
  const atRest = [value.textContent, note.textContent];
  const cursor = chart.querySelector(".cursor");
  const points = JSON.parse(chart.dataset.points);
  const start = Number(chart.dataset.start);
  const length = Number(chart.dataset.end) - start;
  const { width, height } = chart.viewBox.baseVal;

  chart.onpointermove = chart.onpointerdown = (event) => {
    const box = chart.getBoundingClientRect();
    const distance = ([time]) => Math.abs(time - start - (length * (event.clientX - box.left)) / box.width);
    const [time, number] = points.reduce((best, each) => (distance(each) < distance(best) ? each : best));
    value.textContent = `${number} ${chart.dataset.unit}`;
    note.textContent = local.format(time * 1000);
    cursor.setAttribute("d", `M${width * (length ? (time - start) / length : 0.5)} 0v${height}`);
  };
  chart.onpointerleave = (event) => {
    if (event.pointerType === "touch") return; // a finger hides what it points at
    [value.textContent, note.textContent] = atRest;
    cursor.removeAttribute("d");
  };
}

function enhance() {
  for (const time of document.querySelectorAll("time")) time.textContent = local.format(new Date(time.dateTime));
  document.querySelectorAll("figure svg").forEach(followPointer);
}

async function refresh() {
  const isInUse = String(getSelection()) || document.querySelector("main :focus-visible");
  if (document.hidden || isInUse) return;
  const stale = document.getElementById("stale");
  try {
    const response = await fetch(location.href, { signal: AbortSignal.timeout(REFRESH_MILLISECONDS) });
    if (!response.ok) throw new Error(response.statusText);
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    document.querySelector("main").replaceWith(fresh.querySelector("main"));
    enhance();
    stale.hidden = true;
  } catch {
    stale.hidden = false;
  }
}

enhance();
if (!document.getElementById("error")) {
  setInterval(refresh, REFRESH_MILLISECONDS);
  document.addEventListener("visibilitychange", refresh);
}
