// A run of gradus-bench: five views of the workload that is picked at the top.

const ERROR_LIMIT = 16;
const ROLE_COLOURS = {'kernel': 'accent', 'stock peer': 'peer', 'tuned peer': 'tuned'};

const gigaflops = (workload, row) => workload.flops / row.seconds / 1e9;
const workloadName = ({job, name, type, activation}) =>
    `${job === 'gradient' ? '' : `${job} `}${name} · ${type} · ${activation}`;
const timedRows = (workload, variant) => workload.rows.filter(row => row.variant === variant && !row.failure);
const rivals = (workload, variant) => timedRows(workload, variant).filter(row => row.role !== 'ceiling');
const rowNamed = (workload, variant, name) => timedRows(workload, variant).find(row => row.contender === name);
const fastest = rows => rows.reduce((best, row) => best?.seconds <= row.seconds ? best : row, undefined);

/** As in the terminal: the input's size over the time, however many bytes the row really reads. */
const gigabytes = (workload, row) => workload.bytes / row.seconds / 1e9;

/** Only reading the input, or only its multiply-adds, whichever takes longer. */
function ceilingOf(workload, variant) {
  const [read, fma] = ['read', 'fma'].map(name => rowNamed(workload, variant, name));
  return read && fma?.seconds > read.seconds ? fma : read;
}

function describeRow(workload, row) {
  const ceiling = ceilingOf(workload, row.variant);
  return [
    `${row.contender}: ${duration(row.seconds * 1e9)}`,
    workloadName(workload),
    [row.role, row.how, row.threads > 0 && counted(row.threads, 'thread')].filter(Boolean).join(' · '),
    row.role !== 'ceiling' && `${rounded(gigabytes(workload, row))} GB/s, error ${rounded(row.error, 2)} ε`,
    ceiling && `${Math.round(100 * ceiling.seconds / row.seconds)}% of the ceiling`,
  ];
}

/** A line through `points`, each {x, y, workload, row}. */
function lineOf(label, points, hue, options = {}) {
  return {
    label, data: points, showLine: true, clip: false, borderWidth: 1.8, pointRadius: 3.5,
    borderColor: colour(hue), backgroundColor: colour(hue),
    describe: index => describeRow(points[index].workload, points[index].row), ...options,
  };
}

function limitOf(label, points, describe) {
  const pointRadius = points.length > 1 ? 0 : 12;
  return lineOf(label, points, 'text',
                {describe, pointRadius, pointStyle: 'line', borderDash: [5, 4], borderWidth: 1.5});
}

/** A bar a contender, with `caption(row)` written at its end. */
function barChart(workload, rows, value, caption, x, guides) {
  return {
    type: 'bar',
    plugins: [barCaptions(rows.map(caption))],
    data: {
      labels: rows.map(row => row.contender),
      datasets: [{
        data: rows.map(value), backgroundColor: rows.map(row => colour(ROLE_COLOURS[row.role])),
        borderRadius: 3, maxBarThickness: 24, describe: index => describeRow(workload, rows[index]),
      }],
    },
    options: {
      indexAxis: 'y', guides, interaction: {mode: 'nearest', axis: 'y', intersect: false},
      scales: {x, y: {grid: {display: false}, ticks: {autoSkip: false, color: colour('text')}}},
    },
  };
}

function ladderChart({workload, variant}) {
  const rows = rivals(workload, variant);
  const scalar = rowNamed(workload, variant, 'scalar') ?? workload.rows.find(row => row.contender === 'scalar');
  const caption = row => duration(row.seconds * 1e9) +
      (scalar?.seconds ? ` · ${rounded(scalar.seconds / row.seconds, 2)}×` : '');
  const limit = ceilingOf(workload, variant);
  const ceiling = limit && gigabytes(workload, limit);
  return barChart(workload, rows, row => gigabytes(workload, row), caption,
                  axis('GB/s', {suggestedMax: ceiling}), ceiling ? [{x: ceiling, label: 'ceiling'}] : []);
}

