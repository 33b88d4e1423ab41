// Draws each figure from the data inside it. All are made before any is drawn, since plots may share an axis.

const KINDS = {plot: Plot, bars: Bars, diagram: Diagram};
const charts = [...document.querySelectorAll('figure')].map(
    figure => new KINDS[figure.classList[0]](figure, JSON.parse(figure.querySelector('script').textContent)));
const fitAll = () => charts.forEach(chart => chart.fit());

fitAll();
// Drawing may have brought a scroll bar, which narrows the page.
fitAll();
addEventListener('resize', fitAll);
