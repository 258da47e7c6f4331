"""The JavaScript that runs inside a page."""

from melva_core.document.css.drawn_signs import DRAWS, SIGN
from melva_core.document.snapshot import FORMAT, PRESSABLE
from melva_core.limits import MAX_DEPTH, MAX_ELEMENTS, MAX_PAGE_BYTES

MAY_LEAVE = "window.__melvaMayLeave"

# Runs before the page's own scripts.
PREPARE = """
(() => {
  window.open = () => null;
  delete window.RTCPeerConnection;
  delete window.webkitRTCPeerConnection;
  // Refusing the request would come too late: the parser stops when a navigation starts.
  window.navigation?.addEventListener("navigate", (event) => {
    if (!event.destination.sameDocument && !window.__melvaMayLeave) event.preventDefault();
  });

  // Short timers and frames are waited for, but not long chains of them, which are clocks and carousels.
  const waiting = new Set(), set = window.setTimeout, clear = window.clearTimeout;
  const late = new Set(), repeat = window.setInterval;
  let generation = 0;
  window.setTimeout = (callback, delay, ...rest) => {
    if (typeof callback !== "function") return set(callback, delay, ...rest);
    const own = generation + 1;
    const id = set(() => {
      waiting.delete(id);
      late.delete(id);
      generation = own;
      try { callback.apply(window, rest); } finally { generation = 0; }
    }, delay);
    (!(delay > 2000) && own <= (delay > 200 ? 2 : 6) ? waiting : late).add(id);
    return id;
  };
  window.setInterval = (...given) => { const id = repeat(...given); late.add(id); return id; };
  window.clearTimeout = window.clearInterval = (id) => { waiting.delete(id); late.delete(id); clear(id); };
  const frames = new Set(), request = window.requestAnimationFrame, cancel = window.cancelAnimationFrame;
  let frame = 0;
  window.requestAnimationFrame = (callback) => {
    const own = frame + 1;
    const id = request((time) => {
      frames.delete(id);
      frame = own;
      try { callback(time); } finally { queueMicrotask(() => { frame = 0; }); }
    });
    if (own <= 3 && generation <= 6) frames.add(id);
    return id;
  };
  window.cancelAnimationFrame = (id) => { frames.delete(id); cancel(id); };
  Object.defineProperty(window, "__melvaTimers", { get: () => waiting.size + frames.size });
  Object.defineProperty(window, "__melvaLateTimers", { get: () => late.size });
})()
"""

HAS_LATE_TIMERS = "window.__melvaLateTimers ? 'yes' : ''"

PROGRESS = """
`${document.readyState} ${window.__melvaTimers} ${document.getElementsByTagName("*").length}`
"""

