// Bars that lie on their side, each under its label, with a whisker for its spread.

class Bars extends Chart {
  paint() {
    const {axis, bars} = this.data;
    const pitch = 40;
    const bottom = bars.length * pitch + 8;
    const mostTicks = Math.floor(this.width / 70);
    const range = roundOut(axis, extent(axis, bars.flatMap(bar => [bar.low, bar.high])), mostTicks);
    const scale = new Scale(axis, range, 8, this.width - 24, mostTicks);
    this.clear(bottom + 42);
    this.paintAxis(scale, 4, bottom);
    bars.forEach((bar, index) => this.paintBar(bar, scale, index * pitch));
  }

  paintBar({label, value, low, high}, scale, top) {
    const figure = scale.text(value);
    this.text(scale.fromPixel + 3, top + 18, 'start', shorten(label, this.width - 50 - figure.length * CHARACTER), {class: 'strong'});
    this.text(scale.toPixel - 3, top + 18, 'end', figure, {class: 'strong'});
    const group = svg(this.picture, 'g');
    svg(group, 'path', {class: 'fill series0', d: `M${scale.pixel(0)},${top + 23}H${scale.pixel(value)}v15H${scale.pixel(0)}z`});
    if (low < high) {
      svg(group, 'path', {class: 'whisker', d: `M${scale.pixel(low)},${top + 26}v9m0,-4.5H${scale.pixel(high)}m0,-4.5v9`});
    }
    this.explain(group, [label, low < high ? `${figure} (${scale.text(low)} to ${scale.text(high)})` : figure]);
  }
}
