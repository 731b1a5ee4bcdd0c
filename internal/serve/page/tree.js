import { balance, make, spoken } from "./dom.js";

// mostSentences is how far the page lets one aspect's demand grow.
const mostSentences = 9;

// treeRows lists the aspects under root that match filter, each with its demand,
// a Map from name to sentences. It calls change(name, sentences) on a choice.
export function treeRows(root, demand, filter, change) {
  const words = filter.trim().toLowerCase();
  const most = Math.max(...(root.children ?? []).map((node) => node.positive + node.negative));
  const rows = (parent) => (parent.children ?? []).flatMap((node) => {
    const below = rows(node);
    const matches = [node.name, ...(node.synonyms ?? [])].some((name) => spoken(name).includes(words));
    if (!matches && below.length === 0) {
      return [];
    }
    return make("li", row(node, demand.get(node.name) ?? 0, most, change), below.length > 0 && make("ul", ...below));
  });
  const found = rows(root);
  return found.length > 0 ? found : [make("li.hint", "No reviewer of this item speaks of that.")];
}

function row(node, sentences, most, change) {
  const name = spoken(node.name);
  const box = Object.assign(make("input"), { type: "checkbox", value: node.name, checked: sentences > 0 });
  const count = Object.assign(make("input"), { type: "number", min: 1, max: mostSentences, value: sentences || 1, hidden: !sentences });
  count.ariaLabel = count.title = `Sentences on ${name}`;
  box.onchange = count.onchange = () => {
    count.value = Math.min(mostSentences, Math.max(1, Math.round(count.value)));
    count.hidden = !box.checked;
    change(node.name, box.checked ? Number(count.value) : 0);
  };
  const label = make("label", box, make("span", name));
  label.title = [node.name, ...(node.synonyms ?? [])].map(spoken).join(", ");
  return make("div.node", label, count, balance(node, most), make("span.mentions", String(node.mentions)));
}
