// Where replies come from: the connection to a server, each role's model, and the cache.

import { button, html, pool, write } from "../../charts/dom";
import { llm } from "../../runtime/config";
import type { Connection, Quote } from "../../runtime/types";
import type { PanelHandle, View, Views } from "../../runtime/view";

const LARGEST_FILE = 50e6;

/** A model's words, always as text, with where they came from. */
export function quote({ speaker, said: { text, cut, model, date } }: Quote): HTMLElement {
  const source = `${speaker}: ${model}, ${date}${cut ? ". Cut short by the token cap." : ""}`;
  return html("blockquote", { class: "said" }, html("small", {}, source), text);
}

function field(label: string, input: HTMLElement): HTMLElement {
  return html("label", { class: "control" }, html("span", { class: "note" }, label), input);
}

/** Whether anything answers. Made from the page on a click, it also lets the browser ask leave. */
function probe(endpoint: string): Promise<boolean> {
  const options = { mode: "no-cors", credentials: "omit", cache: "no-store" } as const;
  return fetch(`${endpoint.replace(/\/+$/, "")}/api/version`, {
    ...options,
    signal: AbortSignal.timeout(20_000),
  }).then(
    () => true,
    () => false,
  );
}

class ConnectionView {
  readonly element: HTMLElement;
  private readonly headline = html("summary");
  private readonly status = html("p", { class: "status", role: "status" });
  private readonly roles = html("div", { class: "fields" });
  private readonly live = html("pre", { class: "said stream" });
  private readonly disconnect = button("Disconnect", () =>
    this.panel.send({ method: "disconnect" }),
  );

  constructor(private readonly panel: PanelHandle) {
    const endpoint = html("input", {
      type: "text",
      value: llm.endpoint,
      spellcheck: "false",
      inputmode: "url",
    });
    const token = html("input", { type: "password", autocomplete: "off" });
    const timeout = html("input", {
      type: "number",
      min: 1,
      max: 3600,
      value: 180,
      required: true,
    });
    const concurrency = html("input", { type: "number", min: 1, max: 8, value: 2, required: true });
    // A token belongs to the endpoint that it was typed for.
    let tokenIsFor = "";
    token.oninput = () => {
      tokenIsFor = endpoint.value;
    };
    endpoint.oninput = () => {
      token.value = "";
    };
    const test = button("Test connection", async () => {
      if (!timeout.reportValidity() || !concurrency.reportValidity()) return;
      const typed = endpoint.value.trim();
      const fields = {
        endpoint: typed.includes("://") ? typed : `http://${typed}`,
        token: tokenIsFor === endpoint.value ? token.value : "",
        timeout: timeout.valueAsNumber,
        concurrency: concurrency.valueAsNumber,
        origin,
      };
      write(this.status, "Connecting…");
      panel.send({ method: "connect" }, { ...fields, answered: await probe(fields.endpoint) });
    });
    const picker = html("input", { type: "file", accept: ".json,application/json", hidden: true });
    picker.onchange = async () => {
      const [file] = picker.files ?? [];
      if (file.size > LARGEST_FILE)
        write(this.status, `${file.name} is larger than the limit of 50 MB.`);
      else panel.send({ method: "import_replies" }, file.name, await file.text());
      picker.value = "";
    };
    const details = html(
      "details",
      {},
      this.headline,
      html(
        "p",
        { class: "note" },
        `To ask a model of your own, run Ollama with ${llm.models.join(" or ") || "a current mid-sized one, such as qwen3:8b"}. Nothing is contacted until you test the connection, and the token is never stored.`,
      ),
      html(
        "div",
        { class: "fields" },
        field("Endpoint", endpoint),
        field("Bearer token, for a proxy", token),
        field("Time-out in seconds", timeout),
        field("Requests at once", concurrency),
      ),
      html(
        "div",
        { class: "tools" },
        test,
        this.disconnect,
        button("Export replies", () => panel.send({ method: "export_replies" })),
        button("Import replies", () => picker.click()),
        picker,
      ),
      this.status,
      this.roles,
    );
    this.element = html("div", { class: "session" }, details, this.live);
  }

  draw(state: Connection): void {
    const models = [...new Set(Object.values(state.roles))].join(", ");
    const kept = state.kept ? ` ${state.kept} of your own are kept in this browser.` : "";
    write(
      this.headline,
      `${state.connected ? "Live: asking" : "Replaying what was recorded from"} ${models}.${kept}`,
    );
    write(this.status, state.status);
    this.disconnect.hidden = !state.connected;
    this.live.hidden = !state.streams.length;
    write(
      this.live,
      state.streams.map((text) => text.slice(-400) || "Waiting for the server…").join("\n\n"),
    );

    const names = Object.keys(state.roles);
    pool(this.roles, names.length, (at) => {
      const select = html("select");
      select.onchange = () => this.panel.send({ setting: names[at] }, select.value);
      return field(`Model for the ${names[at]}`, select);
    }).forEach((label, at) => {
      const select = label.lastElementChild as HTMLSelectElement;
      const choices = [...new Set([state.roles[names[at]], ...state.models])].sort();
      pool(select, choices.length, () => html("option")).forEach((option, index) => {
        write(option, choices[index]);
      });
      select.value = state.roles[names[at]];
    });
  }
}

function quoteView(): View<Quote> {
  const element = html("div");
  let shown = "";
  function draw(chart: Quote): void {
    if (shown !== JSON.stringify(chart)) element.replaceChildren(quote(chart));
    shown = JSON.stringify(chart);
  }
  return { element, draw };
}

export const agentViews = {
  Connection: (panel) => new ConnectionView(panel),
  Quote: quoteView,
} satisfies Views;
