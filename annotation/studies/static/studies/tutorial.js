// The tutorial is plain forms. This gives it the keys of the real page.

import { digitOf } from "./keys.js";

document.addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  document.querySelector(`#keys button[value="${digitOf(event)}"]`)?.click();
});
