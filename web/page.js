// What the sandbox asks of the browser. `sandbox/shared/platform/web.rs` declares the same functions.

const element = (id) => document.getElementById(id);

/** Covers the sandbox with a message. */
export function say(message) {
  element("message").textContent = message;
  element("status").hidden = false;
}

export function showSandbox() {
  element("status").hidden = true;
  element("sandbox").focus();
}

export const address = () => location.href;

export function setFragment(fragment) {
  if (location.hash !== `#${fragment}`) history.replaceState(null, "", `#${fragment}`);
}

// Only the user changes the fragment in a way that sends this event.
addEventListener("hashchange", () => location.reload());

export function setTitle(title) {
  document.title = title;
}

export function setUnsaved(hasUnsavedEdits) {
  onbeforeunload = hasUnsavedEdits ? (event) => event.preventDefault() : null;
}

export function download(name, contents) {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    prompt("The browser does not let the page copy this. Copy it from here:", text);
  }
}

// A browser that blocks storage throws.
export function recall(key) {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

export function remember(key, text) {
  try {
    localStorage.setItem(key, text);
    return true;
  } catch {
    return false;
  }
}

const givenFiles = [];

// Files that are given together must reach the sandbox in the same frame, since one may name the others.
async function receive(files) {
  const read = async (file) => ({ name: file.name, contents: new Uint8Array(await file.arrayBuffer()) });
  try {
    givenFiles.push(...(await Promise.all(Array.from(files, read))));
  } catch (error) {
    alert(`That cannot be read. If it is a folder, drop the files that are in it. (${error.message})`);
  }
}

export const takeFile = () => givenFiles.shift();
export const chooseFiles = () => element("files").click();

element("files").addEventListener("change", ({ target }) => {
  receive(target.files);
  target.value = "";
});
addEventListener("dragover", (event) => {
  event.preventDefault();
  element("drop").hidden = false;
});
addEventListener("dragleave", () => (element("drop").hidden = true));
addEventListener("drop", (event) => {
  event.preventDefault();
  element("drop").hidden = true;
  receive(event.dataTransfer.files);
});

// The browser tests define `wayglassState` before the page loads.
export const isTested = () => "wayglassState" in window;
export const publishState = (state) => (window.wayglassState = state);
