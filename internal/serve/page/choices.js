// The page's choices live in the address's fragment, and the page is drawn from there.
// So a view can be linked to, reloaded and gone back to, and no user's id reaches a log.
export const chosen = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

// choose changes some choices, of which null removes one. Choosing the same again draws the page again.
export function choose(changes) {
  const choices = Object.entries({ ...chosen(), ...changes }).filter(([, value]) => value !== null);
  const before = location.hash;
  location.hash = new URLSearchParams(choices);
  if (location.hash === before) {
    dispatchEvent(new Event("hashchange"));
  }
}

// demand returns the chosen aspects, as a Map from name to sentences.
export function demand() {
  const parts = (chosen().aspects ?? "").split(",").filter(Boolean).map((part) => part.split(":"));
  return new Map(parts.map(([name, n]) => [name, Number(n) || 1]));
}

// chooseAspect sets the sentences wanted on one aspect, which may be none.
export function chooseAspect(name, sentences) {
  const wanted = [...demand().set(name, sentences)].filter(([, n]) => n > 0);
  choose({ aspects: wanted.map((pair) => pair.join(":")).join(",") || null });
}
