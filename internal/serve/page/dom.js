// make returns a new element, as in make("p.hint", "text"). A child that is a
// string always becomes text, never markup; one that is false or null is left out.
export function make(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children.filter((child) => child !== false && child != null));
  return element;
}

export const byId = (id) => document.getElementById(id);

// spoken turns an aspect's or an opinion's name into its words.
export const spoken = (name) => name.replaceAll("_", " ");

// asSentence gives one of the server's messages a capital and a full stop.
export const asSentence = (message) => `${message[0].toUpperCase()}${message.slice(1)}.`;

export const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

// balance draws praise against complaints, as parts of a bar whose whole is most.
export function balance({ positive, negative }, most) {
  const praise = make("span.praise"), complaint = make("span.complaint");
  praise.style.width = `${(100 * positive) / (most || 1)}%`;
  complaint.style.width = `${(100 * negative) / (most || 1)}%`;
  return Object.assign(make("span.balance", praise, complaint), { title: `${positive} for, ${negative} against` });
}
