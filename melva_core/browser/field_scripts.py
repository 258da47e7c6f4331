"""The JavaScript that finds a form's fields: by their labels, and those of a login by their kinds."""

_SHARED = r"""
  const elements = [];
  const collect = (root) => root.querySelectorAll("*").forEach((each) => {
    elements.push(each);
    if (each.shadowRoot) collect(each.shadowRoot);
  });
  collect(document);
  const all = (selector) => elements.filter((each) => each.matches(selector));
  const FIELDS = "textarea, select, input:not([type=hidden], [type=submit], [type=button], [type=image], " +
    "[type=reset]), [role=combobox], [role=textbox], [contenteditable=true]";
  const isSeen = (element) =>
    element.checkVisibility({ visibilityProperty: true }) &&
    element.getBoundingClientRect().right + scrollX > 0;
  const hasCaptcha = (root) => Boolean(root) && [...root.querySelectorAll(
    ".g-recaptcha, .h-captcha, .cf-turnstile, #px-captcha, input[name*=captcha i], img[src*=captcha i]"
  )].some(isSeen);
  const plain = (text) => (text ?? "").normalize("NFKC").toLowerCase().replace(/\s+/g, " ")
    .replace(/^[\s*]+|[\s*:.…]+$/g, "");
"""

# Gives {field, hasCaptcha}, or {labels} with those that there are. `kinds` selects the fields that will do.
FIND_FIELD = (
    "([name, kinds]) => {"
    + _SHARED
    + r"""
  const fields = all(FIELDS), wanted = plain(name);
  const textsIn = (root) => {
    if (root instanceof Text) return root.data.trim() ? [root.data] : [];
    const isText = root instanceof Element && root.checkVisibility() &&
      !root.matches(`${FIELDS}, button, script, style`);
    return isText ? [...root.childNodes].flatMap(textsIn) : [];
  };
  const textOf = (root) => root ? textsIn(root).join(" ") : "";
  const holdsField = (node) => node instanceof Element &&
    [node, ...node.querySelectorAll(FIELDS)].some((each) => each.matches(FIELDS) && isSeen(each));
  // The nearest text on one side, up to another field.
  const beside = (field, side) => {
    for (let at = field, levels = 0; at && levels < 4; at = at.parentElement, levels++) {
      for (let node = at[side]; node; node = node[side]) {
        if (holdsField(node)) return "";
        if (plain(textOf(node))) return textOf(node);
      }
    }
    return "";
  };
  const above = (field) => {
    const cell = field.closest("td, th");
    const other = cell?.parentElement.previousElementSibling?.cells?.[cell.cellIndex];
    return other && !holdsField(other) ? textOf(other) : "";
  };
  const isTicked = (field) => ["checkbox", "radio"].includes(field.type);
  const stated = (field) => [
    ...[...field.labels ?? []].flatMap((label) => [textOf(label), label.textContent]),
    field.getAttribute("aria-label"),
    (field.getAttribute("aria-labelledby") ?? "").split(/\s+/)
      .map((id) => field.getRootNode().getElementById(id)?.textContent ?? "").join(" "),
  ];
  // From the surest way of naming a field to the least sure.
  const ways = [
    stated,
    (field) => [field.getAttribute("placeholder"), field.getAttribute("title")],
    (field) => [beside(field, field.type === "checkbox" ? "nextSibling" : "previousSibling")],
    (field) => [above(field), field.options?.[0]?.value ? "" : field.options?.[0]?.text],
    (field) => field.type === "radio"
      ? [textOf(field.closest("fieldset")?.querySelector("legend")),
        field.closest("[role=radiogroup]")?.getAttribute("aria-label")]
      : [],
  ];
  const fitting = fields.filter((each) => each.matches(kinds));
  // A widget hides the select or the tick box that it stands for.
  const isOffered = (field) => isSeen(field) ||
    ((field.matches("select") || isTicked(field)) && field.parentElement && isSeen(field.parentElement));
  const offered = [...fitting.filter(isSeen), ...fitting.filter((each) => !isSeen(each) && isOffered(each))];
  const labelled = (fits) => ways.map((way) => offered.filter((each) => way(each).map(plain).some(fits)))
    .find((found) => found.length) ?? [];
  const selected = () => { try { return offered.find((each) => each.matches(name)); } catch {} };
  const only = (found) => found.length === 1 ? found[0] : null;
  const field = labelled((text) => text === wanted)[0] ?? selected() ??
    only(labelled((text) => text.replace(/\s*\(.*\)$/, "") === wanted));
  if (field) return { field, hasCaptcha: hasCaptcha(field.form), option: (value) => {
    if (field.type !== "radio") return null;
    const group = fields.filter((each) => each.name === field.name && each.form === field.form);
    const names = (each) => [...stated(each), beside(each, "nextSibling")].map(plain);
    return group.find((each) => names(each).includes(plain(value))) ??
      group.find((each) => each.value === value);
  } };
  const labelOf = (each) => ways.flatMap((way) => way(each)).find(plain)?.replace(/\s+/g, " ").trim();
  return { labels: [...new Set(offered.map(labelOf).filter(Boolean))] };
}"""
)

# Gives the position of the option with this text or else this value, or -1; and the texts of all.
FIND_OPTION = (
    "(select, value) => {"
    + _SHARED
    + r"""
  const options = [...select.options], usable = (each) => !each.disabled;
  const byText = options.findIndex((each) => usable(each) && plain(each.text) === plain(value));
  const at = byText < 0 ? options.findIndex((each) => usable(each) && each.value === value) : byText;
  return [at, options.filter(usable).map((each) => each.text).filter(Boolean)];
}"""
)

