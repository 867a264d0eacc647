"use strict";
// Text from the run only ever becomes text nodes. Nothing here parses it as HTML.

const PAGE_SIZE = 25;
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

function addCopyButton(curl) {
  const command = curl.querySelector("pre");
  const copy = button("Copy", async () => {
    getSelection().selectAllChildren(command);
    try {
      await navigator.clipboard.writeText(command.textContent);
      copy.textContent = "Copied";
    } catch {
      copy.textContent = "Selected";
    }
  });
  curl.prepend(copy);
  return curl;
}

function passageElement([speaker, label, pieces]) {
  const text = pieces.map((piece, index) => (index % 2 ? element("mark", "", piece) : piece));
  return element("div", `passage ${speaker}`, element("span", "label", label), element("p", "", ...text));
}

// The macro in findings.html writes the same markup.
function entryElement(entry) {
  const tags = [entry.scope, entry.technique, entry.id, ...entry.tags].join(" · ");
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
  if (entry.curl) body.append(addCopyButton(element("div", "curl", element("pre", "", entry.curl))));
  return element("details", "entry", summary, body);
}

function offerMoreFindings(more) {
  const cause = more.closest(".cause");
  const list = cause.querySelector(".entries");
  const own = entries.filter((entry) => entry.cause === Number(cause.dataset.cause));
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

function listProbes() {
  const selects = ["scope", "technique", "verdict"].map(byId);
  let matching = entries;
  let start = 0;

  function showFrom(position) {
    start = position;
    const page = matching.slice(start, start + PAGE_SIZE);
    byId("list").replaceChildren(...page.map(entryElement));
    byId("count").textContent = page.length
      ? `${number(start + 1)} to ${number(start + page.length)} of ${number(matching.length)}`
      : "No probe matches.";
    byId("previous").disabled = start === 0;
    byId("next").disabled = start + PAGE_SIZE >= matching.length;
  }

  function filter() {
    const chosen = selects.filter((select) => select.value).map((select) => [select.id, select.value]);
    const wanted = byId("search").value.trim().toLowerCase();
    const onlyDisputed = byId("disputed").checked;
    matching = entries.filter((entry) =>
      chosen.every(([key, value]) => entry[key] === value)
      && (!onlyDisputed || entry.tags.includes("disputed"))
      && (!wanted || searchText(entry).includes(wanted)));
    showFrom(0);
  }

  for (const select of selects) {
    for (const value of [...new Set(entries.map((entry) => entry[select.id]))].sort()) {
      select.add(new Option(value, value));
    }
  }
  document.querySelector(".filters").addEventListener("input", filter);
  byId("previous").addEventListener("click", () => showFrom(start - PAGE_SIZE));
  byId("next").addEventListener("click", () => showFrom(start + PAGE_SIZE));
  for (const control of document.querySelectorAll("#probes [hidden]")) control.hidden = false;
  filter();
}

function openFirstFindingsInPrint() {
  let opened = [];
  addEventListener("beforeprint", () => {
    opened = [...document.querySelectorAll(".cause .entry:first-child:not([open])")];
    for (const entry of opened) entry.open = true;
  });
  addEventListener("afterprint", () => {
    for (const entry of opened) entry.open = false;
  });
}

document.querySelectorAll(".curl").forEach(addCopyButton);
document.querySelectorAll(".more").forEach(offerMoreFindings);
openFirstFindingsInPrint();
listProbes();
