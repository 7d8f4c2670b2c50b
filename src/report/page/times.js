// The results of any Google Benchmark program: a searchable table of times.

function timeRow({name, median, least, most, failed, note}) {
  if (median === undefined) {
    return el('tr', el('td', name, el('div.note', note)),
              el('td', failed ? el('span.badge.failed', 'failed') : el('span.note', 'not run')));
  }
  return el('tr', el('td', name),
            el('td', el('b', duration(median)),
               least < most && el('div.note', `${duration(least)} to ${duration(most)}`)));
}

function timesSection({times, facts}) {
  const entries = times.map(benchmark => ({text: benchmark.name, element: timeRow(benchmark)}));
  return el('section',
      el('h2', 'Times'),
      el('p.note', 'Wall-clock time an iteration: the median and the range of the repetitions.'),
      el('div', searchBar(entries),
         el('div.card', table('table', ['Benchmark', 'Time'], entries.map(entry => entry.element)))),
      factsTable('Machine and build', facts));
}
