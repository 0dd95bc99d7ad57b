// inspectPage returns what is wrong with the page on show, as sentences. The browser tests run it on every kind of page.
async function inspectPage(screenWidth) {
  const closed = [...document.querySelectorAll("details:not([open])")];
  closed.forEach(fold => { fold.open = true; });
  const faults = [...faultsOfContent(screenWidth), ...(window.axe ? await faultsOfAccessibility() : [])];
  closed.forEach(fold => { fold.open = false; });
  return faults;
}

// faultsOfAccessibility runs axe-core. It leaves out the later rows of tables, which are like the first, and take most of the time.
async function faultsOfAccessibility() {
  const { violations } = await axe.run({ exclude: "tr:nth-child(n + 13)" }, { resultTypes: ["violations"] });
  return violations.map(({ id, nodes }) => `axe-core: ${id} at ${nodes[0].html.slice(0, 150)}: ${nodes[0].failureSummary}`);
}

function faultsOfContent(screenWidth) {
  const faults = [];
  const all = selector => [...document.querySelectorAll(selector)];

  if (!document.querySelector("h1")) faults.push("it has no heading");
  if (document.documentElement.scrollWidth > screenWidth) faults.push("it scrolls sideways");
  if (all(".panel").some(panel => panel.scrollWidth > panel.clientWidth + 1)) faults.push("a table is cut off");
  if (all("#top a").some(link => link.getBoundingClientRect().right > screenWidth)) faults.push("the header is cut off");
  if (document.querySelector("img, main script")) faults.push("a name has become markup");
  if (/\p{Bidi_Control}/u.test(document.title + document.body.innerText)) faults.push("a name can reverse its line");
  if (performance.getEntriesByType("resource").some(loaded => !loaded.name.startsWith(location.origin))) faults.push("it loads from elsewhere");

  const isSignedIn = document.querySelector("#signed-in");
  const cluster = isSignedIn && new URL(location).searchParams.get("cluster");
  if (cluster && !document.title.includes(cluster)) faults.push("its title lacks the cluster");
  for (const link of cluster ? all("main a[href], nav a, footer a") : []) {
    const address = new URL(link.getAttribute("href"), location);
    if (address.origin === location.origin && !address.searchParams.has("cluster")) faults.push(`the link ${address} drops the cluster`);
  }

  // A time of day is followed by its zone, unless it is on an axis, or the heading names the zone for the whole page.
  const time = /\d [A-Z][a-z]{2} \d\d:\d\d(:\d\d)?(?![:\d]| UTC)/.exec(all("main :is(p, td, li, dd)").map(e => e.innerText).join("\n"));
  if (time && !document.querySelector("h1").innerText.includes("UTC")) faults.push(`the time ${time[0]} has no zone`);

  faults.push(...brokenWords(screenWidth).map(word => `${word} is broken in the middle`));
  return faults;
}

// brokenWords returns the words and ids that lie on two lines, although one line of the screen has room for them.
// On a phone, a linked name that is longer than a line must scroll.
function brokenWords(screenWidth) {
  const range = document.createRange();
  const piecesOf = (text, start, length) => {
    range.setStart(text, start);
    range.setEnd(text, start + length);
    return [...range.getClientRects()];
  };
  const isBroken = pieces => new Set(pieces.map(piece => piece.top)).size > 1;
  const broken = new Set();
  const texts = document.createTreeWalker(document.getElementById("page"), NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode;
    const isName = text.parentElement.matches("a, bdi") && !/\s/.test(text.data);
    const canScroll = isName && screenWidth < 600 && /(applications|nodes|queues|users)\//.test(text.parentElement.href ?? "");
    for (const token of text.data.matchAll(/\S+/g)) {
      const pieces = piecesOf(text, token.index, token[0].length);
      const hasRoom = pieces.reduce((sum, piece) => sum + piece.width, 0) < 0.75 * screenWidth;
      if (!hasRoom && !canScroll || !isBroken(pieces)) continue;
      // Plain words may break after a hyphen or a slash, and names may not.
      const words = [...token[0].matchAll(/\w[\w.]*\w/g)];
      if (isName || words.some(word => isBroken(piecesOf(text, token.index + word.index, word[0].length)))) broken.add(token[0]);
    }
  }
  return [...broken];
}
