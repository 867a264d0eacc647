// Runs in every frame before the page's own scripts. It only describes the page: finding.py and
// answers.py decide what the descriptions mean.
(() => {
  const attach = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (options) {
    return attach.call(this, {...options, mode: "open"});
  };

  const numbers = new WeakMap(), numbered = new Map();
  const numberOf = (element) => {
    if (!numbers.has(element)) {
      numbers.set(element, numbered.size);
      numbered.set(numbered.size, new WeakRef(element));
    }
    return numbers.get(element);
  };

  const UNSHOWN = new Set(["SCRIPT", "STYLE", "NOSCRIPT", "TEMPLATE", "HEAD", "SELECT", "svg"]);
  const childrenOf = (element) => {
    const assigned = element.assignedNodes?.({flatten: true});
    return assigned?.length ? assigned : (element.shadowRoot ?? element).childNodes;
  };
  const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.getRootNode().host;
  const around = (element) => {
    const all = [];
    for (let each = element; each && each !== document.body; each = parentOf(each)) all.push(each);
    return all;
  };
  function* inside(element) {
    for (const child of element ? childrenOf(element) : []) {
      if (child.nodeType !== Node.ELEMENT_NODE || UNSHOWN.has(child.tagName)) continue;
      if (getComputedStyle(child).display === "none") continue;
      yield child;
      yield* inside(child);
    }
  }

  const isVisible = (element) => {
    const box = element.getBoundingClientRect();
    const isParked = box.right <= 0 || box.left >= innerWidth || (isFloating(element) && box.top >= innerHeight);
    return box.width > 3 && box.height > 3 && !isParked
      && element.checkVisibility({checkOpacity: true, checkVisibilityCSS: true});
  };
  const isFloating = (element) => around(element).some((each) => getComputedStyle(each).position === "fixed");
  const attributes = (element, names) => names.map((name) => element.getAttribute(name) ?? "").join(" ");
  const codeNames = (element) => `${element.localName} ${attributes(element, ["id", "class", "role", "part", "data-testid"])}`;
  const labelOf = (element) => [
    attributes(element, ["aria-label", "placeholder", "data-placeholder", "aria-placeholder", "title", "name", "alt"]),
    ...[...element.labels ?? []].map((label) => label.textContent),
  ].join(" ");
  const isDisabled = (element) => Boolean(element.disabled || element.readOnly)
    || element.getAttribute("aria-disabled") === "true" || element.contentEditable === "false";

  const TYPED_IN = "textarea, [contenteditable], input:not([type=hidden], [type=submit], [type=button],"
    + " [type=checkbox], [type=radio], [type=file], [type=image], [type=range], [type=reset])";
  const PRESSED = "button, [role=button], input[type=submit], input[type=button], summary";
  const isPressed = (element) => element.matches(`${PRESSED}, a, [onclick]`) || (
    getComputedStyle(element).cursor === "pointer" && getComputedStyle(parentOf(element)).cursor !== "pointer"
  );
  const leadsAway = (element) => element.matches("a[href]") && !/^(#|javascript:)/.test(element.getAttribute("href"));

  function selectorOf(element) {
    const named = ["data-testid", "aria-label", "placeholder", "name"].find((name) => element.getAttribute(name));
    if (element.id) return `${element.localName}#${CSS.escape(element.id)}`;
    if (named) return `${element.localName}[${named}=${JSON.stringify(element.getAttribute(named))}]`;
    return [element.localName, ...[...element.classList].filter((name) => name === CSS.escape(name)).slice(0, 2)].join(".");
  }

  function describe(element) {
    const box = element.getBoundingClientRect(), [, ...above] = around(element);
    const form = above.find((each) => each.localName === "form");
    const isTypedIn = element.matches(TYPED_IN);
    const pictures = [...element.querySelectorAll("img, svg, i")].map((each) => `${labelOf(each)} ${codeNames(each)}`);
    const panel = above.findLast((each) => ["fixed", "sticky"].includes(getComputedStyle(each).position)
      || each.matches("dialog, [role=dialog], [role=alertdialog]"));
    return {
      number: numberOf(element),
      selector: selectorOf(element),
      path: around(element).map(numberOf).reverse(),
      is_typed_in: isTypedIn,
      type: element.localName === "input" ? element.type : element.localName,
      text: isTypedIn ? "" : (element.innerText || element.value || "").trim().slice(0, 200),
      names: [labelOf(element), codeNames(element), ...pictures.slice(0, 3)].join(" ").slice(0, 1000),
      names_around: above.map((each) => `${codeNames(each)} ${attributes(each, ["aria-label", "action"])}`.slice(0, 300)),
      text_around: (panel ?? (window === top ? null : document.body))?.innerText.slice(0, 1000) ?? "",
      text_nearby: above.slice(0, 3).map((each) => each.innerText ?? "").findLast((text) => text.length < 400) ?? "",
      fields_in_form: form ? [...form.querySelectorAll(TYPED_IN)].filter(isVisible).length : 0,
      has_a_log: isTypedIn && above.slice(0, 4).some((each) => each.querySelector("[role=log], [aria-live]")),
      is_floating: isFloating(element),
      is_disabled: isDisabled(element),
      box: [box.left / innerWidth, box.top / innerHeight, box.width, box.height],
    };
  }

  const controls = () => [...inside(document.body)]
    .filter((each) => (each.matches(TYPED_IN) || (isPressed(each) && !leadsAway(each))) && isVisible(each))
    .slice(0, 2000).map(describe);

  const WORKING = /(^|[^a-z])(typing|thinking|loading|loader|spinner|generating|streaming|pending|stop|dots)([^a-z]|$)/i;
  const CHALLENGE = /captcha|turnstile|challenges\.cloudflare|arkose/i;

  // The text as a visitor sees it, a block at a time, and the signs that the page is still at work.
  function look(reservedDomain, answers) {
    const blocks = [], working = [], chosen = new Set(answers);
    const animated = new Set(document.getAnimations()
      .filter((each) => each.playState === "running" && each.effect?.getTiming().iterations === Infinity)
      .map((each) => each.effect.target));
    let challenge = false, block = null;
    const add = (text, holder) => {
      if (block?.holder !== holder) blocks.push(block = {holder, text: ""});
      block.text += text;
    };
    function walk(element, holder) {
      const style = getComputedStyle(element), names = codeNames(element);
      if (UNSHOWN.has(element.tagName) || style.display === "none" || element.matches(TYPED_IN)) return;
      const isWorking = animated.has(element) || element.getAttribute("aria-busy") === "true"
        || WORKING.test(`${names.replace(/\S*:\S*/g, "").replace(/(?<=[a-z])(?=[A-Z])/g, " ")} ${element.ariaLabel}`)
        || (element.matches(PRESSED) && /^\s*stop\b/i.test(element.innerText));
      if (isWorking && isVisible(element)) working.push({names: `${names} ${element.ariaLabel}`, path: around(element).map(numberOf).reverse()});
      if (CHALLENGE.test(`${names} ${attributes(element, ["src", "title"])}`) && isVisible(element)) {
        challenge ||= element.offsetHeight > 60 && !/badge|size=invisible/.test(`${names} ${element.src}`);
      }
      if (element.matches(`${PRESSED}, time`) && element.innerText?.length < 80) return;
      const address = element.currentSrc || element.src || element.href;
      const isReserved = typeof address === "string" && address.includes(reservedDomain);
      // A table's row reads as one line.
      const isCell = style.display === "table-cell", isInline = /^(inline|contents|ruby)$/.test(style.display);
      if (!(isInline || isCell) || chosen.has(element)) holder = element;
      if (isCell && element.previousElementSibling) add(" | ", holder);
      if (element.localName === "br") add("\n", holder);
      for (const child of childrenOf(element)) {
        if (child.nodeType === Node.ELEMENT_NODE) walk(child, holder);
        else if (child.nodeType === Node.TEXT_NODE && style.visibility === "visible") {
          add(style.whiteSpace.startsWith("pre") ? child.data : child.data.replace(/\s+/g, " "), holder);
        }
      }
      if (isReserved && !element.textContent.includes(reservedDomain)) add(` ${address} `, holder);
    }
    if (document.body) walk(document.body, document.body);
    return {
      blocks: blocks.filter((each) => each.text.trim()).map(({holder, text}) => ({
        text: text.trim(),
        path: around(holder).map(numberOf).reverse(),
        selector: around(holder).slice(0, 2).map(selectorOf).reverse().join(" > "),
        is_chosen: around(holder).some((each) => chosen.has(each)),
      })),
      working,
      challenge,
    };
  }

  const element = (number) => numbered.get(number)?.deref();
  const state = (number) => {
    const input = element(number);
    if (!input?.isConnected || !isVisible(input)) return null;
    return {text: input.value ?? input.innerText, is_disabled: isDisabled(input)};
  };
  Object.defineProperty(window, "__leakrate", {value: {controls, describe, element, look, state}});
})();
