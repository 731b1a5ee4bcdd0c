import { get, latest } from "./api.js";
import { chooseAspect, demand } from "./choices.js";
import { balance, byId, make, spoken } from "./dom.js";

// mostSentences is how far the page lets one aspect's demand grow.
const mostSentences = 9;

const expect = latest(showRows, () => byId("tree").replaceChildren());
let drawnModel, drawnItem;

// drawTree shows an item's aspects, and which are chosen. It keeps the rows of the
// same item, since one of them may have the focus.
export function drawTree(model, item, fail) {
  if (model !== drawnModel || item !== drawnItem) {
    [drawnModel, drawnItem] = [model, item];
    byId("filter").oninput = () => {
      const tree = get("aspects", { item, search: byId("filter").value });
      tree.catch(fail); // the columns tell of any other error
      expect(tree);
    };
    byId("filter").oninput();
  }
  showDemand();
}

function showRows(root) {
  const nodes = root.children ?? [];
  const most = Math.max(...nodes.map((node) => node.positive + node.negative));
  const branch = (node) => make("li", row(node, most), node.children && make("ul", ...node.children.map(branch)));
  const none = byId("filter").value.trim() ? "No aspect of this item has that name." : "No aspect was found in this item’s reviews.";
  byId("tree").replaceChildren(...(nodes.length > 0 ? nodes.map(branch) : [make("li.hint", none)]));
  showDemand();
}

function row(node, most) {
  const name = spoken(node.name);
  const box = Object.assign(make("input"), { type: "checkbox", value: node.name });
  const count = Object.assign(make("input"), { type: "number", min: 1, max: mostSentences });
  count.ariaLabel = count.title = `Sentences on ${name}`;
  box.onchange = count.onchange = () => chooseAspect(node.name, box.checked ? Math.min(mostSentences, Math.max(1, Math.round(count.value))) : 0);
  const label = make("label", box, make("span", name));
  label.title = [node.name, ...(node.synonyms ?? [])].map(spoken).join(", ");
  return make("div.node", label, count, make("span.tally", balance(node, most), make("span.mentions", String(node.mentions))));
}

// showDemand ticks the chosen aspects. It also gives each a button that unticks it, since the tree may lack it.
function showDemand() {
  const wanted = demand(), list = byId("demand");
  for (const node of byId("tree").querySelectorAll(".node")) {
    const [box, count] = node.querySelectorAll("input");
    box.checked = wanted.has(box.value);
    Object.assign(count, { value: wanted.get(box.value) ?? 1, hidden: !box.checked });
  }
  const buttons = [...wanted].map(([name, n]) => Object.assign(make("button.chip", n > 1 ? `${spoken(name)} (${n})` : spoken(name)), {
    ariaLabel: `Untick ${spoken(name)}`,
    onclick() {
      list.focus();
      chooseAspect(name, 0);
    },
  }));
  list.replaceChildren(...(buttons.length > 0 ? buttons : ["Tick some, or let each user’s own interests decide."]));
}