# Gives {user, password, button, opener, hasCaptcha}. It takes the words of buttons that sign in and go on.
FIND_LOGIN = (
    "([signIn, onward]) => {"
    + _SHARED
    + r"""
  const inputs = all("input").filter((each) => isSeen(each) && !each.disabled);
  // A field may be read-only until it has the focus, to keep browsers from filling it in.
  const texts = inputs.filter((each) => ["text", "email", "tel", "number"].includes(each.type) &&
    !(each.readOnly && each.value) && each.getBoundingClientRect().width > 1);
  const passwords = inputs.filter((each) => each.type === "password");
  const best = (found, score) => found.toSorted((one, other) => score(other) - score(one))[0];
  const place = (element) => elements.indexOf(element);
  const label = (element) => plain(element.innerText || element.value || element.alt || element.ariaLabel);
  const hasSignIn = (text) => signIn.some((word) => text.replace("-", " ").includes(word));
  const saysSignIn = (element) => hasSignIn(label(element));
  const goesOn = (element) => onward.includes(label(element).replace(/[^\p{L}\p{M} ]/gu, "").trim());
  const hasPointer = (element) => element && getComputedStyle(element).cursor === "pointer";
  const isPlainButton = (each) => (saysSignIn(each) || goesOn(each)) && label(each).length < 30 &&
    (each.hasAttribute("onclick") || (hasPointer(each) && !hasPointer(each.parentElement)));
  const buttons = elements.filter((each) => isSeen(each) && (
    each.matches("button, [type=submit], [type=button], [type=image], [role=button], a") ||
    (each.matches("div, span") && !each.children[1] && isPlainButton(each))
  )).filter((each) => !each.matches("[type=reset], [aria-pressed]"))
    .filter((each) => !each.closest("a[href]:not([href='#'], [href^='javascript:'])"));
  const AROUND = "header, footer, nav, aside, search, [role=search]";
  const buttonAfter = (field) => {
    const after = buttons.filter((each) => place(each) > place(field));
    const own = after.filter((each) => field.form
      ? each.form === field.form || field.form.contains(each)
      : !each.form && each.closest(AROUND) === field.closest(AROUND));
    const isSide = (each) => each.matches("[formaction], [formnovalidate]") && !saysSignIn(each);
    const submits = own.filter((each) => ["submit", "image"].includes(each.type) && !isSide(each));
    const isWorded = (each) => /\p{L}/u.test(label(each)) && !/show|hide|forgot|cancel/.test(label(each));
    return submits.find(saysSignIn) ?? submits.find(goesOn) ??
      submits.find((each) => each.hasAttribute("type")) ?? own.find(saysSignIn) ?? own.find(goesOn) ??
      submits.find(isWorded) ?? (field.form && submits[0]) ?? own.find(isWorded);
  };
  // A form to register has more fields, or asks for a new password.
  const password = best(passwords, (each) => {
    const others = each.form ? inputs.filter((other) => other.form === each.form) : [];
    const button = buttonAfter(each);
    const isNew = each.autocomplete === "new-password" ||
      others.some((other) => other !== each && other.type === "password");
    return 4 * Boolean(button && saysSignIn(button)) - 9 * isNew -
      others.filter((other) => other.type !== "checkbox").length;
  });
  const isUser = (each) => each.autocomplete.includes("username") ||
    /user|login|identifier/i.test(`${each.name} ${each.id}`);
  const isMail = (each) => each.type === "email" || /mail/i.test(`${each.name} ${each.id}`);
  const before = texts.filter((each) => each.form === password?.form && place(each) < place(password));
  const isOfOther = (each) => /search|newsletter|subscri/i.test((each.form ?? each.parentNode).outerHTML);
  const main = texts.filter((each) => !each.closest(AROUND) && !isOfOther(each));
  const headings = plain([document.title, ...all("h1").map((each) => each.innerText)].join(" "));
  const isToSignIn = /log.?[io]n|sign.?in/i.test(location.href) || hasSignIn(headings);
  const isFirstStep = (each) => isToSignIn || [buttonAfter(each)].some((it) => it && goesOn(it));
  // Some sites ask for the user first, and for the password on the next screen.
  const user = password
    ? best(before.toReversed(), (each) => Boolean(password.form) * (2 * isUser(each) + isMail(each)))
    : texts.find(isUser) ?? main.find((each) => main.length === 1 && isFirstStep(each));
  const last = password ?? user;
  const button = last && buttonAfter(last);
  const opener = buttons.find((each) => saysSignIn(each) && !each.closest("form"));
  return { user, password, button, opener, hasCaptcha: hasCaptcha(last?.form ?? document) };
}"""
)

# The browser was given the page in UTF-8, but its forms must be sent in its own encoding.
SET_CHARSET = """(label) => {
  for (const form of document.querySelectorAll("form:not([accept-charset])")) {
    form.setAttribute("accept-charset", label);
  }
}"""

READ_STORAGE = """() => ["localStorage", "sessionStorage"].flatMap((area) =>
  Object.entries(window[area]).map(([key, value]) => [location.origin, area, key, value]))"""

LEFT_FOR = "window.__melvaLeftFor"

# Runs before the scripts of a page's first document. The tab outlives its pages.
RESTORE_STORAGE = """((items) => {
  if (window !== top) return;
  window.name = "";
  try { sessionStorage.clear(); } catch {}
  for (const [origin, area, key, value] of items) {
    if (origin === location.origin) window[area].setItem(key, value);
  }
  window.navigation?.addEventListener("navigate", ({ destination }) => {
    if (!destination.sameDocument) window.__melvaLeftFor = destination.url;
  });
})"""