_SNAPSHOT = r"""
((format, drawn, pressable, maxDepth, maxElements, maxBytes) => {
  const properties = [
    "display", "visibility", "vertical-align", "font-weight", "font-style", "font-size", "font-family",
    "text-decoration-line", "color", "background-color", "text-align",
    "opacity", "clip", "clip-path", "text-indent", "position",
    "margin-left", "margin-right", "padding-left", "padding-right",
    "border-top-style", "border-right-style", "border-bottom-style", "border-left-style",
    "border-top-width", "border-right-width", "border-bottom-width", "border-left-width",
  ];
  const escape = (text) => text.toWellFormed()
    .replace(/[\v\f]/g, " ").replace(/[\0-\x08\x0e-\x1f\ufffe\uffff]/g, "")
    .replace(/[&<>"\r]/g, (character) => `&#${character.charCodeAt(0)};`);
  // A form's fields shadow its properties, so these are read through the prototype.
  const own = (node, name) => Reflect.get(Element.prototype, name, node);
  const isName = (name) => /^[a-z_][\w.-]{0,200}$/i.test(name);
  const isJson = (type) => /^\s*application\/([\w.-]+\+)?json\s*(;|$)/i.test(type);
  // A pseudo-element's style is slow to get, and matters only beside a figure.
  const drawnBy = (element, pseudo) =>
    own(element, "childElementCount") < 3 && /^\s*\W?\s?\d/.test(own(element, "textContent"))
      ? getComputedStyle(element, pseudo).content.replace(/^(none|normal|"")$/, "") : "";
  // The children as they are drawn: those of a shadow root, and in a slot those that are assigned to it.
  const childrenOf = (element) => {
    const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    return assigned.length ? assigned : own(own(element, "shadowRoot") ?? element, "childNodes");
  };

  const xml = [], indices = [], styles = new Map();
  const elements = globalThis.snapshotElements = [];
  const write = (element, depth, isPressable) => {
    if (depth > maxDepth) throw `the page nests elements more than ${maxDepth} deep`;
    if (indices.length >= maxElements) throw `the page has more than ${maxElements} elements`;
    const computed = getComputedStyle(element);
    const values = properties.map((name) => computed.getPropertyValue(name).toLowerCase());
    // Only an offset that puts it off the screen matters, and the others would make each style distinct.
    const offset = Math.min(parseFloat(computed.left) || 0, parseFloat(computed.top) || 0);
    const before = drawnBy(element, "::before"), after = drawnBy(element, "::after");
    const style = JSON.stringify([...values, offset <= -999 ? "-999px" : "0", before, before + after]);
    if (!styles.has(style)) styles.set(style, styles.size);
    indices.push(styles.get(style));
    elements.push(element);

    const tag = own(element, "localName").slice(0, 200).replace(/^[^a-z]|[^\w.-]/gi, "_");
    isPressable ||= ["a", "button", "input", "label", "summary"].includes(tag);
    const attributes = new Map([...own(element, "attributes")].map(({ name, value }) => [name, value]));
    if (tag === "option") element.selected ? attributes.set("selected", "") : attributes.delete("selected");
    // Only the pointer's shape shows that a script listens to a plain element.
    if (computed.cursor === "pointer" && !isPressable) attributes.set(pressable, "");
    if (element instanceof HTMLInputElement) {
      if (["checkbox", "radio"].includes(element.type)) {
        element.checked ? attributes.set("checked", "") : attributes.delete("checked");
      } else if (element.type !== "password" && element.value !== element.defaultValue) {
        attributes.set("value", element.value);
      }
    }
    xml.push("<", tag);
    for (const [name, value] of attributes) {
      if (isName(name) && name !== "xmlns") xml.push(` ${name}="${escape(value)}"`);
    }
    xml.push(">");
    // Code is of no use once it has run, but JSON-LD and a framework's embedded state are data.
    const keepsText = tag === "script" ? isJson(attributes.get("type") ?? "") : tag !== "style";
    const isTextField = element instanceof HTMLTextAreaElement;
    if (isTextField) xml.push(escape(element.value));
    for (const child of isTextField ? [] : childrenOf(element)) {
      if (child instanceof Element) write(child, depth + 1, isPressable || attributes.has(pressable));
      else if (child instanceof Text && keepsText) xml.push(escape(child.data));
    }
    xml.push(`</${tag}>`);
  };
  if (!document.documentElement) throw "the page's scripts left it empty";
  write(document.documentElement, 1);
  const text = xml.join("");
  if (text.length > maxBytes) throw `the rendered page is larger than ${maxBytes / 2 ** 20} MiB`;
  const distinct = [...styles.keys()].map((style) => JSON.parse(style));
  properties.push("left", ...drawn);
  return JSON.stringify({ format, properties, styles: distinct, indices, xml: text });
})
"""
SNAPSHOT = f"{_SNAPSHOT}{(FORMAT, [SIGN, DRAWS], PRESSABLE, MAX_DEPTH, MAX_ELEMENTS, MAX_PAGE_BYTES)!r}"

# These run in the snapshot's world. WATCH takes positions among the elements of the last snapshot.
WATCH = """
((control, record) => {
  globalThis.watched = { control: snapshotElements[control], list: snapshotElements[record]?.parentElement };
  watched.label = watched.control?.textContent.replace(/[\\d\\s]/g, "");
  return "";
})
"""

# A control that has come to say something else, such as "Show less", must be judged anew.
PRESS = """
(({ control, label }) => {
  const isReady = control?.checkVisibility({ visibilityProperty: true }) && !control.disabled;
  if (!isReady || control.textContent.replace(/[\\d\\s]/g, "") !== label) return "";
  control.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true, composed: true }));
  return "pressed";
})(watched)
"""

SCROLL = """
(async (place) => {
  const painted = () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  const page = document.scrollingElement ?? document.documentElement, panes = [page];
  for (let each = watched.list; each; each = each.parentElement) {
    if (each !== page && /auto|scroll/.test(getComputedStyle(each).overflowY)) panes.push(each);
  }
  // An observer fires only when its element comes into sight anew.
  for (const pane of panes) pane.scrollTo({ top: 0, behavior: "instant" });
  await painted();
  if (place === "start") return "";
  for (const pane of panes) pane.scrollTo({ top: pane.scrollHeight, behavior: "instant" });
  if (place === "list" && watched.list?.isConnected) {
    const hidden = innerHeight / 2 - watched.list.getBoundingClientRect().bottom;
    if (hidden > 0) page.scrollBy({ top: -hidden, behavior: "instant" });
  }
  // A page that fits the window cannot scroll, though it would on a smaller screen.
  if (page.scrollHeight <= innerHeight) document.dispatchEvent(new Event("scroll", { bubbles: true }));
  await painted();
  return "";
})
"""

