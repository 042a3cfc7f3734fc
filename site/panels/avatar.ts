export { agentViews as default } from "./llm/session";
