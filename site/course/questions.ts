// Quizzes, which explain every option, and predictions, which are not marked.

import { find, write } from "../charts/dom";
import type { Refresh } from "./page";
import { answerTo, record } from "./progress";

export function openQuestion(form: HTMLFormElement): Refresh {
  const { quiz, prediction } = form.dataset;
  const id = quiz ?? prediction ?? "";
  const radios = form.elements.namedItem("choice") as RadioNodeList;
  const options = [...form.querySelectorAll<HTMLElement>(".option")];
  const isRight = (choice: string) => options[Number(choice)]?.hasAttribute("data-right");
  let shown: string | undefined;

  form.onsubmit = (event) => {
    event.preventDefault();
    const choice = radios.value;
    record(id, quiz ? "quiz" : "prediction", { choice, tries: 1, done: !quiz || isRight(choice) });
    if (!quiz) find(form, ".reveal").focus();
  };

  return () => {
    const { choice, done = false } = answerTo(id) ?? {};
    form.toggleAttribute("data-done", done);
    if (choice === undefined || choice === shown) return;
    radios.value = shown = choice;
    options[Number(choice)]?.setAttribute("data-tried", "");
    if (!quiz) return;
    const words = isRight(choice) ? "Right. Every option is now explained." : "Not that one.";
    write(find(form, ".status"), words);
  };
}
