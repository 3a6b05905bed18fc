// Shows the server's view of the lesson, and sends it the caregiver's commands.

import { move } from "./face.js";

const STAGES = {
  idle: "Starting",
  discover: "Discovering sounds",
  cluster: "Sorting sounds",
  recombine: "Making syllables",
  babble: "Babbling",
  learn_words: "Learning words",
  name: "Naming",
};
const part = (id) => document.getElementById(id);
const make = (tag, fields) => Object.assign(document.createElement(tag), fields);
const buttons = [...document.querySelectorAll("[data-command]")];

let view = null;
let pausedToBrowse = false;

function send(name, value) {
  return fetch("command", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ name, value, moment: view.moment }),
  });
}

function prompt() {
  if (view.phase === "done") return "The lesson is over, and all of it is saved. Thank you.";
  if (view.paused && view.started) return "Paused. Elija isn't listening.";
  if (view.paused) return "Elija is ready to babble. When a sound is like your language, say it back your own way. Otherwise, stay quiet.";
  if (view.troubles.length) return "Elija will go on when it can hear you.";
  if (view.phase === "ask" && !view.word) return "Show Elija something, pick a word to try again, or finish.";
  if (view.phase === "try" && view.stage === "name") return "Elija names this by itself. Is it right?";
  return {
    busy: view.stage === "learn_words" ? "Elija is thinking…" : "Elija is busy by itself…",
    babble: "Say back what you heard, your own way. If it was like nothing in your language, stay quiet.",
    ask: `${view.seen ? `Elija is looking at: ${view.seen}. ` : ""}Press Speak, then say the word.`,
    listen: "Say the word now.",
    try: "Was that the word?",
    name: "Elija knows this one.",
  }[view.phase];
}

function render() {
  part("stage").textContent = view.phase === "done" ? "Finished" : STAGES[view.stage];
  part("count").textContent = view.total ? `${view.done} of ${view.total}` : "";
  Object.assign(part("progress"), { max: view.total || 1, value: view.phase === "done" ? view.total || 1 : view.total && view.done });
  part("prompt").textContent = prompt();
  part("word").textContent = view.word?.text ?? "";
  part("picture").hidden = !view.word?.picture;
  if (view.word?.picture && !part("picture").src.endsWith(view.word.id)) {
    part("picture").src = `picture/${view.word.id}`;
  }
  part("go").textContent = view.started ? "Go on" : "Start";
  warn(view.troubles);
  for (const button of buttons) {
    const { command, value } = button.dataset;
    button.disabled = !view.commands.includes(command) || Number(value) >= view.tries;
    if (command === "resume") button.hidden = button.disabled;
    if (command === "choose") button.ariaPressed = view.tries > 0 && Number(value) === view.choice;
  }
  markWord();
}

function warn(troubles) {
  part("trouble").textContent = troubles.map((each) => each[0].toUpperCase() + each.slice(1)).join("\n");
  part("trouble").hidden = !troubles.length;
}

function listWords(words) {
  part("score").textContent = `${words.filter((word) => word.status === "accepted").length} of ${words.length} accepted`;
  part("words").replaceChildren(
    ...words.map(({ id, text, status }) => {
      const item = make("li");
      item.append(make("button", { id: `word-${id}`, textContent: text, className: status, title: status, onclick: () => send("pick", id) }));
      return item;
    }),
  );
  markWord();
}

function markWord() {
  part("words").querySelector("[aria-current]")?.removeAttribute("aria-current");
  const current = part(`word-${view?.word?.id}`);
  if (!current) return;
  current.ariaCurrent = "true";
  part("words").scrollTop = current.offsetTop - part("words").clientHeight / 2;
}

// Elija would take what is played for an answer, so the lesson waits while the lexicon is open.
async function browse() {
  pausedToBrowse = view.commands.includes("pause") && (await send("pause")).ok;
  const { words, sounds } = await (await fetch("lexicon")).json();
  const row = (text, { action, turn }) => {
    const item = make("li");
    item.append(
      make("span", { textContent: text, dir: "auto" }),
      make("button", { textContent: "Elija", onclick: () => send("say", action) }),
      make("button", { textContent: "You", onclick: () => play(turn) }),
    );
    return item;
  };
  part("known-words").replaceChildren(...words.map((word) => row(word.text + (word.status === "accepted" ? " ✓" : ""), word)));
  part("known-sounds").replaceChildren(...sounds.map((sound, place) => row(`Sound ${place + 1}`, sound)));
  part("lexicon").showModal();
}

const player = new Audio();
function play(turn) {
  player.src = `heard/${turn}`;
  player.play().catch(() => {});
}

part("browse").onclick = browse;
part("lexicon").onclose = () => {
  player.pause();
  if (pausedToBrowse) send("resume");
};
for (const button of buttons) {
  const { command, value } = button.dataset;
  button.onclick = () => send(command, value && Number(value));
}
// A button that has been clicked must not keep the space bar.
document.addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || part("lexicon").open) return;
  if (event.key === " " && event.target.matches("button")) return;
  const keyed = [...document.querySelectorAll("[data-key]")].filter((each) => each.dataset.key === event.key.toLowerCase());
  if (keyed.length) event.preventDefault();
  if (!event.repeat) keyed.find((each) => !each.disabled)?.click();
});

const events = new EventSource("events");
const on = (name, handle) => events.addEventListener(name, (event) => handle(JSON.parse(event.data)));
on("view", (next) => {
  view = next;
  render();
});
on("words", listWords);
on("motion", move);
on("level", (decibels) => (part("level").value = decibels));
on("hearing", (speaking) => (part("hearing").textContent = speaking ? "hears you" : ""));
events.onerror = () => {
  for (const button of buttons) button.disabled = true;
  if (view?.phase !== "done") warn(["Elija has stopped. Every finished turn is saved."]);
};
