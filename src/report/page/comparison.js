// A comparison: every ratio with its interval, worst first, on one logarithmic scale.

const UNBOUNDED = 1e308;

function intervalCell(benchmark, reach, threshold) {
  const cell = el('td.interval');
  if (benchmark.ratio === null) return cell;
  const place = ratio => 50 + 48 * Math.max(-1, Math.min(1, Math.log(ratio) / reach));
  const mark = (name, from, to) => {
    const element = el(`span.${name}`);
    element.style.left = `${place(from)}%`;
    if (to) element.style.width = `${place(to) - place(from)}%`;
    return element;
  };
  cell.append(mark('band', 1 / threshold, threshold), el('span.zero'),
              mark('range', benchmark.low, benchmark.high), mark('dot', benchmark.ratio));
  return cell;
}

function comparisonRow(benchmark, reach, threshold) {
  const {name, verdict, ratio, low, high, old_ns: before, new_ns: after, note} = benchmark;
  const times = [before, after].map(time => time === null ? 'none' : duration(time)).join(' → ');
  const interval = high < UNBOUNDED ? `${percent(low)} to ${percent(high)}` : 'no interval';
  return el(`tr.${verdict}`,
            el('td', name, note && el('div.note', note)),
            el('td', el('span.badge', verdict)),
            el('td.note', (before ?? after) !== null && times),
            el('td', ratio !== null && [el('b', percent(ratio)), el('span.note', ` (${interval})`)]),
            intervalCell(benchmark, reach, threshold));
}

function comparisonSection(comparison) {
  const {benchmarks, threshold_percent: thresholdPercent} = comparison;
  const threshold = 1 + thresholdPercent / 100;
  // The scale fits the ratios; a very wide interval runs off its end.
  const reach = benchmarks.reduce(
      (most, {ratio}) => Math.max(most, 1.3 * Math.abs(Math.log(ratio ?? 1))),
      Math.max(3 * Math.log(threshold), 0.01));
  const entries = benchmarks.map(
      benchmark => ({text: benchmark.name, element: comparisonRow(benchmark, reach, threshold)}));
  const counts = new Map();
  for (const {verdict} of benchmarks) counts.set(verdict, (counts.get(verdict) ?? 0) + 1);
  const sideName = (side, otherwise) => shortCommit(side.label || side.commit || otherwise);
  const summary = [
    `${sideName(comparison.new, 'new')} against ${sideName(comparison.old, 'old')}`,
    comparison.paired ? 'paired runs' : 'two result files, not paired',
    comparison.date.slice(0, 10),
    comparison.interrupted && 'interrupted',
  ];
  const scale = el('div.spread', el('span', `← ${percent(Math.exp(-reach))}`),
                   el('span', `${percent(Math.exp(reach))} →`));
  return el('section',
      el(`h2.outcome.${comparison.outcome}`, comparison.headline),
      [comparison.figures, ...comparison.notices, comparison.advice].map(text => text && el('p', text)),
      el('p.lead', summary.filter(Boolean).join(' · ')),
      el('div.badges', [...counts].map(([verdict, count]) => el(`span.badge.${verdict}`, `${count} ${verdict}`))),
      el('h2', 'Change in time'),
      el('p.note', `The dot is the ratio of new time to old, the bar its interval, and the grey band the ` +
                   `threshold of ${rounded(thresholdPercent)}%. A verdict needs the whole bar outside the band, or inside it.`),
      el('div', searchBar(entries),
         el('div.card', table('table.ratios', ['Benchmark', 'Verdict', 'Time', 'Change and interval', scale],
                              entries.map(entry => entry.element)))),
      factsTable('Machine and build', comparison.context));
}
