// Boxes and edges, coloured by one of several measures.

const HEATS = 5;
const BOX_HEIGHT = 20;

class Diagram extends Chart {
  constructor(figure, data) {
    super(figure, data);
    this.measure = 0;
    this.buttons = data.measures.map((measure, index) => {
      const button = html(this.caption, 'button', {}, measure.name);
      button.addEventListener('click', () => {
        this.measure = index;
        this.paint();
      });
      return button;
    });
  }

  paint() {
    const {height, boxes, edges, captions, measures} = this.data;
    const {unit, full} = measures[this.measure];
    const valueOf = item => item.values[this.measure];
    this.step = roundStep((full || Math.max(0, ...edges.map(valueOf), ...boxes.map(valueOf)) || 1) / HEATS);
    this.left = captions.length ? 8 + CHARACTER * Math.min(12, Math.max(...captions.map(caption => caption.text.length))) : 0;
    this.buttons.forEach((button, index) => button.setAttribute('aria-pressed', index === this.measure));
    this.clear(height);
    captions.forEach(({text, y}) => this.text(0, y + 4, 'start', shorten(text, this.left)));
    // The hottest come last, so that nothing hides them.
    edges.toSorted((one, other) => valueOf(one) - valueOf(other)).forEach(edge => this.paintEdge(edge));
    boxes.forEach(box => this.paintBox(box));
    this.paintLegend(unit, Math.max(...[...edges, ...boxes].map(item => this.heat(item))), full);
  }

  heat(item) {
    return Math.min(HEATS, Math.ceil(item.values[this.measure] / this.step));
  }

  /** A share of the width, in pixels. */
  span(share) {
    return share * (this.width - this.left);
  }

  centre(box) {
    return [this.left + this.span(box.x), box.y];
  }

  paintEdge(edge) {
    const [[x1, y1], [x2, y2]] = [edge.one, edge.other].map(index => this.centre(this.data.boxes[index]));
    // A curve strays half as far from the straight line as its control point does.
    const stray = 2 * edge.bend / (Math.hypot(x2 - x1, y2 - y1) || 1);
    const control = [(x1 + x2) / 2 + stray * (y2 - y1), (y1 + y2) / 2 - stray * (x2 - x1)];
    const weight = this.data.edges.length > 200 ? 0.6 : 1;
    const path = svg(this.picture, 'path', {
      class: `edge heat${this.heat(edge)}${edge.dashed ? ' dashed' : ''}`,
      'stroke-width': weight * (1.2 + 0.3 * this.heat(edge)),
      d: `M${x1},${y1}Q${control} ${x2},${y2}`,
    });
    this.explainItem(path, edge);
  }

  /** The longest of a box's labels that fits, and whose like fits in every box of the same row and width. */
  labelOf(box, room) {
    const alike = this.data.boxes.filter(other => other.y === box.y && other.width === box.width);
    return box.labels.find((_, index) => alike.every(other => (other.labels[index] ?? '').length * CHARACTER + 5 <= room));
  }

  paintBox(box) {
    const [x, y] = this.centre(box);
    const room = Math.max(2, 0.88 * this.span(box.width));
    const label = this.labelOf(box, room);
    const width = Math.min(room, label ? label.length * CHARACTER + 14 : BOX_HEIGHT);
    const height = label ? BOX_HEIGHT : 12;
    const group = svg(this.picture, 'g');
    const style = `box heat${this.heat(box)}${label ? '' : ' solid'}`;
    svg(group, 'rect', {class: style, x: x - width / 2, y: y - height / 2, width, height, rx: 3});
    svg(group, 'text', {class: 'strong', x, y: y + 4, 'text-anchor': 'middle'}, label);
    this.explainItem(group, box);
  }

  explainItem(element, item) {
    const values = this.data.measures.map(({name, unit}, index) => `${name}: ${amount(item.values[index], unit, 3)}`);
    this.explain(element, [...item.notes, ...values]);
  }

  paintLegend(unit, hottest, full) {
    this.legend.replaceChildren();
    for (let heat = 0; heat <= (full ? HEATS : hottest); heat++) {
      const entry = html(this.legend, 'span');
      svg(swatch(entry, `heat${heat}`), 'path', {class: 'fill', d: 'M0,0h20v10h-20z'});
      entry.append(heat === 0 ? '0' : `up to ${amount(heat * this.step, unit)}`);
    }
  }
}
