import { get, latest, post } from "./api.js";
import { choose, chosen } from "./choices.js";
import { asSentence, byId, counted, make, spoken } from "./dom.js";
import { explanation } from "./explanation.js";

// column adds the form and the answer for one user, and returns the function that draws them.
// Until something is chosen, it shows the sample user with the number firstSample.
export function column(id, heading, firstSample, fail) {
  const section = byId("column").content.firstElementChild.cloneNode(true);
  const [form, legend, list, answer] = ["form", "legend", "datalist", ".answer"].map((s) => section.querySelector(s));
  const { kind, sample, user, review } = form.elements;
  // The address has one of these keys, which is the column's kind of user.
  const keys = { sample: `${id}-sample`, user: id, review: `${id}-review` };
  let drawnModel, drawnChoice;

  section.id = id;
  legend.textContent = heading;
  user.setAttribute("list", (list.id = `${id}-list`));
  byId("columns").append(section);

  form.onchange = form.onsubmit = (event) => {
    event.preventDefault();
    choose(Object.fromEntries(Object.entries(keys).map(([k, key]) => [key, k === kind.value ? form.elements[k].value.trim() : null])));
  };
  const suggest = latest(({ ids }) => list.replaceChildren(...ids.map((name) => new Option(name))), fail);
  user.oninput = user.onfocus = () => drawnModel.reviewer_ids && suggest(get("users", { prefix: user.value }));

  const show = (...elements) => {
    answer.replaceChildren(...elements);
    answer.ariaBusy = false;
  };
  const expect = latest((e) => show(...explanation(e)), (error) => fail(error) || show(make("p.error", asSentence(error.message))));

  return (model, request) => {
    const choices = chosen(), samples = model.sample_users;
    const given = Object.keys(keys).find((k) => keys[k] in choices);
    const [who, value] = given ? [given, choices[keys[given]]] : samples.length < firstSample ? ["user", ""] : ["sample", String(firstSample)];
    if (model !== drawnModel) {
      sample.replaceChildren(...samples.map((s, i) => new Option(describe(s, i + 1), i + 1)));
      kind[0].disabled = samples.length === 0;
    }
    // A field is set only when its choice changes, so that what is being typed stays.
    if (who === "sample" || drawnChoice !== `${who}=${value}`) {
      form.elements[who].value = value;
    }
    [drawnModel, drawnChoice, kind.value] = [model, `${who}=${value}`, who];
    Object.keys(keys).forEach((k) => (form.elements[k].hidden = k !== who));
    form.querySelector("button").hidden = who === "sample";
    answer.ariaBusy = true;
    const asked = { sample: { sample_user: Number(value) }, user: { user: value }, review: { reviews: value ? [{ text: value }] : [] } };
    expect(post("explain", { ...request, ...asked[who] }));
  };
}

const describe = ({ reviews, aspects }, number) =>
  `${number}. ${aspects.map(spoken).join(", ")} (${counted(reviews, "review")})`;
