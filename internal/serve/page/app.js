// The page's choices live in the address's fragment, so that a view can be
// linked to, and no user's id reaches a log that way.
import { get, latest, post, setToken } from "./api.js";
import { byId, counted, make, spoken } from "./dom.js";
import { explanation } from "./explanation.js";
import { treeRows } from "./tree.js";

const suggestions = 200;
const unauthorized = 401;

const demand = new Map();
const columns = [column("user", "For this user"), column("versus", "And for this one")];
const fields = { item: byId("item"), user: columns[0].user, versus: columns[1].user, substitute: byId("substitute"), solver: byId("solver") };
let model, tree;

function column(id, heading) {
  const section = byId("column").content.firstElementChild.cloneNode(true);
  const [label, user, list, own, answer] = ["label", ".user", "datalist", "textarea", ".answer"].map((s) => section.querySelector(s));
  label.textContent = heading;
  label.htmlFor = user.id = id;
  list.id = `${id}-list`;
  user.setAttribute("list", list.id);
  user.oninput = () => model.reviewer_ids && suggest("users", user);
  user.onchange = own.onchange = explain;
  byId("columns").append(section);
  const show = (...elements) => {
    answer.replaceChildren(...elements);
    answer.ariaBusy = false;
  };
  const expect = latest((e) => show(...explanation(e, model.has_review_texts)), (error) => show(make("p.error", error.message)));
  return { user, own, answer, expect };
}

// suggest offers the ids that start with what has been typed.
async function suggest(path, input, prefix = input.value) {
  const { ids } = await get(path, { prefix, limit: suggestions });
  input.list.replaceChildren(...ids.map((id) => new Option(id)));
  return ids;
}

// offerAllItems empties the item's field while it has the focus, since a browser
// lists only the suggestions that match what is in it.
function offerAllItems() {
  const input = fields.item;
  if (document.activeElement === input) {
    return;
  }
  const { value, placeholder } = input;
  Object.assign(input, { value: "", placeholder: value || placeholder });
  suggest("items", input);
  const leave = new AbortController();
  input.addEventListener("change", () => input.blur(), leave);
  input.addEventListener("blur", () => {
    Object.assign(input, { value: input.value || value, placeholder });
    leave.abort();
  }, leave);
}

function explain() {
  const chosen = [...demand].map(([name, n]) => (n > 1 ? `${spoken(name)} ×${n}` : spoken(name)));
  byId("demand").textContent = chosen.length > 0 ? `Chosen: ${chosen.join(", ")}.` : "Tick some, or let each user’s own interests decide.";
  byId("automatic").hidden = chosen.length === 0;
  saveChoices();
  for (const { user, own, answer, expect } of columns) {
    answer.ariaBusy = true;
    expect(post("explain", {
      user: user.value.trim(), item: fields.item.value.trim(), demand: Object.fromEntries(demand),
      reviews: own.value.trim() ? [{ text: own.value }] : [],
      substitute: fields.substitute.value, solver: fields.solver.value, sources: true,
    }));
  }
}

function drawTree() {
  const change = (name, sentences) => {
    sentences > 0 ? demand.set(name, sentences) : demand.delete(name);
    explain();
  };
  byId("tree").replaceChildren(...(tree ? treeRows(tree, demand, byId("filter").value, change) : []));
}

const setTree = (root) => {
  tree = root;
  drawTree();
};
const showTree = latest(setTree, () => setTree(null)); // the columns say what is wrong

function showItem() {
  showTree(get("aspects", { item: fields.item.value.trim() }));
  explain();
}

function saveChoices() {
  const choices = new URLSearchParams(Object.entries(fields).map(([key, field]) => [key, field.value]));
  choices.set("aspects", [...demand].map(([name, n]) => `${name}:${n}`).join(","));
  history.replaceState(null, "", `#${choices}`);
}

function loadChoices(defaults) {
  const choices = new URLSearchParams(location.hash.slice(1));
  for (const [key, field] of Object.entries(fields)) {
    field.value = choices.get(key) ?? defaults[key] ?? "";
  }
  demand.clear();
  for (const part of (choices.get("aspects") ?? "").split(",").filter(Boolean)) {
    const [name, n] = part.split(":");
    demand.set(name, Number(n) || 1);
  }
}

async function start() {
  model = await get("model");
  const { items, users, reviews } = model.counts;
  byId("model").textContent = [counted(items, "item"), counted(users, "user"), counted(reviews, "review")].join(" · ");
  const [item] = await suggest("items", fields.item, "");
  const [[user, versus] = []] = model.reviewer_ids ? await Promise.all(columns.map((c) => suggest("users", c.user, ""))) : [];
  loadChoices({ item, user, versus, substitute: "faithful", solver: "ilp" });
  byId("failure").textContent = "";
  byId("unlock").hidden = true;
  document.querySelector("main").hidden = false;
  showItem();
}

function tryStart() {
  start().catch((error) => {
    const locked = error.status === unauthorized;
    byId("unlock").hidden = !locked;
    byId("failure").textContent = !locked ? error.message : byId("token").value && "That is not this server’s token.";
  });
}

byId("unlock").onsubmit = (event) => {
  event.preventDefault();
  setToken(byId("token").value.trim());
  tryStart();
};
byId("automatic").onclick = () => {
  demand.clear();
  drawTree();
  explain();
};
byId("filter").oninput = drawTree;
fields.item.oninput = () => suggest("items", fields.item);
fields.item.onpointerdown = offerAllItems;
fields.item.onchange = showItem;
fields.substitute.onchange = fields.solver.onchange = explain;
window.onhashchange = tryStart;
tryStart();
