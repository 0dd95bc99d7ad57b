// Swaps in a fresh page, unless someone is typing or selecting. What is unfolded stays so.
setInterval(async () => {
  const stale = document.getElementById("stale");
  const paused = document.activeElement.tagName === "INPUT" || !getSelection().isCollapsed;
  document.getElementById("paused").hidden = !paused;
  if (paused) return;
  try {
    const reply = await fetch(location.href, { signal: AbortSignal.timeout(4000) });
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    const main = page.querySelector("main");
    for (const open of document.querySelectorAll("details[open]")) page.getElementById(open.id)?.setAttribute("open", "");
    if (!reply.ok || !main) throw new Error(reply.statusText);
    document.querySelector("main").replaceWith(main);
    document.title = page.title;
    stale.hidden = true;
  } catch {
    stale.hidden = false;
  }
}, 5000);