function errorChart({workload, variant}) {
  const rows = rivals(workload, variant);
  const most = Math.max(ERROR_LIMIT, ...rows.map(row => row.error));
  return barChart(workload, rows, row => Math.max(row.error, 0.001), row => rounded(row.error, 2),
                  logAxis('error, in epsilons', 10, rounded, {min: 0.001, max: 3 * most}),
                  [{x: ERROR_LIMIT, label: 'limit for kernels'}]);
}

function throughputChart({workload: picked, variant, bench}) {
  const alike = bench.workloads
      .filter(({job, type, activation}) =>
          job === picked.job && type === picked.type && activation === picked.activation)
      .sort((left, right) => left.bytes - right.bytes);
  const bestOf = (key, value) => alike.flatMap(workload => {
    const row = fastest(timedRows(workload, variant).filter(each => each[key] === value));
    return row ? [{x: workload.bytes, y: gigabytes(workload, row), workload, row}] : [];
  });
  const ceiling = bestOf('contender', 'read');
  const datasets = [
    ...Object.entries(ROLE_COLOURS).map(([role, hue]) => lineOf(`fastest ${role}`, bestOf('role', role), hue)),
    lineOf('xsimd', bestOf('contender', 'xsimd'), 'faster'),
    lineOf('scalar', bestOf('contender', 'scalar'), 'plain'),
    limitOf('read ceiling', ceiling, index =>
        [`Only reading: ${rounded(ceiling[index].y)} GB/s`, workloadName(ceiling[index].workload)]),
  ];
  const sizes = [...alike, ...bench.caches].map(each => each.bytes).filter(Boolean);
  return scatterChart(datasets, {
    guides: bench.caches.map(cache => ({x: cache.bytes, label: `L${cache.level} ${byteSize(cache.bytes)}`})),
    plugins: {legend: {display: true}},
    scales: {
      x: logAxis('working set', 4, byteSize, {min: Math.min(...sizes) / 1.5, max: Math.max(...sizes) * 1.5}),
      y: axis('GB/s', {beginAtZero: true}),
    },
  });
}

function rooflineChart({workload, variant}) {
  const points = rivals(workload, variant).map(
      row => ({x: workload.flops / row.bytesRead, y: gigaflops(workload, row), workload, row}));
  const datasets = points.map(
      point => lineOf(point.row.contender, [point], ROLE_COLOURS[point.row.role], {named: true}));
  const [read, fma] = ['read', 'fma'].map(name => rowNamed(workload, variant, name));
  const xs = points.map(point => point.x);
  if (read && fma) {
    const bandwidth = read.bytesRead / read.seconds / 1e9;
    const peak = gigaflops(workload, fma);
    xs.push(peak / bandwidth);
    const roof = [Math.min(...xs) / 4, peak / bandwidth, Math.max(...xs) * 4].map(
        x => ({x, y: Math.min(peak, x * bandwidth)}));
    datasets.push(limitOf('roof', roof, () => [`Roof: ${rounded(bandwidth)} GB/s, ${rounded(peak)} GFLOP/s`]));
  }
  const ys = datasets.flatMap(dataset => dataset.data.map(point => point.y));
  return scatterChart(datasets, {scales: {
    x: logAxis('FLOP a byte read', 2, rounded, {min: Math.min(...xs) / 4, max: Math.max(...xs) * 4}),
    y: logAxis('GFLOP/s', 4, rounded, {min: Math.min(...ys) / 1.5, max: Math.max(...ys) * 1.5}),
  }});
}

