// A history: the commits at which levels changed, newest first, then a trend chart a series.

const runName = run => shortCommit(run.commit) || run.date.slice(0, 16).replace('T', ' ');
const runDay = run => run.date.slice(0, 10);
const toneOf = ratio => ratio > 1 ? 'slower' : 'faster';
const changeRatio = change => change.after / change.before;

function reading(series, value, digits = 3) {
  return series.kind === 'ratios' ? `${rounded(value, 4)}×` : duration(value, digits);
}

function changeBadge(change) {
  const ratio = changeRatio(change);
  return el(`span.badge.${toneOf(ratio)}`, `${ratio > 1 ? '▲' : '▼'} ${percent(ratio)}`);
}

/** The series' points, which travel as text: the gaps between runs' numbers, and the values. */
function pointsOf(series, runs) {
  let run = 0;
  return {
    values: series.values.split(' ').map(Number),
    runs: series.gaps.split(' ').map(gap => runs[run += Number(gap)]),
  };
}

/** A flat line through each stretch between changes, and the range that the ordinary runs span. */
function levelsOf(values, changes) {
  const bounds = [0, ...changes.map(change => change.index), values.length];
  const line = [];
  let [low, high] = [Infinity, -Infinity];
  for (let end = 1; end < bounds.length; ++end) {
    const stretch = values.slice(bounds[end - 1], bounds[end]);
    const [first, level, third] = [0.25, 0.5, 0.75].map(share => quantile(stretch, share));
    const reach = Math.max(5 * (third - first), 0.02 * level);
    for (const value of stretch.filter(each => Math.abs(each - level) <= reach)) {
      [low, high] = [Math.min(low, value), Math.max(high, value)];
    }
    line.push({x: bounds[end - 1] - 0.5, y: level}, {x: bounds[end] - 0.5, y: level});
  }
  const margin = Math.max(0.15 * (high - low), 0.01 * high);
  return {line, low: Math.max(0, low - margin), high: high + margin};
}

// Hovering picks the nearest run, or a change within a finger's width of the pointer.
Chart.Interaction.modes.run = (chart, event) => {
  const points = chart.getDatasetMeta(0).data;
  const change = chart.config.options.guides.find(guide => Math.abs(points[guide.index].x - event.x) < 4);
  const nearest = Math.round(chart.scales.x.getValueForPixel(event.x));
  const index = change?.index ?? Math.max(0, Math.min(points.length - 1, nearest));
  return [{element: points[index], datasetIndex: 0, index}];
};

function trendChart(series, allRuns) {
  const {values, runs} = pointsOf(series, allRuns);
  const {line, low, high} = levelsOf(values, series.changes);
  // Spikes would flatten everything else, so they stand at the edge as triangles.
  const offScale = values.map(value => value > high || value < low);
  const radius = values.length > 500 ? 1 : values.length > 100 ? 1.6 : 2.6;
  const describe = index => {
    const change = series.changes.find(each => each.index === index);
    return [
      `${reading(series, values[index], 4)} at ${runName(runs[index])}`,
      runs[index].subject,
      runDay(runs[index]),
      change && `The level changed here by ${percent(changeRatio(change))}`,
    ];
  };
  const runTick = index => Number.isInteger(index) && runs[index] ? runDay(runs[index]) : null;
  return {
    type: 'scatter',
    data: {
      datasets: [{
        data: values.map((value, x) => ({x, y: Math.max(low, Math.min(high, value))})),
        describe, order: 1, clip: false, borderWidth: 0, backgroundColor: colour('faint'),
        pointRadius: offScale.map(off => off ? 3.2 : radius),
        pointStyle: offScale.map(off => off ? 'triangle' : 'circle'),
        pointRotation: values.map(value => value < low ? 180 : 0),
        pointHoverRadius: 5, pointHoverBackgroundColor: colour('text'),
      }, {
        data: line, showLine: true, pointRadius: 0, borderWidth: 2, borderColor: colour('accent'),
      }],
    },
    options: {
      parsing: false,
      interaction: {mode: 'run'},
      guides: series.changes.map(change => ({
        index: change.index, x: change.index - 0.5,
        label: percent(changeRatio(change)), colour: toneOf(changeRatio(change)),
      })),
      scales: {
        x: {min: -0.5, max: values.length - 0.5, grid: {display: false},
            ticks: {callback: runTick, maxTicksLimit: 7, maxRotation: 0, autoSkipPadding: 16,
                    precision: 0, includeBounds: false}},
        y: {min: low, max: high, grid: {drawBorder: false},
            ticks: {callback: value => reading(series, value, 4), maxTicksLimit: 7, includeBounds: false}},
      },
    },
  };
}

