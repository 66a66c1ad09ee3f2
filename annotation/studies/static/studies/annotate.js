// The annotator's page. The next pairs are already here, so a key press never waits for the server.

import { digitOf } from "./keys.js";
import { call, newKey, Outbox, Trouble } from "./server.js";

const REFILL_BELOW = 25;
const RETRY_AFTER = 2_000;
// Asking for the queue renews the leases. Someone who has walked away lets them run out.
const RENEW_AFTER = 30_000;
const ROUND_AFTER = 5_000;
const AWAY_AFTER = 10 * 60_000;

const $ = (id) => document.getElementById(id);
const fill = (text, values) => text.replace(/\{(\w+)\}/g, (_, name) => values[name].toLocaleString());

const FLAGS = [...document.querySelectorAll(".flag")];
const PASSAGES = document.querySelectorAll(".passage");

let upcoming = [];
let history = []; // judged pairs, oldest first, each with its `judgment`
let revisiting = null; // one of `history`
let shown = null;
let shownAt = 0;
let counts = null; // null until the first answer
let exhausted = false;
let stopped = "";
let roundsGoOn = false; // in an adaptive study, others' judgments bring new pairs
let trouble = null;
let refillBelow = 1;
let askedAt = 0;
let activeAt = Date.now();
let syncing = false;

const outbox = new Outbox((entry) => {
  record(entry.pair, entry);
  render();
  sync();
});

function record(token, { key, value, comment, broken }) {
  const pair = history.find((each) => each.token === token) ?? upcoming.find((each) => each.token === token);
  if (!pair) return;
  if (!pair.judgment) {
    upcoming = upcoming.filter((each) => each !== pair);
    history.push(pair);
    counts = { judged: counts.judged + 1, left: counts.left && Math.max(counts.left - 1, upcoming.length) };
  }
  pair.judgment = { key, value, comment, broken: broken ?? pair.judgment?.broken ?? [false, false] };
}

// Always for the pair on the screen.
function submit(value) {
  const comment = $("comment").value.trim();
  const before = shown.judgment;
  const flags = FLAGS.map((flag) => flag.ariaPressed === "true");
  const broken = String(flags) === String(before?.broken ?? [false, false]) ? undefined : flags;
  if (before?.value === value && before.comment === comment && !broken) return;
  const milliseconds = Math.min(Math.round(performance.now() - shownAt), 2 ** 31 - 1);
  const submission = { pair: shown.token, key: newKey(), value, comment, broken, replaces: before?.key, milliseconds };
  outbox.add(submission);
  record(shown.token, submission);
  $("conflict").hidden = true;
  sync();
}

function judge(value) {
  if (!shown) return;
  submit(value);
  if (revisiting) revisiting = history[history.indexOf(revisiting) + 1] ?? null;
  render();
}

function keepEdits() {
  if (revisiting) submit(revisiting.judgment.value);
}

function move(step) {
  keepEdits();
  const to = (revisiting ? history.indexOf(revisiting) : history.length) + step;
  if (to >= 0) revisiting = history[to] ?? null;
  render();
}

async function sync() {
  if (syncing) return;
  syncing = true;
  try {
    for (;;) {
      const refused = await send();
      const present = Date.now() - activeAt < AWAY_AFTER;
      const pause = exhausted && roundsGoOn ? ROUND_AFTER : RENEW_AFTER;
      const due = upcoming.length < refillBelow || (present && Date.now() - askedAt > pause);
      if (due) await refill();
      trouble = refused ? "refused" : null;
      if (outbox.size <= refused) break;
    }
  } catch (error) {
    if (!(error instanceof Trouble)) throw error;
    trouble = error.message;
  } finally {
    syncing = false;
    render();
  }
}

// Returns how many the server refused. Those stay in the outbox and do not hold up the rest.
async function send() {
  let refused = 0;
  for (const entry of outbox.list()) {
    let answer;
    try {
      answer = await call("judge", entry);
    } catch (error) {
      if (error.message !== "refused") throw error;
      refused += 1;
      continue;
    }
    outbox.remove(entry.key);
    if (answer.outcome === "conflict") {
      $("conflict").hidden = false;
      if (answer.judgment) record(entry.pair, answer.judgment);
    }
    render();
  }
  return refused;
}

async function refill() {
  const first = !counts;
  const count = first || upcoming.length === 0;
  const unsent = outbox.size > 0; // these may be what the next round waits for
  const answer = await call("queue", { have: upcoming.map((pair) => pair.token), count, history: first });
  askedAt = Date.now();
  if (first) history = answer.history;
  if (count) counts = { judged: answer.judged, left: answer.left };
  stopped = answer.stopped;
  roundsGoOn = answer.rounds && !answer.code;
  if (stopped === "onboarding") return location.reload();
  if (answer.code) {
    const link = $("completion").querySelector("a");
    link.href = link.dataset.address + encodeURIComponent(answer.code);
    $("code").textContent = answer.code;
    $("completion").hidden = false;
  }
  const held = new Set(answer.held);
  const known = new Set([...history, ...upcoming].map((pair) => pair.token));
  for (const entry of outbox.list()) known.add(entry.pair);
  // The pair being read stays even if its lease is gone, or the next key would judge an unread one.
  upcoming = upcoming.filter((pair, at) => (at === 0 && !stopped) || held.has(pair.token));
  upcoming.push(...answer.pairs.filter((pair) => !known.has(pair.token)));
  // Null stands for more than anyone will judge.
  if (counts.left !== null) counts.left = Math.max(counts.left, upcoming.length);
  exhausted = count && upcoming.length === 0;
  refillBelow = exhausted && !(unsent && roundsGoOn) ? 0 : Math.max(1, Math.min(REFILL_BELOW, upcoming.length - 1));
}

