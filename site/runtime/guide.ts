// The line above a figure: a preset's lesson, an exercise's goal, the way back, or a question.

import { button, find, html } from "../charts/dom";

export class Guide {
  private readonly line: HTMLElement;
  private goal = "";
  private back?: HTMLElement;

  constructor(private readonly root: HTMLElement) {
    this.line = find(root, ".lesson");
  }

  /** These words are about the present settings. The goal and the way back outlast them. */
  say(words: string): void {
    const text = [this.goal, words].filter(Boolean).join(" ");
    this.line.replaceChildren(...(text ? [text, " "] : []), ...(this.back ? [this.back] : []));
  }

  /** Show the panel, with a way back to `source`. */
  bring(source: HTMLElement, goal = ""): void {
    this.goal = goal;
    this.back = button("Back to the text", () => {
      source.scrollIntoView({ block: "center" });
      source.focus({ preventScroll: true });
    });
    this.say("");
    this.root.scrollIntoView();
    find(this.root, "[data-action=run]").focus({ preventScroll: true });
  }

  /** Settles with the place of the answer that the reader chooses. */
  ask(question: string, answers: string[], after: Element = this.line): Promise<number> {
    this.root.querySelector(".question")?.remove();
    const asker = document.activeElement as HTMLElement | null;
    return new Promise((resolve) => {
      const choices = answers.map((answer, at) =>
        button(answer, () => {
          box.remove();
          asker?.focus();
          resolve(at);
        }),
      );
      const box = html(
        "div",
        { class: "question", role: "group", "aria-label": question },
        html("p", {}, question),
        html("div", { class: "tools" }, ...choices),
      );
      after.after(box);
      choices[0].focus();
    });
  }
}
