// Turns the reader's edits of a graph into its `edges` and `positions` settings.

import { roomiestPlace } from "../../charts/room";
import type { PanelHandle } from "../../runtime/view";

export class GraphEditor {
  /** The drawing as Python last laid it out, from 0 to 1. */
  laidOut: number[][] = [];
  mostNodes = 0;
  locked = false;

  constructor(private readonly panel: PanelHandle) {}

  move(node: number, x: number, y: number): void {
    this.save(this.positions().with(node, [x, y]), this.edges());
  }

  addNode(x: number, y: number): void {
    if (this.positions().length < this.mostNodes)
      this.save([...this.positions(), [x, y]], this.edges());
  }

  addNodeInSpace(): void {
    const [x, y] = roomiestPlace(this.positions());
    this.addNode(x, y);
  }

  toggleEdge(a: number, b: number): void {
    const edges = this.edges();
    const others = edges.filter((edge) => !(edge.includes(a) && edge.includes(b)));
    this.save(this.positions(), others.length < edges.length ? others : [...edges, [a, b]]);
  }

  removeNode(node: number): void {
    if (this.positions().length < 2) return;
    const renumber = (nodes: number[]) =>
      nodes.filter((n) => n !== node).map((n) => (n > node ? n - 1 : n));
    const edges = this.edges()
      .map(renumber)
      .filter((edge) => edge.length === 2);
    const signal = renumber(this.panel.items("signal").map(Number)).join(",");
    this.save(this.positions().toSpliced(node, 1), edges, { signal });
  }

  private positions(): number[][] {
    const saved = this.panel
      .items("positions")
      .map((point) => point.split(":").map((at) => Number(at) / 100));
    return saved.length > Math.max(0, ...this.edges().flat()) ? saved : this.laidOut;
  }

  private edges(): number[][] {
    return this.panel.items("edges").map((edge) => edge.split("-").map(Number));
  }

  private save(positions: number[][], edges: number[][], more = {}): void {
    if (this.locked) return;
    this.panel.set({
      positions: positions
        .map((point) => point.map((at) => Math.round(100 * at)).join(":"))
        .join(","),
      edges: edges.map((edge) => edge.join("-")).join(","),
      ...more,
    });
  }
}
