// What every chart shares: colours that follow the theme, axes, guide lines and the tooltip.

const darkScheme = matchMedia('(prefers-color-scheme: dark)');
const tooltip = document.getElementById('tooltip');

function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/** Shows the lines that the hovered point's dataset gives through its `describe(index)`. */
function showTooltip({chart, tooltip: hover}) {
  const point = hover.opacity > 0 && hover.dataPoints?.[0];
  tooltip.hidden = !point;
  if (!point) return;
  const lines = point.dataset.describe(point.dataIndex).filter(Boolean);
  tooltip.replaceChildren(...lines.map(line => el('div', line)));
  const canvas = chart.canvas.getBoundingClientRect();
  const left = canvas.left + hover.caretX - tooltip.offsetWidth / 2;
  const above = canvas.top + hover.caretY - tooltip.offsetHeight - 14;
  const rightmost = document.documentElement.clientWidth - tooltip.offsetWidth - 4;
  tooltip.style.left = `${Math.max(4, Math.min(left, rightmost))}px`;
  tooltip.style.top = `${above > 4 ? above : canvas.top + hover.caretY + 14}px`;
}
addEventListener('scroll', () => { tooltip.hidden = true; });

/** Draws a chart's `guides`: dashed vertical lines, each {x, label, colour}. */
const guidesPlugin = {
  id: 'guides',
  afterDatasetsDraw({ctx, chartArea, scales, config}) {
    let freeFrom = -Infinity;
    for (const guide of config.options.guides ?? []) {
      const x = scales.x.getPixelForValue(guide.x);
      if (!(x >= chartArea.left - 1 && x <= chartArea.right + 1)) continue;
      ctx.save();
      ctx.strokeStyle = ctx.fillStyle = colour(guide.colour ?? 'muted');
      Object.assign(ctx, {lineWidth: 1, textBaseline: 'alphabetic', textAlign: 'left'});
      ctx.setLineDash([3, 3]);
      ctx.beginPath();
      ctx.moveTo(x, chartArea.top);
      ctx.lineTo(x, chartArea.bottom);
      ctx.stroke();
      ctx.font = `600 11px ${Chart.defaults.font.family}`;
      const width = ctx.measureText(guide.label).width;
      const left = Math.min(x - width / 2, chartArea.right - width);
      if (left > freeFrom) {
        ctx.fillText(guide.label, left, chartArea.top - 5);
        freeFrom = left + width + 6;
      }
      ctx.restore();
    }
  },
};

function applyTheme() {
  Object.assign(Chart.defaults, {color: colour('muted'), borderColor: colour('rule')});
}

Chart.register(guidesPlugin);
Object.assign(Chart.defaults, {animation: false, maintainAspectRatio: false});
Object.assign(Chart.defaults.font, {family: getComputedStyle(document.body).fontFamily, size: 11});
Object.assign(Chart.defaults.layout, {padding: {top: 18}});
Object.assign(Chart.defaults.plugins.tooltip, {enabled: false, external: showTooltip});
Object.assign(Chart.defaults.plugins.legend, {display: false, position: 'bottom'});
Object.assign(Chart.defaults.plugins.legend.labels, {usePointStyle: true, boxWidth: 7, boxHeight: 7});
applyTheme();

// Only plots near the screen hold a chart, so a page of thousands opens as fast as one of ten.
const livePlots = new Set();

function drawPlot(plot, wanted) {
  plot.chart?.destroy();
  plot.chart = wanted ? new Chart(plot.firstChild, plot.configure()) : null;
  livePlots[wanted ? 'add' : 'delete'](plot);
}

const plotWatcher = new IntersectionObserver(entries => {
  for (const {target, isIntersecting} of entries) {
    drawPlot(target.querySelector('.plot'), isIntersecting);
  }
}, {rootMargin: '400px'});

darkScheme.addEventListener('change', () => {
  applyTheme();
  for (const plot of livePlots) drawPlot(plot, true);
});

/** A card of `heading` elements above the chart that `configure()` describes to Chart.js. */
function chartCard(selector, heading, configure, {lazy = false} = {}) {
  const canvas = el('canvas');
  const plot = Object.assign(el('div.plot', canvas), {configure});
  const card = el(selector, heading, plot);
  canvas.setAttribute('role', 'img');
  canvas.setAttribute('aria-label', `Chart: ${card.querySelector('h3').textContent}`);
  if (lazy) {
    plotWatcher.observe(card);
  } else {
    queueMicrotask(() => drawPlot(plot, true));  // Once the card is in the page and has a size.
  }
  return card;
}

function removeCharts(container) {
  for (const plot of container.querySelectorAll('.plot')) drawPlot(plot, false);
}
