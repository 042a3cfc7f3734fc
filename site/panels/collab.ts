// A conversation in which the reader plays the person.

import { button, disable, html } from "../charts/dom";
import { Modes } from "../charts/modes";
import type { Chat } from "../runtime/types";
import type { PanelHandle, View, Views } from "../runtime/view";
import { agentViews, quote } from "./llm/session";

function chat(panel: PanelHandle): View<Chat> {
  const policy = new Modes("The assistant will", {
    ask_first: "Ask first",
    answer_now: "Answer now",
  });
  const line = html("input", { type: "text", maxlength: 2000, "aria-label": "Your message" });
  const log = html("div", { role: "log" });
  const again = button("Start again", () => panel.send({ method: "forget" }));
  const send = html("button", {}, "Send");
  const form = html("form", { class: "tools" }, line, send, again, policy.element);
  form.onsubmit = (event) => {
    event.preventDefault();
    if (line.value.trim()) panel.send({ method: "say" }, line.value, policy.value);
    line.value = "";
  };
  function draw({ said, replies }: Chat): void {
    disable(again, !said.length);
    log.replaceChildren(
      ...said.flatMap((own, at) => [html("p", { class: "asked" }, own), quote(replies[at])]),
    );
  }
  return { element: html("div", {}, log, form), draw };
}

export default { ...agentViews, Chat: chat } satisfies Views;
