"use strict";
const byId = (id) => document.getElementById(id);

// Corpus text reaches a page only through here, as text nodes and never as markup.
function make(name, className, ...children) {
  const node = document.createElement(name);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

// Returns the browser's storage, or one that lasts until the page is closed if that is refused.
function storageOr(name) {
  try {
    window[name].setItem("semproj", "");
    window[name].removeItem("semproj");
    return window[name];
  } catch {
    const held = new Map();
    return {
      isTemporary: true,
      getItem: (key) => held.get(key) ?? null,
      setItem: (key, value) => held.set(key, value),
      removeItem: (key) => held.delete(key),
    };
  }
}

function unpack(node) {
  const text = atob(node.textContent), bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
}

const lookUp = (object, key) => (Object.hasOwn(object, key) ? object[key] : undefined);
