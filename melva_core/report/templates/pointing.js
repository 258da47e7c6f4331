// Shows what Melva has worked out for a text. Whatever a page wrote is only ever set as textContent.
const panel = document.getElementById("pointed");
const lines = panel.querySelector("pre");
const copy = panel.querySelector("button");
let pointed = null;

function close() {
  pointed?.setAttribute("aria-expanded", "false");
  pointed = null;
  panel.hidden = true;
}

function fill({ toml, found, samples, reads, replaces }, { noun, names, header }) {
  const all = JSON.parse(names), values = JSON.parse(reads);
  const body = panel.querySelector("tbody");
  lines.textContent = toml;
  copy.textContent = "Copy";
  panel.querySelector("#pointed-replaces").hidden = replaces === undefined;
  panel.querySelector("#pointed-lacking").hidden = !header;
  panel.querySelector("#pointed-lacking code").textContent = header;
  panel.querySelector("caption").textContent =
    `It reads a value on ${found} of ${all.length} sample ${noun}${all.length === 1 ? "" : "s"}.`;
  body.replaceChildren();
  JSON.parse(samples).forEach((sample, n) => {
    const row = body.insertRow();
    row.insertCell().textContent = n ? all[sample] : `This ${noun}`;
    Object.assign(row.insertCell(), { textContent: values[n] || "NULL", className: values[n] ? "" : "null" });
  });
}

function open(text) {
  pointed = text;
  text.setAttribute("aria-expanded", "true");
  panel.querySelector("#pointed-field").hidden = !text.dataset.toml;
  panel.querySelector("#pointed-nothing").hidden = Boolean(text.dataset.toml);
  if (text.dataset.toml) fill(text.dataset, text.closest(".sample").dataset);
  text.parentElement.after(panel);
  panel.hidden = false;
  panel.scrollIntoView({ block: "nearest" });
}

document.addEventListener("click", ({ target }) => {
  const text = target.closest(".line > button"), before = pointed;
  if (!text) return;
  close();
  if (text !== before) open(text);
});

document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  pointed?.focus();
  close();
});

copy.addEventListener("click", async () => {
  getSelection().selectAllChildren(lines);
  try {
    // The file that it is pasted into may not end its last line.
    await navigator.clipboard.writeText(`\n${lines.textContent}\n`);
    copy.textContent = "Copied";
  } catch {
    copy.textContent = "Press Ctrl+C"; // The browser refuses, but the lines are selected.
  }
});
