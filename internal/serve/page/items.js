import { get, latest } from "./api.js";
import { choose } from "./choices.js";
import { byId, counted, make } from "./dom.js";

// pageSize is how many more items each "Show more" lists.
const pageSize = 20;

// drawItem heads the page with an item's title and id.
export function drawItem(id, fail) {
  const heading = byId("item");
  heading.dataset.id = id;
  get("items", { prefix: id, limit: 1 }).then(({ titles }) => {
    if (heading.dataset.id === id) {
      heading.replaceChildren(...named(id, titles));
      document.title = `${heading.firstChild.textContent} · seer`;
    }
  }, fail);
}

function named(id, titles = {}) {
  return Object.hasOwn(titles, id) ? [make("span.title", titles[id]), " ", make("small", id)] : [make("span.title", id)];
}

// startSearch makes the search field list the items that match it.
export function startSearch(fail) {
  const [form, search, results, list, more] = ["finder", "search", "results", "found", "more"].map(byId);
  const ask = (after = "") => get("items", { search: search.value, after, limit: pageSize });

  function pick(id) {
    results.hidden = true;
    byId("item").focus();
    choose({ item: id });
  }

  function add({ ids, titles, total }) {
    const matches = list.childElementCount + total;
    const buttons = ids.map((id) => Object.assign(make("button", ...named(id, titles)), { type: "button", value: id, onclick: () => pick(id) }));
    list.append(...buttons);
    byId("matches").textContent = matches === 0 ? "No title or id has those words." : `${list.childElementCount} of ${counted(matches, "item")}`;
    results.hidden = false;
    more.hidden = list.childElementCount === matches;
    return buttons;
  }

  function replace(found) {
    list.replaceChildren();
    add(found);
  }

  // Each answer comes with what to do with it, so that only the last one asked for is used.
  const expect = latest(([use, found]) => use(found), fail);
  const find = (use, after) => expect(ask(after).then((found) => [use, found]));
  search.oninput = search.onclick = () => find(replace);
  more.onclick = () => find((found) => add(found)[0]?.focus(), list.lastChild.value);
  form.onsubmit = (event) => {
    event.preventDefault();
    find((found) => {
      const exact = found.ids.find((id) => id.toLowerCase() === search.value.trim().toLowerCase());
      exact || found.total === 1 ? pick(exact ?? found.ids[0]) : replace(found);
    });
  };
  form.onkeydown = (event) => {
    if (event.key === "Escape") {
      event.preventDefault(); // which would empty the field, and so search again
      search.focus();
      results.hidden = true;
    }
  };
  const closeIfOutside = (event) => (results.hidden ||= !form.contains(event.target));
  document.addEventListener("click", closeIfOutside);
  document.addEventListener("focusin", closeIfOutside);
}
