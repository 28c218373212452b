// Draws a command to run, with a button that copies it.
import { button, h, having } from "./dom.js";

/** @param {string} command */
export function drawCommand(command) {
  const code = h("code", command);
  const status = having(h("span.note"), { role: "status" });
  const copy = button("Copy", async () => {
    getSelection()?.selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(command);
      status.textContent = "Copied.";
    } catch {
      status.textContent = "It is selected: press Ctrl+C.";
    }
  });
  return h("p.command", code, having(copy, { "aria-label": "Copy the command" }), status);
}
