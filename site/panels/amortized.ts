import type { Views } from "../runtime/view";
import { LandscapeView } from "./amortized/landscape";

export default { Landscape: (panel) => new LandscapeView(panel) } satisfies Views;
