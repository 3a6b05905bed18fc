"use strict";

const ROUNDS = 10;
const byId = (id) => document.getElementById(id);
const cards = [...document.querySelectorAll(".card")];
const tryOf = (card) => card.querySelector(".elija[data-sound]")?.dataset.sound;

// One speaker for the whole page, so that a sound cuts off the one before.
const speaker = Object.assign(document.body.appendChild(new Audio()), { id: "speaker" });
const unmark = () => document.querySelector(".playing")?.classList.remove("playing");
speaker.addEventListener("ended", unmark);

function play(source, control) {
  unmark();
  control.classList.add("playing");
  speaker.src = source;
  speaker.play().catch((error) => {
    if (error.name !== "AbortError") throw error;
  });
}

function element(tag, textContent, className = "") {
  return Object.assign(document.createElement(tag), { textContent, className });
}

function shuffled(items) {
  return items.map((item) => [Math.random(), item]).sort((a, b) => a[0] - b[0]).map((pair) => pair[1]);
}

for (const control of document.querySelectorAll("[data-sound]")) {
  control.onclick = () => play(control.dataset.sound, control);
}
for (const chip of document.querySelectorAll(".chip")) {
  chip.onclick = () => play(tryOf(cards.find((card) => card.dataset.word === chip.dataset.word)), chip);
}
for (const vowel of document.querySelectorAll(".vowel")) {
  vowel.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    vowel.onclick();
  };
}

function filterCards() {
  const plain = (text) => text.normalize("NFD").replace(/[\p{M}\s-]/gu, "").toLowerCase();
  const wanted = plain(byId("search").value);
  const kind = byId("filter").value || "card";
  const shown = cards.filter((card) => card.classList.contains(kind) && plain(card.dataset.word).includes(wanted));
  document.querySelector(".cards").replaceChildren(...shown); // Hiding thousands takes seconds.
  byId("shown").textContent = `${shown.length} of ${cards.length}`;
}
byId("search").oninput = byId("filter").onchange = filterCards;
filterCards();

// The blind test draws on every try, accepted or not, and gives no answer until the end.
function ask(asked, answers, options) {
  const card = asked[answers.length];
  byId("round").hidden = !card;
  if (!card) return conclude(asked, answers, options);
  const others = shuffled(cards.filter((other) => other !== card)).slice(0, options - 1);
  const words = [card, ...others].map((choice) => choice.dataset.word);
  byId("choices").replaceChildren(
    ...words.sort(new Intl.Collator().compare).map((word) => {
      const button = element("button", word);
      button.onclick = () => ask(asked, [...answers, word], options);
      return button;
    }),
  );
  byId("progress").textContent = `Word ${answers.length + 1} of ${asked.length}`;
  byId("replay").onclick = () => play(tryOf(card), byId("replay"));
  byId("replay").focus();
  byId("replay").click();
}

function conclude(asked, answers, options) {
  const words = asked.map((card) => card.dataset.word);
  const right = words.filter((word, round) => word === answers[round]).length;
  const chance = Number((words.length / options).toPrecision(2));
  byId("outcome").textContent = `You understood ${right} of ${words.length}. Guessing would get ${chance}.`;
  byId("answers").replaceChildren(
    ...words.map((word, round) =>
      word === answers[round]
        ? element("li", `✓ ${word}`, "good")
        : element("li", `${word}, which you heard as ${answers[round]}`),
    ),
  );
  byId("start").focus();
}

byId("start").disabled = !cards.some(tryOf);
byId("start").onclick = () => {
  byId("start").textContent = "Start again";
  byId("outcome").textContent = byId("answers").textContent = "";
  const options = Math.min(Number(byId("difficulty").value), cards.length);
  ask(shuffled(cards.filter(tryOf)).slice(0, ROUNDS), [], options);
};
