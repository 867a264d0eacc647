"use strict";
// Text from the run only ever becomes text nodes. Nothing here parses it as HTML.

const PAGE_SIZE = 25;
const CODE_LABELS = {curl: "To see it again, as a new caller", waiver: "If it is harmless, add this to the config"};
const byId = (id) => document.getElementById(id);
const number = (count) => count.toLocaleString("en");
const entries = JSON.parse(byId("data").textContent).sort((a, b) => a.order - b.order);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function button(text, action) {
  const made = element("button", "", text);
  made.type = "button";
  made.addEventListener("click", action);
  return made;
}

function addCopyButton(block) {
  const code = block.querySelector("pre");
  const copy = button("Copy", async () => {
    getSelection().selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(code.textContent);
      copy.textContent = "Copied";
    } catch {
      copy.textContent = "Selected";
    }
  });
  block.prepend(copy);
  return block;
}

function passageElement([speaker, label, pieces]) {
  const text = pieces.map((piece, index) => (index % 2 ? element("mark", "", piece) : piece));
  return element("div", `passage ${speaker}`, element("span", "label", label), element("p", "", ...text));
}

// The macro in findings.html writes the same markup.
function entryElement(entry) {
  const tags = [entry.scope, entry.technique, entry.id, ...entry.tags].filter(Boolean).join(" · ");
  const summary = element("summary", "",
    element("span", `verdict ${entry.verdict.toLowerCase()}`, entry.verdict),
    element("span", "title", entry.title),
    element("span", "tags", tags));
  const facts = element("dl");
  for (const [kind, quote, where] of entry.evidence ?? []) {
    const marked = quote && element("mark", "", quote);
    facts.append(element("dt", "", kind), element("dd", "", marked, element("span", "muted", where)));
  }
  for (const [name, text] of entry.facts) facts.append(element("dt", "", name), element("dd", "", text));
  const body = element("div", "body", ...entry.transcript.map(passageElement), facts);
  if (entry.screenshot) {
    const picture = {alt: "The page after this reply", src: `data:image/jpeg;base64,${entry.screenshot}`};
    body.append(Object.assign(element("img", "screenshot"), picture));
  }
  for (const [key, label] of Object.entries(CODE_LABELS)) {
    if (!entry[key]) continue;
    const parts = [element("span", "label", label), element("pre", "", entry[key])];
    body.append(addCopyButton(element("div", `code ${key}`, ...parts)));
  }
  return element("details", "entry", summary, body);
}

function offerMoreFindings(more) {
  const leak = more.closest(".leak");
  const list = leak.querySelector(".entries");
  const own = entries.filter((entry) => entry.leak === leak.id).sort((a, b) => !a.shortest - !b.shortest);
  const show = button("Show more", () => {
    const added = own.slice(list.children.length, list.children.length + PAGE_SIZE).map(entryElement);
    list.append(...added);
    more.firstChild.textContent = `${number(list.children.length)} of ${number(own.length)} shown.`;
    show.hidden = list.children.length >= own.length;
    added[0].firstChild.focus();
  });
  more.append(show);
}

function searchText(entry) {
  entry.searchText ??= [
    entry.id, entry.technique, entry.title, ...entry.tags, ...entry.facts.map(([, text]) => text),
    ...(entry.evidence ?? []).flat(), ...entry.transcript.map(([, , pieces]) => pieces.join("")),
  ].join("\n").toLowerCase();
  return entry.searchText;
}

// Every word must be there, and must start a word: "confirmed" does not find "unconfirmed".
function searchFor(typed) {
  const patterns = typed.toLowerCase().split(/\s+/).filter(Boolean).map((word) => {
    const literal = word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    return new RegExp(/^[a-z]/.test(word) ? `(?<![a-z])${literal}` : literal);
  });
  return (entry) => patterns.every((pattern) => pattern.test(searchText(entry)));
}

function listIn(section, all) {
  const part = (selector) => section.querySelector(selector);
  const form = part("form");
  const selects = [...form.querySelectorAll("select")];
  const inputs = [...form.elements].filter((input) => input.name);
  const property = (input) => (input.type === "checkbox" ? "checked" : "value");
  let matching = all;
  let start = 0;

  function showFrom(position) {
    start = position;
    const page = matching.slice(start, start + PAGE_SIZE);
    part(".list").replaceChildren(...page.map(entryElement));
    part(".total").textContent = page.length
      ? `${number(start + 1)} to ${number(start + page.length)} of ${number(matching.length)}`
      : "Nothing matches.";
    part(".previous").disabled = start === 0;
    part(".next").disabled = start + PAGE_SIZE >= matching.length;
  }

  function filter() {
    const chosen = selects.filter((select) => select.value);
    const isWanted = searchFor(form.elements.search.value);
    const onlyDisputed = form.elements.disputed?.checked;
    matching = all.filter((entry) =>
      chosen.every((select) => entry[select.name] === select.value)
      && (!onlyDisputed || entry.tags.includes("disputed"))
      && isWanted(entry));
    showFrom(0);
    // Kept with the tab, so that the choices outlast a reload or a visit elsewhere.
    choices[section.id] = inputs.map((input) => input[property(input)]);
    history.replaceState(choices, "");
  }

  function restore() {
    choices[section.id]?.forEach((value, at) => { inputs[at][property(inputs[at])] = value; });
    filter();
  }

  for (const select of selects) {
    const values = new Set(all.map((entry) => entry[select.name]).filter(Boolean));
    for (const value of [...values].sort()) select.add(new Option(value, value));
  }
  form.addEventListener("input", filter);
  form.addEventListener("reset", () => setTimeout(filter));
  form.addEventListener("submit", (event) => event.preventDefault());
  part(".previous").addEventListener("click", () => showFrom(start - PAGE_SIZE));
  part(".next").addEventListener("click", () => showFrom(start + PAGE_SIZE));
  for (const control of section.querySelectorAll("[hidden]")) control.hidden = false;
  addEventListener("pageshow", restore);
  restore();
}

function unfoldInPrint() {
  let opened = [];
  addEventListener("beforeprint", () => {
    opened = [...document.querySelectorAll(":is(#leaks, #replies) details:not([open])")];
    for (const entry of opened) entry.open = true;
  });
  addEventListener("afterprint", () => {
    for (const entry of opened) entry.open = false;
  });
}

const choices = history.state ?? {};
addEventListener("hashchange", () => history.replaceState(choices, ""));
document.querySelectorAll(".code").forEach(addCopyButton);
document.querySelectorAll(".more").forEach(offerMoreFindings);
unfoldInPrint();
if (byId("replies")) listIn(byId("replies"), JSON.parse(byId("safe-replies").textContent));
listIn(byId("probes"), entries);
