// The box with a word's details. It stays while the pointer or the focus is on the word or on the box.
const TIP_MARGIN = 8, TIP_LINGER_MS = 250;
const tip = byId("tip");
let tipOwner;

function hideTip() {
  tip.hidden = true;
}

// Waits a moment, so that the pointer can cross from the word to the box.
function hideTipIfLeft() {
  setTimeout(() => [tip, tipOwner].some((node) => node?.matches(":hover, :focus")) || hideTip(), TIP_LINGER_MS);
}

// Puts the box under its word, or over it if it fits better there. What still does not fit scrolls.
function placeTip() {
  const word = tipOwner.getBoundingClientRect(), { offsetWidth: width, clientHeight: height } = document.documentElement;
  const below = height - word.bottom - TIP_MARGIN, above = word.top - TIP_MARGIN;
  tip.style.maxHeight = `${Math.min(Math.max(below, above), height - 2 * TIP_MARGIN)}px`;
  const top = tip.offsetHeight <= below || below >= above ? word.bottom : word.top - tip.offsetHeight;
  const within = (start, size, room) => `${Math.max(TIP_MARGIN, Math.min(start, room - size - TIP_MARGIN))}px`;
  Object.assign(tip.style, { left: within(word.left, tip.offsetWidth, width), top: within(top, tip.offsetHeight, height) });
}

function attachTip(node, content) {
  const open = () => {
    if (!tip.hidden && tip.matches(":focus")) return;  // its text is being selected
    tipOwner = node;
    tip.replaceChildren(...content());
    tip.hidden = false;
    placeTip();
  };
  for (const name of ["mouseenter", "focus", "click"]) node.addEventListener(name, open);
  for (const name of ["mouseleave", "blur"]) node.addEventListener(name, hideTipIfLeft);
  node.tabIndex = 0;
  node.setAttribute("aria-describedby", "tip");
}

function followTipOwner() {
  if (tip.hidden) return;
  const { top, bottom } = tipOwner.getBoundingClientRect();
  if (bottom < 0 || top > innerHeight) hideTip();
  else placeTip();
}

tip.onmouseleave = tip.onblur = hideTipIfLeft;
addEventListener("keydown", ({ key }) => key === "Escape" && hideTip());
for (const name of ["scroll", "resize"]) addEventListener(name, followTipOwner, { capture: true });
