// Axes and labels that Chart.js lacks.

function axis(title, options = {}) {
  return {title: {display: true, text: title}, grid: {drawBorder: false}, ...options};
}

/** A logarithmic axis with ticks at the powers of `base` only. */
function logAxis(title, base, format, options = {}) {
  const afterBuildTicks = scale => {
    scale.ticks = [];
    const first = Math.ceil(Math.log(scale.min) / Math.log(base) - 1e-9);
    for (let value = base ** first; value > 0 && value < scale.max; value *= base) scale.ticks.push({value});
  };
  const ticks = {callback: value => format(value), maxRotation: 0, autoSkipPadding: 12};
  return axis(title, {type: 'logarithmic', afterBuildTicks, ticks, ...options});
}

/** Text with a rim of `rim`, so that it can be read across a line. */
function writeLabel(ctx, text, x, y, ink, rim) {
  ctx.save();
  Object.assign(ctx, {
    font: `11px ${Chart.defaults.font.family}`, textBaseline: 'middle', lineJoin: 'round',
    lineWidth: 5, strokeStyle: rim, fillStyle: ink,
  });
  ctx.strokeText(text, x, y);
  ctx.fillText(text, x, y);
  ctx.restore();
}

/** Writes a caption after each bar, or inside it where there is no room. */
function barCaptions(captions) {
  const afterDatasetsDraw = chart => chart.getDatasetMeta(0).data.forEach((bar, index) => {
    chart.ctx.font = `11px ${Chart.defaults.font.family}`;
    const width = chart.ctx.measureText(captions[index]).width;
    if (bar.x + width + 8 > chart.width) {
      writeLabel(chart.ctx, captions[index], bar.x - width - 5, bar.y, colour('card'), bar.options.backgroundColor);
    } else {
      writeLabel(chart.ctx, captions[index], bar.x + 5, bar.y, colour('text'), colour('card'));
    }
  });
  return {afterDatasetsDraw};
}

/** Writes the label of each `named` dataset beside its last point, moved clear of the others. */
const lineNames = {
  afterDatasetsDraw(chart) {
    const [lineHeight, labelWidth, gap] = [12, 90, 20];
    const {ctx} = chart;
    const labels = chart.data.datasets
        .flatMap((set, index) => set.named ? [{set, point: chart.getDatasetMeta(index).data.at(-1)}] : [])
        .sort((upper, lower) => upper.point.y - lower.point.y);
    for (const label of labels) {
      const inTheWay = ({point}) => point.x > label.point.x + gap / 2 && point.x < label.point.x + labelWidth;
      label.side = labels.some(inTheWay) ? -1 : 1;
    }
    const near = (label, others) => others
        .filter(other => other.side === label.side && Math.abs(other.point.x - label.point.x) < labelWidth)
        .map(other => other.y);
    // Down past the labels above, then back up from the foot of the chart.
    labels.forEach((label, index) => {
      label.y = Math.max(label.point.y, ...near(label, labels.slice(0, index)).map(y => y + lineHeight));
    });
    labels.reverse().forEach((label, index) => {
      const limits = near(label, labels.slice(0, index)).map(y => y - lineHeight);
      label.y = Math.min(label.y, chart.chartArea.bottom - lineHeight / 2, ...limits);
    });
    ctx.save();
    for (const {set, point, y, side} of labels) {
      Object.assign(ctx, {strokeStyle: set.borderColor, lineWidth: 0.5, textAlign: side > 0 ? 'left' : 'right'});
      ctx.beginPath();
      ctx.moveTo(point.x, point.y);
      ctx.lineTo(point.x + side * (gap - 3), y);
      ctx.stroke();
      writeLabel(ctx, set.label, point.x + side * gap, y, colour('text'), colour('card'));
    }
    ctx.restore();
  },
};

function scatterChart(datasets, options) {
  return {
    type: 'scatter',
    plugins: [lineNames],
    data: {datasets: datasets.filter(dataset => dataset.data.length > 0)},
    options: {interaction: {mode: 'nearest', intersect: false}, ...options},
  };
}
