import { asSentence, balance, counted, make, spoken } from "./dom.js";

const verdicts = { 1: "praise", 0: "description", "-1": "complaint" };

// explanation returns the elements that show one answer of v1/explain.
export function explanation(e) {
  const unmet = e.aspects.filter((a) => Object.hasOwn(e.unmet, a.name))
    .map((a) => `Found ${a.demand - e.unmet[a.name]} of the ${counted(a.demand, "sentence")} asked for on ${spoken(a.name)}.`);
  return [
    e.understood && make("p.notice.understood", `Understood from the review: ${e.understood.map(spoken).join(", ")}.`),
    ...(e.notices ?? []).map((notice) => make("p.notice", asSentence(notice))),
    e.aspects.length === 0 && make("p.notice", "No other reviewer of this item has a sentence to show."),
    make("ol.sentences", ...e.sentences.map((s) => sentence(s))),
    unmet.length > 0 && make("p.notice.unmet", unmet.join(" ")),
    e.aspects.length > 0 && evidence(e),
    e.sentences.length > 0 && !e.optimal && make("p.hint", "Not proven to be the best selection."),
  ].filter(Boolean);
}

// sentence never credits an edited sentence to its reviewer, who did not write it so.
function sentence(s) {
  const about = spoken(s.about);
  const via = { synonym: `as “${about}”`, child: `by its part “${about}”`, mention: "mentioned", implied: "implied", fill: "fills an unmet place" }[s.via];
  const author = `${s.edited ? "adapted from" : "from"} ${s.reviewer || `review ${s.review}`}`;
  const facts = [via, `confidence ${s.confidence.toFixed(2)}`, `support ${s.support}`, author, s.source.rating != null && `rated ${s.source.rating}`];
  return make("li",
    make("p.said", ...highlighted(s)),
    make("p.facts", make("b", spoken(s.aspect)), ...facts.filter(Boolean).flatMap((fact) => [" · ", make("span", fact)])),
    s.edited && make("p.original", make("b", "Original "), ...changed(s.original, s.text)),
    s.edited && attestation(s),
    source(s));
}

function attestation({ attested_by: sentences }) {
  if (!sentences) {
    return make("p.attested", make("b", "Not attested:"), " this rewording is not checked against other reviews.");
  }
  return make("div.attested", make("b", "Attested by"), make("ul", ...sentences.map((text) => make("li", make("q", text)))));
}

// highlighted marks a sentence's aspect and opinion, whose spans count UTF-8 bytes.
function highlighted(s) {
  const bytes = new TextEncoder().encode(s.text);
  const between = (start, end) => new TextDecoder().decode(bytes.subarray(start, end));
  const marks = [
    // The sentiment is the original's, which the paper's rewording may have reversed.
    [...s.opinion_span, `mark.opinion.${s.edited ? "edited" : verdicts[s.sentiment]}`],
    [...s.aspect_span, "mark.aspect"],
  ].sort((a, b) => a[0] - b[0]);
  const parts = [];
  let done = 0;
  for (const [first, end, selector] of marks) {
    const start = Math.max(first, done);
    if (start < end) {
      parts.push(between(done, start), make(selector, between(start, end)));
      done = end;
    }
  }
  return [...parts, between(done)];
}

// changed strikes out the words of original that text no longer has.
function changed(original, text) {
  const [was, is] = [original, text].map((t) => t.split(/([^\p{L}\p{N}]+)/u));
  const same = was.findIndex((word, i) => word !== is[i]);
  const end = was.findLastIndex((word, i) => word !== is[i + is.length - was.length]) + 1;
  if (same < 0 || end <= same) {
    return [original];
  }
  return [was.slice(0, same).join(""), make("del", was.slice(same, end).join("")), was.slice(end).join("")];
}

// nearby is how many characters of a review are shown on each side of its sentence at first.
const nearby = 90;

function source({ original, source: { before, after } }) {
  const lead = before.length > nearby ? "…" + before.slice(-nearby).replace(/^\S*/, "") : before;
  const tail = after.length > nearby ? after.slice(0, nearby).replace(/\S*$/, "") + "…" : after;
  const text = make("span", lead, make("mark", original), tail);
  const more = make("button.link", "more");
  more.onclick = () => {
    const whole = text.classList.toggle("whole");
    text.replaceChildren(whole ? before : lead, make("mark", original), whole ? after : tail);
    more.textContent = whole ? "less" : "more";
  };
  return make("blockquote.source", text, " ", (lead !== before || tail !== after) && more);
}

function evidence(e) {
  const most = Math.max(...e.aspects.map((a) => a.positive + a.negative));
  const heads = ["Aspect", "For : against", "Expected"];
  return make("table.evidence",
    make("tr", ...heads.map((head) => make("th", head))),
    ...e.aspects.map((a) => make("tr",
      make("td", spoken(a.name), a.withheld && make("small", ` (${a.withheld} withheld)`)),
      make("td", balance(a, most), `${a.positive} : ${a.negative}`),
      make(`td.${verdicts[Math.sign(a.predicted)]}`, `${a.predicted < 0 ? "−" : "+"}${Math.abs(a.predicted).toFixed(2)}`))));
}
