const report = JSON.parse(document.getElementById('data').textContent);
document.title = document.querySelector('h1').textContent = report.title;
document.querySelector('main').replaceChildren(...[
  report.comparison && comparisonSection(report.comparison),
  report.bench && benchSection(report.bench, report.results.facts),
  report.history && historySection(report.history),
  report.results && timesSection(report.results),
].filter(Boolean));