function scalingChart({workload, variant}) {
  const isaOf = text => text.match(/isa:[^/]*/)?.[0];
  const rows = workload.rows.filter(
      row => row.threads > 0 && row.role !== 'ceiling' && isaOf(row.variant) === isaOf(variant));
  const datasets = [...new Set(rows.map(row => row.contender))].map(name => {
    const own = rows.filter(row => row.contender === name);
    const counts = [...new Set(own.map(row => row.threads))].sort((left, right) => left - right);
    const points = counts.map(count => fastest(own.filter(row => row.threads === count)))
        .map(row => ({x: row.threads, y: gigaflops(workload, row), workload, row}));
    return lineOf(name, points, ROLE_COLOURS[own[0].role], {named: true});
  });
  const most = Math.max(2, ...rows.map(row => row.threads));
  const single = fastest(datasets.filter(({data}) => data.length > 1 && data[0].x === 1).map(({data}) => data[0].row));
  if (single) {
    datasets.push(limitOf('perfect scaling', [1, most].map(x => ({x, y: x * gigaflops(workload, single)})),
                          () => [`${single.contender} on one thread, times the threads`]));
    datasets.at(-1).named = true;
  }
  return scatterChart(datasets, {
    layout: {padding: {right: 90}},
    scales: {
      x: axis('threads', {min: 0.9, max: most + 0.1, ticks: {precision: 0, includeBounds: false}}),
      y: axis('GFLOP/s', {beginAtZero: true}),
    },
  });
}

function benchCharts(view) {
  const card = (title, note, chart) =>
      chartCard('article.card', [el('h3', title), el('p.note', note)], () => chart(view));
  if (rivals(view.workload, view.variant).length === 0) return [el('p', 'No kernel has a time here.')];
  const swept = view.workload.rows.some(row => row.variant.includes('threads:'));
  return [
    el('div.grid',
       card('The ladder beside its peers',
            'Longer is faster; × is the speed-up over scalar.', ladderChart),
       card('Error beside speed', 'The same rows: how far each answer lies from the exact one.', errorChart)),
    el('div.grid',
       card('Throughput against working-set size',
            'All workloads of this type. Narrow storage reads fewer bytes, so it can pass the ceiling.',
            throughputChart)),
    el('div.grid',
       card('Roofline', 'The roof is the bandwidth at this size and the peak rate of multiply-adds.', rooflineChart),
       card('Thread scaling', swept ? 'Each contender at each thread count.' :
            'Each contender at its own choice. For curves, run with --threads 1,2,4.', scalingChart)),
  ];
}

function picker(label, texts) {
  const select = el('select', texts.map(text => el('option', text)));
  select.setAttribute('aria-label', label);
  return select;
}

function benchSection(bench, facts) {
  const rows = bench.workloads.flatMap(workload => workload.rows.map(row => ({workload, ...row})));
  const variants = [...new Set(rows.map(row => row.variant))];
  const workloadPicker = picker(
      'Workload', bench.workloads.map(workload => `${workloadName(workload)} · ${byteSize(workload.bytes)}`));
  const variantPicker = picker('Setting', variants.map(variant => variant || 'default setting'));
  const sizes = bench.workloads.map(workload => workload.bytes);
  workloadPicker.selectedIndex = sizes.indexOf(Math.max(...sizes));
  variantPicker.selectedIndex = variants.includes('') ? variants.indexOf('') : variants.length - 1;
  const charts = el('div');
  const show = workloadPicker.onchange = variantPicker.onchange = () => {
    removeCharts(charts);
    const workload = bench.workloads[workloadPicker.selectedIndex];
    charts.replaceChildren(...benchCharts({bench, workload, variant: variants[variantPicker.selectedIndex]}));
  };
  show();
  const summary = [facts.cpu_model, facts.instruction_set, facts.compiler, facts.date?.slice(0, 10)];
  return el('section',
      el('p.lead', summary.filter(Boolean).join(' · ')),
      rows.filter(row => row.failure).map(row => el('p', el('span.badge.failed', 'failed'),
          ` ${row.contender} on ${workloadName(row.workload)}: ${row.failure}`)),
      el('div.toolbar', workloadPicker, variants.length > 1 && variantPicker,
         Object.entries(ROLE_COLOURS).map(([role, hue]) => el(`span.note.key.${hue}`, role))),
      charts);
}
