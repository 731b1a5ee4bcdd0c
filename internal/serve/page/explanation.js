import { balance, make, spoken } from "./dom.js";

const verdicts = { 1: "praise", 0: "description", "-1": "complaint" };

// explanation returns the elements that show one answer of v1/explain.
export function explanation(e, hasTexts) {
  const unmet = Object.entries(e.unmet).map(([name, n]) => `${spoken(name)} (${n})`);
  const notices = e.personal || e.user ? e.notices ?? [] : ["this is the general view. Type a user’s id above to make it personal"];
  return [
    ...notices.map((notice) => make("p.notice", notice[0].toUpperCase() + notice.slice(1) + ".")),
    e.sentences.length === 0 && make("p.notice", "No other reviewer of this item has a sentence to show."),
    make("ol.sentences", ...e.sentences.map((s) => sentence(s, hasTexts))),
    unmet.length > 0 && make("p.notice", `Too few sentences on ${unmet.join(", ")}.`),
    e.aspects.length > 0 && evidence(e),
    e.sentences.length > 0 && make("p.hint", e.optimal ? "Proven to be the best selection." : "Not proven to be the best selection."),
  ].filter(Boolean);
}

function sentence(s, hasTexts) {
  const about = spoken(s.about);
  const via = { synonym: `as “${about}”`, child: `by its part “${about}”`, mention: "mentioned", implied: "implied" }[s.via];
  const facts = [via, s.reviewer ? `by ${s.reviewer}` : `review ${s.review}`, s.source.rating != null && `rated ${s.source.rating}`];
  return make("li",
    make("p.said", ...highlighted(s)),
    s.edited && make("p.original", make("b", "Original "), ...changed(s.original, s.text)),
    make("p.facts", make("b", spoken(s.aspect)), ...facts.filter(Boolean).map((fact) => ` · ${fact}`)),
    source(s, hasTexts));
}

// highlighted marks a sentence's aspect and opinion, whose spans count UTF-8 bytes.
function highlighted(s) {
  const bytes = new TextEncoder().encode(s.text);
  const between = (start, end) => new TextDecoder().decode(bytes.subarray(start, end));
  const marks = [
    [...s.opinion_span, `mark.opinion.${verdicts[s.sentiment]}${s.edited ? ".edited" : ""}`],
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

function source({ original, source: { before, after } }, hasTexts) {
  const lead = before.length > nearby ? "…" + before.slice(-nearby).replace(/^\S*/, "") : before;
  const tail = after.length > nearby ? after.slice(0, nearby).replace(/\S*$/, "") + "…" : after;
  const quote = make("blockquote.source", lead, make("mark", original), tail);
  if (lead !== before || tail !== after) {
    const more = make("button.link", hasTexts ? "whole review" : "all its opinions");
    more.onclick = () => {
      quote.classList.add("whole");
      quote.replaceChildren(before, make("mark", original), after);
    };
    quote.append(" ", more);
  }
  return quote;
}

function evidence(e) {
  const most = Math.max(...e.aspects.map((a) => a.positive + a.negative));
  const heads = ["Aspect", "Reviews for and against", e.personal ? "Expected of this user" : "Expected"];
  return make("table.evidence",
    make("tr", ...heads.map((head) => make("th", head))),
    ...e.aspects.map((a) => make("tr",
      make("td", spoken(a.name)),
      make("td", balance(a, most), `${a.positive} : ${a.negative}`),
      make(`td.${verdicts[Math.sign(a.predicted)]}`, `${a.predicted < 0 ? "−" : "+"}${Math.abs(a.predicted).toFixed(2)}`))));
}
