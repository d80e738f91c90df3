// A viewer's choices: from the address if it has them, or else as they were last time.

import { query } from "./page.js";

const KEY = "tsuzume.view";

// A browser that blocks site data throws at any use of storage. The choices then last as long as the page.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

/** Tick the form's radio buttons, and call `apply` with their values now and at each change. */
export function keepPreferences(form, defaults, apply) {
  const saved = withStorage((storage) => JSON.parse(storage.getItem(KEY))) ?? {};
  for (const [name, usual] of Object.entries(defaults)) {
    // A value that no button has changes nothing.
    for (const value of [usual, saved[name], query.get(name)]) form.elements[name].value = value ?? "";
  }
  const chosen = () => Object.fromEntries(new FormData(form));
  form.addEventListener("change", ({ target }) => {
    saved[target.name] = target.value;
    withStorage((storage) => storage.setItem(KEY, JSON.stringify(saved)));
    if (query.has(target.name)) {
      query.set(target.name, target.value);
      history.replaceState(null, "", `?${query}`);
    }
    apply(chosen());
  });
  apply(chosen());
}
