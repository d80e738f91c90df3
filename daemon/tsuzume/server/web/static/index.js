// Keeps the list of channels fresh.

import { byId } from "./page.js";

const EVERY = 3000;

function refresh() {
  const request = new XMLHttpRequest(); // unlike fetch, it gives a parsed document
  request.open("GET", location.href);
  request.responseType = "document";
  request.onload = () => {
    const [shown, fresh] = [byId("channels"), request.response?.getElementById("channels")];
    const copying = !getSelection().isCollapsed;
    if (!fresh || copying || fresh.isEqualNode(shown)) return;
    const focused = shown.contains(document.activeElement) && document.activeElement.href;
    shown.replaceWith(fresh);
    [...fresh.querySelectorAll("a")].find((link) => link.href === focused)?.focus({ preventScroll: true });
  };
  request.send();
}

setInterval(() => document.hidden || refresh(), EVERY);
