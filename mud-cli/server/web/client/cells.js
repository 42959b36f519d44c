// The map of a grid. The server draws it, since only it knows what the player has seen.

import { byId, shape } from "./dom.js";

const SIZE = 14;

/**
 * @param {{ x: number, y: number, rows: [string, string][][], colours: Record<string, string>, command: string }} map
 */
export function drawCells({ x: left, y: top, rows, colours, command }) {
  const cells = rows.flatMap((row, y) =>
    row.flatMap(([glyph, style], x) => {
      if (!glyph) return [];
      const text = shape("text", { "data-style": style }, [...glyph][0] ?? "");
      const colour = Object.hasOwn(colours, style) ? colours[style] : undefined;
      if (colour) {
        text.classList.add("coloured");
        text.style.setProperty("--colour", colour);
      }
      const place = `translate(${(x - (row.length - 1) / 2) * SIZE} ${(y - (rows.length - 1) / 2) * SIZE})`;
      return shape(
        "g",
        { class: "cell", transform: place, "data-command": `${command}${left + x} ${top + y}` },
        shape("rect", { x: -SIZE / 2, y: -SIZE / 2, width: SIZE, height: SIZE }),
        text,
      );
    }),
  );
  byId("map").replaceChildren(...cells);
}