function render() {
  const pair = revisiting ?? upcoming[0] ?? null;
  $("pair").hidden = !pair;
  if (pair !== shown) show(pair);
  const idle = roundsGoOn ? "between" : "done";
  const instead = stopped === "paused" ? "paused" : exhausted && outbox.size === 0 ? idle : "waiting";
  for (const name of ["paused", "between", "done", "waiting"]) $(name).hidden = Boolean(pair) || name !== instead;
  for (const button of $("keys").children) {
    button.ariaPressed = revisiting ? String(Number(button.value) === revisiting.judgment.value) : null;
  }
  $("back").disabled = history.length === 0 || revisiting === history[0];
  $("forward").hidden = !revisiting;
  for (const name of ["offline", "logged-out", "refused"]) $(name).hidden = trouble !== name;
  if (counts) {
    $("count").textContent = fill($("count").dataset[counts.left === null ? "endless" : "text"], counts);
    $("bar").style.visibility = counts.left === null ? "hidden" : "";
    $("bar").value = counts.judged / Math.max(counts.judged + counts.left, 1);
  }
  const state = outbox.size === 0 ? "saved" : trouble ? "unsaved" : "saving";
  const text = outbox.size || history.length ? fill($("saving").dataset[state], { number: outbox.size }) : "";
  if ($("saving").textContent !== text) $("saving").textContent = text;
  $("saving").className = state;
}

function show(pair) {
  if (shown && !shown.judgment) shown.draft = $("comment").value;
  shown = pair;
  shownAt = performance.now();
  $("comment").value = pair?.judgment?.comment ?? pair?.draft ?? "";
  $("comment").disabled = !pair;
  if (!pair) return;
  FLAGS.forEach((flag, side) => (flag.ariaPressed = String(pair.judgment?.broken[side] ?? false)));
  $("lemma").textContent = pair.lemma;
  pair.passages.forEach((pieces, side) => {
    const passage = PASSAGES[side];
    const marked = (text) => Object.assign(document.createElement("mark"), { textContent: text });
    passage.replaceChildren(...pieces.map((text, at) => (at % 2 ? marked(text) : text)));
  });
  centreTargets();
}

function centreTargets() {
  for (const passage of PASSAGES) {
    passage.scrollTop = (passage.querySelector("mark")?.offsetTop ?? 0) - passage.clientHeight / 2 + 16;
  }
}

document.addEventListener("keydown", (event) => {
  activeAt = Date.now();
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || $("guide").open) return;
  if (event.target === $("comment")) {
    if (event.key === "Enter" || event.key === "Escape") $("comment").blur();
    return;
  }
  const digit = digitOf(event);
  const action = digit
    ? () => judge(Number(digit))
    : {
        ArrowLeft: () => move(-1),
        ArrowRight: () => move(1),
        c: () => $("comment").focus(),
        C: () => $("comment").focus(),
        "?": () => $("guide").showModal(),
      }[event.key];
  // A held key, Enter on a focused button included, acts once.
  if (action || (event.repeat && event.key === "Enter")) event.preventDefault();
  if (action && !event.repeat) action();
});

$("keys").addEventListener("click", (event) => {
  activeAt = Date.now();
  const button = event.target.closest("button");
  // The second click of a double click would land on the next pair.
  if (button && event.detail < 2) judge(Number(button.value));
});
$("comment").addEventListener("blur", () => {
  keepEdits();
  render();
});
for (const flag of FLAGS) {
  flag.addEventListener("click", () => {
    flag.ariaPressed = String(flag.ariaPressed !== "true");
    keepEdits();
    render();
  });
}
$("back").addEventListener("click", () => move(-1));
$("forward").addEventListener("click", () => move(1));
$("explain").addEventListener("click", () => $("guide").showModal());

// Only for a new width: a phone changes the height whenever its address bar slides.
let width = innerWidth;
addEventListener("resize", () => {
  if (width !== innerWidth) centreTargets();
  width = innerWidth;
});
addEventListener("online", sync);
addEventListener("beforeunload", (event) => {
  // Only a reminder where the outbox outlives the tab: it is sent on the next visit.
  if (outbox.size && (trouble || !outbox.durable)) event.preventDefault();
});
addEventListener("pagehide", () => {
  if (!outbox.size) call("leave", {}).catch(() => {});
});
setInterval(sync, RETRY_AFTER);
sync();
