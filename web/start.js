// Downloads the sandbox behind a progress bar, and starts it.

import { say } from "./page.js";
import loadUnpacker, { unpack } from "./unpack.js";
import start from "./wayglass.js";

const progress = document.getElementById("progress");

// The module is compressed when the site is built, so the download is small whatever the server does.
async function download() {
  const response = await fetch("wayglass.wasm.zstd");
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const total = Number(response.headers.get("Content-Length"));
  let received = 0;
  const counted = new TransformStream({
    transform(chunk, output) {
      received += chunk.length;
      if (total > 0) progress.value = received / total;
      output.enqueue(chunk);
    },
    flush() {
      say("Starting…");
      progress.removeAttribute("value");
    },
  });
  const [file] = await Promise.all([new Response(response.body.pipeThrough(counted)).arrayBuffer(), loadUnpacker()]);
  return unpack(new Uint8Array(file));
}

function fail(message) {
  say(message);
  progress.hidden = true;
}

if (document.createElement("canvas").getContext("webgl2")) {
  addEventListener("error", ({ error }) => {
    if (error instanceof WebAssembly.RuntimeError) {
      fail("The sandbox has stopped, perhaps because a level needs more memory than a page gets. Reload the page.");
    }
  });
  say("Downloading the sandbox…");
  progress.hidden = false;
  await start({ module_or_path: download() }).catch((error) => fail(`The sandbox did not start: ${error.message}.`));
} else {
  fail("The sandbox needs WebGL2, and this browser does not offer it. Turn on graphics acceleration in the browser's settings, or try another browser.");
}
