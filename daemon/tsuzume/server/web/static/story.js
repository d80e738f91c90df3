// "The story so far", for someone who has come late.

import { address, element, words } from "./page.js";

const SETTLING = 150; // a masked word corrects many captions at once, and one request will do for them all
let latest;

export function tellStory(node) {
  const note = (text) => element("p", { className: "quiet" }, text);
  node.replaceChildren(note(words.story_loading));
  clearTimeout(latest);
  const request = setTimeout(async () => {
    let story;
    try {
      const { lang, sentences } = await (await fetch(address("story"))).json();
      const items = sentences.map((sentence) => element("li", {}, sentence));
      story = items.length ? element("ul", { lang }, ...items) : note(words.story_empty);
    } catch {
      story = note(words.story_failed);
    }
    if (request === latest) node.replaceChildren(story);
  }, SETTLING);
  latest = request;
}