function trendCard(series, history) {
  const latest = Number(series.values.slice(series.values.lastIndexOf(' ') + 1));
  const notes = [
    history.setups.length > 1 && history.setups[series.setup],
    series.formerNames.length > 0 && `formerly ${series.formerNames.join(', ')}`,
  ].filter(Boolean);
  const heading = [
    el('div.spread', el('h3', series.name), el('span.note.figure', `latest ${reading(series, latest)}`)),
    notes.length > 0 && el('div.note', notes.join(' · ')),
  ];
  return chartCard('article.card.trend', heading, () => trendChart(series, history.runs), {lazy: true});
}

function commitEntry(group, history, reveal) {
  const run = history.runs[group[0].run];
  const row = change => {
    const series = history.series[change.series];
    const name = button('link', series.name, () => reveal(change.series));
    const setup = history.setups.length > 1 && el('div.note', history.setups[series.setup]);
    return el('div.change', changeBadge(change), el('div', name, setup),
              el('span.note.figure', `${reading(series, change.before)} → ${reading(series, change.after)}`));
  };
  const since = `${runDay(run)} · the run before was ${runName(history.runs[group[0].previous])}`;
  const together = group.some(change => change.together) &&
      el('div.note', 'Most benchmarks moved together: the machine may have changed.');
  return el('div.commit',
            el('div', el('h3', el('code', runName(run)), run.subject && ` ${run.subject}`),
               el('div.note', since), together),
            el('div', firstFew(group, 4, row, 'link.note')));
}

function historySection(history) {
  const byRun = new Map();
  for (const series of history.series) series.changes = [];
  for (const change of history.changes) {
    history.series[change.series].changes.push(change);
    if (!byRun.has(change.run)) byRun.set(change.run, []);
    byRun.get(change.run).push(change);
  }
  const entries = history.series.map(series => ({
    text: [series.name, ...series.formerNames].join(' '), element: trendCard(series, history),
  }));
  const search = searchBar(entries);
  const reveal = index => {
    const input = search.querySelector('input');
    input.value = history.series[index].name;
    input.oninput();
    entries[index].element.scrollIntoView({block: 'center'});
  };
  const names = new Set(history.series.map(series => series.name));
  const days = history.runs.map(runDay).sort();
  const summary = [
    `${counted(history.runs.length, 'run')} of ${counted(names.size, 'benchmark')}`,
    days.length > 0 && `${days[0]} to ${days.at(-1)}`,
    history.setups.length === 1 && history.setups[0],
  ];
  const problems = (lines, noun) => lines.length > 0 &&
      el('details', el('summary', el('span.badge.failed', noun)), lines.map(line => el('div.note', line)));
  return el('section',
      el('p.lead', summary.filter(Boolean).join(' · ')),
      problems(history.failing, `${counted(history.failing.length, 'benchmark')} failed in the last run`),
      problems(history.skipped, `${counted(history.skipped.length, 'file')} skipped`),
      el('h2', 'Recent changes'),
      el('p.note', 'Commits at which a benchmark moved to a new level and stayed there. Higher is slower.'),
      el('div.card', byRun.size === 0 ? 'No benchmark has changed its level.' :
          firstFew([...byRun.values()].reverse(), 5, group => commitEntry(group, history, reveal), 'more')),
      el('h2', 'Trends'),
      el('p.note', 'A dot is a run, the line is the level, and a triangle is a spike beyond the scale.'),
      el('div', search, el('div.grid', entries.map(entry => entry.element))));
}
