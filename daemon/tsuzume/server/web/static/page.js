// What every page needs. Text reaches the document only as text nodes, never as markup.

export const facts = JSON.parse(document.getElementById("facts").textContent);
export const words = facts.words;
export const query = new URLSearchParams(location.search);

export const byId = (id) => document.getElementById(id);
export const fill = (phrase, value) => phrase.replace("{}", () => value);
export const clock = () => performance.now() / 1000;

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** A route's address for this channel, with the page's own token. Parameters with no value are left out. */
export function address(route, parameters = {}) {
  const url = new URL(`/${route}/${encodeURIComponent(facts.channel)}`, location.href);
  for (const [name, value] of Object.entries({ token: query.get("token"), ...parameters })) {
    if (value !== null && value !== undefined) url.searchParams.set(name, value);
  }
  return url;
}

export function showStatus(state) {
  const status = byId("status");
  if (status.dataset.state === state) return;
  status.dataset.state = state;
  status.textContent = words[state];
}

/** Keep a scroller at its end as it grows, until the reader scrolls up. Returns a function that goes back there. */
export function followEnd(scroller, onChange = () => {}) {
  let following = true;
  let top = 0;
  const toEnd = () => {
    scroller.scrollTop = scroller.scrollHeight;
    top = scroller.scrollTop;
  };
  scroller.addEventListener("scroll", () => {
    const atEnd = scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop < 8;
    following = atEnd || (following && scroller.scrollTop >= top);
    top = scroller.scrollTop;
    onChange(following);
  });
  const observer = new ResizeObserver(() => following && toEnd());
  observer.observe(scroller);
  observer.observe(scroller.firstElementChild);
  return toEnd;
}
