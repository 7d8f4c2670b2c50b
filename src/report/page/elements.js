// Building the page. Text only ever enters as text nodes, so no name can become markup.

/** el('p.note', 'text', child): an element with classes. Empty children are left out. */
function el(selector, ...children) {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

function button(selector, text, onclick) {
  return Object.assign(el(`button.${selector}`, text), {type: 'button', onclick});
}

function table(selector, headings, rows) {
  const head = headings.length > 0 && el('thead', el('tr', headings.map(text => el('th', text))));
  return el(selector, head, el('tbody', rows));
}

function factsTable(summary, facts) {
  const rows = Object.entries(facts).map(fact => el('tr', fact.map(text => el('td', text))));
  return rows.length > 0 && el('details', el('summary.note', summary), table('table.facts', [], rows));
}

/** The first `count` of `items`, drawn by `draw`, and a button for the rest. */
function firstFew(items, count, draw, moreSelector) {
  if (items.length <= count + 1) return items.map(draw);
  const more = button(moreSelector, `Show ${items.length - count} more`, () => {
    for (const item of items.slice(count)) more.before(draw(item));
    more.remove();
  });
  return [...items.slice(0, count).map(draw), more];
}

/** A box that shows only those of `entries`, {text, element}, that hold every word typed. */
function searchBar(entries) {
  const input = Object.assign(el('input'), {type: 'search', placeholder: 'Search benchmarks'});
  input.setAttribute('aria-label', input.placeholder);
  const count = el('span.note');
  input.oninput = () => {
    const words = input.value.toLowerCase().split(/\s+/);
    let shown = 0;
    for (const {text, element} of entries) {
      element.hidden = !words.every(word => text.toLowerCase().includes(word));
      if (!element.hidden) ++shown;
    }
    count.textContent = `${shown} of ${entries.length}`;
  };
  input.oninput();
  return el('div.toolbar', input, count);
}

const shortCommit = commit => /^[0-9a-f]{13,}$/.test(commit) ? commit.slice(0, 12) : commit;

function counted(count, noun) {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

function rounded(value, digits = 3) {
  return Number(value.toPrecision(digits)).toLocaleString('en', {maximumSignificantDigits: digits});
}

function withUnit(value, units, step, digits) {
  const power = Math.floor(Math.log(value) / Math.log(step) + 1e-9);
  const index = Math.max(0, Math.min(units.length - 1, power || 0));
  return `${rounded(value / step ** index, digits)} ${units[index]}`;
}

const duration = (nanoseconds, digits) => withUnit(nanoseconds, ['ns', 'µs', 'ms', 's'], 1000, digits);
const byteSize = bytes => withUnit(bytes, ['B', 'KiB', 'MiB', 'GiB'], 1024);

function percent(ratio) {
  if (ratio >= 10) return `${rounded(ratio)}×`;
  return `${ratio < 1 ? '−' : '+'}${Math.abs(100 * (ratio - 1)).toFixed(1)}%`;
}

function quantile(values, share) {
  return Float64Array.from(values).sort()[Math.round(share * (values.length - 1))];
}