TEXTS = r"""
(() => {
  const texts = [], walker = document.createTreeWalker(document, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const text = walker.currentNode.data.replace(/\s+/g, " ").trim();
    if (text && walker.currentNode.parentElement.checkVisibility()) texts.push(text.toWellFormed());
  }
  return JSON.stringify(texts);
})()
"""

# It takes positions among the elements of the last snapshot. Some widgets listen for the mouse's button.
TURN = """
((control, option, confirm) => {
  const send = (element, Kind, ...names) => {
    const options = { bubbles: true, cancelable: true, composed: true };
    for (const name of names) element.dispatchEvent(new Kind(name, options));
  };
  const press = (element) => send(element, MouseEvent, "mousedown", "mouseup", "click");
  const element = snapshotElements[control];
  if (option === null) return press(element);
  element.selectedIndex = option;
  send(element, Event, "input", "change");
  if (confirm !== null && !element.onchange) press(snapshotElements[confirm]);
})
"""

# Finds the pane that STEP scrolls: a grid's, or else one with much room that holds no text. Gives its
# position, and the steps that lead to that room.
FIND_PANE = """
((position) => {
  const page = document.scrollingElement ?? document.documentElement, grid = snapshotElements[position];
  const scrolls = (element, axis, size) =>
    element[`scroll${size}`] > element[`client${size}`] + 2 &&
    (element === page || /auto|scroll/.test(getComputedStyle(element)[`overflow${axis}`]));
  const hasText = (element) => [...element.childNodes].some((n) => n instanceof Text && n.data.trim());
  const around = (element) => element.assignedSlot ?? element.parentElement ?? element.parentNode?.host;
  const panesOf = (axis, size) => {
    const panes = new Map();
    for (const text of snapshotElements.filter((each) => hasText(each) && each.checkVisibility())) {
      let pane = around(text), isInGrid = false;
      for (; pane && !scrolls(pane, axis, size); pane = around(pane)) isInGrid ||= pane === grid;
      if (!pane || (grid && !isInGrid && !grid.contains(text))) continue;
      if (!panes.has(pane)) panes.set(pane, []);
      panes.get(pane).push(text);
    }
    return [...panes].sort((one, other) => other[1].length - one[1].length);
  };
  let steps = 0;
  const hasRoom = ([pane, texts]) => {
    const top = pane === page ? -scrollY : pane.getBoundingClientRect().top - pane.scrollTop;
    // A tall footer is no room for records.
    const boxes = texts.map((each) => each.getBoundingClientRect()).sort((one, other) => one.top - other.top);
    let filled = boxes[0].bottom, gap = 0;
    for (const box of [...boxes, { top: top + pane.scrollHeight, bottom: 0 }]) {
      if (box.top - filled > gap) steps = Math.ceil((filled - top) / (0.9 * pane.clientHeight));
      [gap, filled] = [Math.max(gap, box.top - filled), Math.max(filled, box.bottom)];
    }
    return texts.length > 4 && gap > (pane === page ? 2 : 0.5) * pane.clientHeight;
  };
  const down = panesOf("Y", "Height").find((each) => grid || hasRoom(each))?.[0];
  globalThis.panes = { down, across: grid && panesOf("X", "Width")[0]?.[0] };
  return JSON.stringify([down ? snapshotElements.indexOf(down) : null, steps]);
})
"""

# Across first, then down. It says if the last step made more room.
STEP = """
(async ({ down, across, height }) => {
  const hasGrown = down && (panes.height = down.scrollHeight) > height + down.clientHeight / 2;
  const moves = (pane, side, place, size) => {
    if (!pane) return false;
    const before = pane[place];
    pane.scrollBy({ [side]: 0.9 * pane[size], behavior: "instant" });
    if (Math.abs(pane[place] - before) >= 1) return true;
    if (side === "left") pane.scrollTo({ left: 0, behavior: "instant" });
    return false;
  };
  const hasMoved =
    moves(across, "left", "scrollLeft", "clientWidth") || moves(down, "top", "scrollTop", "clientHeight");
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  return hasMoved ? (hasGrown ? "grown" : "moved") : "";
})(panes)
"""

REWIND = """
(async ({ down }) => {
  down?.scrollTo({ top: 0, behavior: "instant" });
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  return "";
})(panes)
"""
