// Draws a case's attachments. The page holds each image once, in a template.
import { button, h, having } from "./dom.js";
import { counted, visible } from "./text.js";
/** @import {Attachment} from "./report.js" */

/** @param {number} bytes */
const fileSize = (bytes) => (bytes < 1e3 ? counted(bytes, "byte") : bytes < 1e6 ? Math.round(bytes / 1e3) + " kB" : (bytes / 1e6).toFixed(1) + " MB");

/** @param {Attachment} a */
export function drawAttachment(a) {
  const images = /** @type {HTMLTemplateElement | null} */ (document.getElementById("images"));
  const stored = images?.content.querySelector(`[data-sha256="${CSS.escape(a.sha256)}"]`);
  const shown = stored && document.importNode(stored, true);
  const caption = h("figcaption", h("code", a.path), h("span.note", ` ${a.media_type} · ${fileSize(a.bytes)}`));
  if (!(shown instanceof HTMLImageElement)) return h("figure", caption, shown);
  shown.alt = visible(a.path);
  const zoom = button(shown, () => (zoom.ariaPressed = String(zoom.ariaPressed === "false")));
  return h("figure", having(zoom, { title: "Enlarge or shrink", "aria-pressed": "false" }), caption);
}
