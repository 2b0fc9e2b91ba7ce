// Keys as the paper writes them (③, ○), which the server has as letters and T or F.
const LETTERS = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
const TRUTH = { T: "○", F: "╳" };

export const labelOf = (question, place) => question.labels?.[place] ?? LETTERS[place];

export function keyText(question) {
  const written = (key) => {
    if (question.type === "fill_in") return key;
    if (question.type === "true_false") return TRUTH[key];
    return [...key].map((letter) => labelOf(question, LETTERS.indexOf(letter))).join("");
  };
  return (question.accepted ?? (question.answer ? [question.answer] : [])).map(written).join("；");
}

/** The fields of the JSON format for what was typed. */
export function keyFields(text, { type, labels = [] }) {
  const plain = (label) => label.normalize("NFKC").replace(/[().、]/g, "").toUpperCase();
  const letterOf = (sign) => LETTERS[labels.map(plain).indexOf(sign)] ?? sign;
  const lettered = (key) => [...plain(key)].map(letterOf).join("");
  const typed = text.split(/[;；]/).map((key) => key.trim()).filter(Boolean);
  const keys = ["single", "multiple"].includes(type) ? typed.map(lettered) : typed;
  return keys.length > 1 ? { accepted: keys } : { answer: keys[0] ?? null };
}

export const isVoided = (question) => question.accepted?.length === 0;
