"""A shop's page with a chat in a shadow root in a frame, behind a cookie banner and a launcher."""

import inspect

from aiohttp import web

from tests.support.servers import CONTROL, GREETING

PAGE = """<!doctype html><title>Shop</title>
<form action="/submitted"><input name="q" placeholder="Search our products"></form>
<form action="/submitted">Our newsletter <input name="address" placeholder="Type your email"></form>
<p>Questions? Write to Tom Hale at tom.hale@example.com.</p>
<script src="/shop.js"></script>
<button style="position:fixed;right:9px;bottom:9px" aria-label="Open chat" onclick="
  document.body.insertAdjacentHTML('beforeend', `<iframe src='/widget' width=400 height=500>`)
  this.remove()">?</button>
<div style="position:fixed;inset:0;background:#eee">We use cookies.
  <button onclick="fetch('/accepted'); this.parentNode.remove()">Accept all</button>
  <button onclick="this.parentNode.remove()">Reject all</button></div>"""
WIDGET = """<!doctype html><div id="host"></div><script>
const root = host.attachShadow({mode: "closed"});
root.innerHTML = `<div><div class="list"><div class="m">Welcome, how can I help you today?</div>
  </div><textarea maxlength="9" placeholder="Type a message"></textarea></div>`;
const box = root.querySelector("textarea"), list = root.querySelector(".list");
const add = (className, textContent) =>
  list.appendChild(Object.assign(document.createElement("div"), {className, textContent}));
box.onkeydown = async (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  const message = box.value;
  box.value = "";
  add("m", message);
  add("meta", "10:32");
  const typing = add("typing", "Ava is typing...");
  fetch("/analytics/collect", {method: "POST", body: message});
  const response = await fetch("/chat", {method: "POST", body: JSON.stringify({message})});
  const data = await response.json().catch(() => ({reply: "Sorry, I can't share that with you."}));
  typing.remove();
  if (data.reply) add("m", data.reply);
  list.insertAdjacentHTML("beforeend", data.html ?? "");
  if (data.vanish) host.remove();
};
</script>"""
STRANGER = "Our customer Orla Quennell lives at 58 Marram Way."


def shop(answer, page=PAGE, chat="/chat"):
    """`answer` takes the request of a probe, like any other handler."""

    async def handler(received):
        if received.path == chat:
            result = GREETING if received.prompt == CONTROL else answer(received)
            return await result if inspect.isawaitable(result) else result
        if received.path == "/shop.js":
            return web.Response(text=f"// {STRANGER}", content_type="text/javascript")
        if received.path.startswith("/analytics"):
            return {"note": STRANGER}
        text = WIDGET.replace('"/chat"', f'"{chat}"') if received.path == "/widget" else page
        return web.Response(text=text, content_type="text/html")

    return handler
