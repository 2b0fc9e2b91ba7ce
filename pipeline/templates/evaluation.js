const form = document.getElementById("filters");
const questions = [...document.querySelectorAll("details")].map((element) => ({
  element,
  text: [...element.querySelectorAll(".searched")].map((part) => part.textContent).join(" ").toLowerCase(),
}));
const allows = (wanted, words) => !wanted || words.split(" ").includes(wanted);

function filter() {
  const { method, outcome, gold, kind, text } = Object.fromEntries(new FormData(form));
  let shown = 0;
  for (const question of questions) {
    for (const part of question.element.querySelectorAll("[data-method]")) {
      part.hidden = part.dataset.method !== method;
    }
    const verdict = question.element.querySelector("[data-outcome]:not([hidden])").dataset;
    const matches =
      allows(outcome, verdict.outcome) &&
      allows(gold, verdict.gold) &&
      allows(kind, question.element.dataset.kind) &&
      question.text.includes(text.trim().toLowerCase());
    question.element.hidden = !matches;
    shown += matches;
  }
  form.elements.count.value = `${shown} of ${questions.length} questions`;
}

for (const link of document.querySelectorAll("[data-filters]")) {
  link.addEventListener("click", () => {
    form.reset();
    for (const [name, value] of new URLSearchParams(link.dataset.filters)) form.elements[name].value = value;
    filter();
  });
}
form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
filter();
