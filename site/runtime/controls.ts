// Connects the controls that `templates/panel.html` writes to a panel's settings.

import type { Texts } from "./protocol";

type Field = HTMLInputElement | HTMLSelectElement;

export class Controls {
  private readonly boxes: HTMLElement[];
  private typingIn?: Field;

  constructor(root: HTMLElement, onChange: (changes: Texts) => void) {
    this.boxes = [...root.querySelectorAll<HTMLElement>("[data-setting]")];
    for (const box of this.boxes) {
      const send = (field: Field) => onChange({ [box.dataset.setting ?? ""]: read(box, field) });
      box.addEventListener("input", ({ target }) => {
        const field = target as Field;
        if (isTyped(field)) this.typingIn = field;
        else send(field);
      });
      box.addEventListener("change", ({ target }) => {
        this.typingIn = undefined;
        if (isTyped(target as Field)) send(target as Field);
      });
      box.addEventListener("focusout", () => {
        this.typingIn = undefined;
      });
    }
  }

  show(texts: Texts, unused?: string[]): void {
    for (const box of this.boxes) {
      const name = box.dataset.setting ?? "";
      if (unused) box.hidden = unused.includes(name);
      for (const field of box.querySelectorAll<Field>("input, select")) {
        if (field !== this.typingIn) write(box, field, texts[name]);
      }
    }
  }
}

function isTyped(field: Field): boolean {
  return field.type === "text" || field.type === "number";
}

function stops(box: HTMLElement): string[] {
  return box.dataset.stops?.split(",") ?? [];
}

function read(box: HTMLElement, field: Field): string {
  if (field.type === "range") return stops(box)[Number(field.value)];
  if (box.dataset.control === "check") return String((field as HTMLInputElement).checked);
  if (box.dataset.control !== "checks") return field.value;
  return [...box.querySelectorAll<Field>(":checked")].map((check) => check.value).join(",");
}

function write(box: HTMLElement, field: Field, text: string): void {
  if (field.type === "checkbox") {
    (field as HTMLInputElement).checked = text.split(",").includes(field.value);
  } else if (field.type === "range") {
    const gaps = stops(box).map((stop) => Math.abs(Number(stop) - Number(text)));
    field.value = String(gaps.indexOf(Math.min(...gaps)));
    field.ariaValueText = text;
  } else if (field.value !== text) {
    field.value = text;
  }
}
