// Shows what an import would store, whenever the file or an option changes.

const form = document.querySelector("form[data-preview]");
const place = document.getElementById(form.dataset.preview);
const { file, name } = form.elements;
let request;

function say(text, kind) {
  place.replaceChildren(Object.assign(document.createElement("p"), { className: `notice ${kind}`, textContent: text }));
}

// A corrected file has its old name, and choosing it again must count as a change.
file.addEventListener("click", () => {
  request?.abort();
  file.value = "";
  place.replaceChildren();
});

form.addEventListener("change", async ({ target }) => {
  if (target === name || !file.files.length) return;
  request?.abort();
  const { signal } = (request = new AbortController());
  const body = new FormData(form);
  body.set("preview", "1");
  say("Reading…", "info");
  try {
    const response = await fetch(location.pathname, { method: "POST", body, signal, redirect: "error" });
    if (response.ok) place.innerHTML = await response.text();
    else say(response.status === 413 ? "The upload is too large." : `No preview: error ${response.status}.`, "error");
  } catch {
    if (!signal.aborted) say("No preview. Reload the page, and choose the file again.", "error");
  }
});
