import { get, latest, setToken, useModel } from "./api.js";
import { choose, chosen, demand } from "./choices.js";
import { column } from "./column.js";
import { asSentence, byId, counted } from "./dom.js";
import { drawItem, startSearch } from "./items.js";
import { drawTree } from "./tree.js";

const pollMilliseconds = 2000;
const unauthorized = 401;
// serverFaults are the statuses that say nothing of the request: no answer, a wrong token, and overload.
const serverFaults = [0, unauthorized, 503];

const columns = [column("user", "For this user", 1, fail), column("versus", "And for this one", 2, fail)];
const options = [...document.querySelectorAll(".options select")];
// model is what the server last said of its model. It is null while the page is out of date.
let model = null;

function draw() {
  const choices = chosen();
  const item = choices.item || model.sample_item;
  for (const option of options) {
    option.value = choices[option.id] ?? option.options[0].value;
  }
  const request = {
    item, demand: Object.fromEntries(demand()), sources: true, substitute: byId("substitute").value, solver: byId("solver").value,
    min_support: Number(byId("support").value), fill: byId("fill").value === "on",
  };
  drawItem(item, fail);
  drawTree(model, item, fail);
  columns.forEach((drawColumn) => drawColumn(model, request));
}

// fail reports an error of the server as a whole, and returns whether this was one.
function fail(error) {
  return serverFaults.includes(error.status) && lose(error);
}

function lose(error) {
  const locked = error.status === unauthorized, asked = !byId("unlock").hidden;
  model = null;
  byId("unlock").hidden = !locked;
  byId("main").hidden ||= locked;
  byId("failure").textContent = !locked ? asSentence(error.message) : asked ? "That is not this server’s token." : "";
  if (locked) {
    byId("token").focus();
  }
  return true;
}

async function describeModel() {
  const { names } = await get("models");
  const list = byId("name"), name = names.length > 1 && chosen().model || names[0];
  if (JSON.stringify([...list.options].map((option) => option.value)) !== JSON.stringify(names)) {
    list.replaceChildren(...names.map((n) => new Option(n)));
  }
  Object.assign(list, { value: name, hidden: names.length < 2 });
  useModel(name);
  return { name, ...await get("model") };
}

// check draws the page if the server is back, or has another model.
const check = latest((now) => {
  if (JSON.stringify(now) === JSON.stringify(model)) {
    return;
  }
  const { items, users, reviews } = (model = now).counts, unlocked = !byId("unlock").hidden;
  byId("model").textContent = [counted(items, "item"), counted(users, "user"), counted(reviews, "review")].join(" · ");
  byId("failure").textContent = byId("token").value = "";
  byId("unlock").hidden = true;
  byId("main").hidden = false;
  draw();
  if (unlocked) {
    byId("item").focus();
  }
}, lose);

async function poll() {
  if (byId("unlock").hidden && !(document.hidden && model)) {
    await check(describeModel());
  }
  setTimeout(poll, pollMilliseconds);
}

byId("unlock").onsubmit = (event) => {
  event.preventDefault();
  setToken(byId("token").value.trim());
  check(describeModel());
};
byId("name").onchange = () => (location.hash = new URLSearchParams({ model: byId("name").value }));
for (const option of options) {
  option.onchange = () => choose({ [option.id]: option.value });
}
window.onhashchange = () => {
  if (model?.name === (chosen().model ?? byId("name").options[0]?.value)) {
    draw();
  } else {
    model = null;
    check(describeModel());
  }
};
startSearch(fail);
poll();
