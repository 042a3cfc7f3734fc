// The page's end of the one worker that all panels share.

import { downloads, workerUrl } from "./config";
import type { FromWorker, ToWorker } from "./protocol";

const RESTARTS_A_MINUTE = 3;

export interface Client {
  receive(message: Extract<FromWorker, { type: "progress" | "report" | "failed" }>): void;
  /** Start afresh on a new worker. */
  reopen(note: string): void;
}

const clients = new Map<number, Client>();
let worker: Worker | undefined;
let lastId = 0;
let crashTimes: number[] = [];

export function join(client: Client): number {
  clients.set(++lastId, client);
  return lastId;
}

export function leave(id: number): void {
  clients.delete(id);
  send({ type: "close", id });
}

export function send(message: ToWorker): void {
  if (message.type === "order") worker ??= start();
  worker?.postMessage(message);
}

/** A worker takes a while to appear. It downloads nothing until its first order. */
export function prepareWorker(): void {
  worker ??= start();
}

function start(): Worker {
  const started = new Worker(workerUrl, { type: "module" });
  const crashed = () => worker === started && restart();
  started.onerror = (event) => {
    event.preventDefault();
    crashed();
  };
  started.onmessage = ({ data: message }: MessageEvent<FromWorker>) => {
    if (worker !== started) return;
    if (message.type === "alive") navigator.locks.request(message.lock, crashed);
    else if (message.type === "crashed") crashed();
    else if (message.id !== undefined) clients.get(message.id)?.receive(message);
    else if (message.type === "failed") giveUp(message.reason);
    else for (const client of clients.values()) client.receive(message);
  };
  started.postMessage({ type: "downloads", downloads } satisfies ToWorker);
  return started;
}

function stop(): void {
  worker?.terminate();
  worker = undefined;
}

function giveUp(reason: string): void {
  stop();
  for (const client of clients.values()) client.receive({ type: "failed", reason });
}

function restart(): void {
  crashTimes = [...crashTimes, Date.now()].filter((time) => Date.now() - time < 60_000);
  if (crashTimes.length > RESTARTS_A_MINUTE) {
    giveUp("Python keeps stopping. The connection may be down, or the device short of memory.");
    return;
  }
  stop();
  for (const client of clients.values()) {
    client.reopen("Python stopped unexpectedly and was started again. Your settings were kept.");
  }
}
