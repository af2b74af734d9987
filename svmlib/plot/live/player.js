// Plays a live figure. Its frames were computed in Python: this script only draws them.
(() => {
  if (customElements.get("svm-player")) return;
  const WIDTH = 340, TOP = 10, RIGHT = 14, BOTTOM = 44;
  const SVG_TAGS = ["svg", "g", "path", "text", "tspan"];

  function make(tag, attributes = {}, ...children) {
    const element = SVG_TAGS.includes(tag)
      ? document.createElementNS("http://www.w3.org/2000/svg", tag)
      : document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children);
    return element;
  }

  // Text goes in as text nodes, never as markup. The letters of vectors are set in bold.
  const words = (text, tag = "b") => text.split(/([\u{1D41A}-\u{1D433}])/u).map((piece, n) =>
    n % 2 ? make(tag, { style: "font-weight: 700" }, piece.normalize("NFKC")) : piece);

  const write = (text, x, y, attributes = {}) => make("text",
    { x, y, "text-anchor": "middle", "dominant-baseline": "central", ...attributes },
    ...words(text, "tspan"));

  function marker([x, y], { marker: form, size: r }) {
    if (form === "square") return `M${x - 0.9 * r},${y - 0.9 * r}h${1.8 * r}v${1.8 * r}h${-1.8 * r}z`;
    if (form === "diamond") return `M${x},${y - 1.3 * r}l${1.3 * r},${1.3 * r} ${-1.3 * r},${1.3 * r} ${-1.3 * r},${-1.3 * r}z`;
    return `M${x - r},${y}a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`;
  }

  function arrowhead([[x0, y0], [x, y]]) {
    const angle = Math.atan2(y - y0, x - x0), size = Math.min(9, Math.hypot(x - x0, y - y0));
    const barb = (side) => [x - size * Math.cos(angle + side), y - size * Math.sin(angle + side)];
    return `M${barb(0.45)}L${x},${y}L${barb(-0.45)}`;
  }

  // One shape, whose strands are lists of points in pixels.
  function paint(kind, style, strands, text, offset) {
    const colour = `var(--${style.colour})`;
    if (kind === "label") {
      const [x, y] = strands[0][0];
      return write(text, x + offset[0], y - offset[1], { style: `fill: ${colour}` });
    }
    let d = kind === "marks"
      ? strands[0].map((point) => marker(point, style)).join("")
      : strands.map((strand) => `M${strand.join("L")}`).join("");
    if (kind === "arrow") d += arrowhead(strands[0]);
    const shape = make("path", {
      d, style: `stroke: ${colour}; fill: ${colour}`, "fill-opacity": style.fill,
      "fill-rule": kind === "marks" ? "nonzero" : "evenodd", "stroke-width": style.width,
      "stroke-dasharray": style.dashed ? "6 4" : "none", "stroke-linejoin": "round",
      "pointer-events": "none",
    });
    if (!style.grip) return shape;
    const halo = make("path", {
      d, style: `stroke: ${colour}`, fill: "transparent", "data-grip": style.grip,
      "stroke-width": 24, "stroke-linejoin": "round", "stroke-opacity": kind === "marks" ? 0.2 : 0,
    });
    return make("g", {}, halo, shape);
  }

  function keyEntry(style) {
    const isArea = !style.marker && style.fill;
    const strand = style.marker ? [[15, 13]] : isArea ? [[4, 6], [26, 6], [26, 20], [4, 20]] : [[3, 13], [26, 13]];
    const sample = paint(style.marker ? "marks" : "path", { ...style, grip: "" }, [strand]);
    return make("span", {}, make("svg", { "aria-hidden": true }, sample), make("span", {}, ...words(style.name)));
  }

  class Axes {
    constructor({ x, y, labels, aspect, ticks }, alt) {
      const height = WIDTH * aspect;
      const left = 32 + 7.5 * Math.max(...ticks[1].map(([, text]) => text.length));
      const scale = [WIDTH / (x[1] - x[0]), -height / (y[1] - y[0])];
      this.middle = [(x[0] + x[1]) / 2, (y[0] + y[1]) / 2];
      this.toPixels = (u, v) => [(u - x[0]) * scale[0], (v - y[1]) * scale[1]];
      this.fromPointer = ({ clientX, clientY }) => {
        const at = new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse());
        return [at.x / scale[0] + x[0], at.y / scale[1] + y[1]];
      };
      // Long numbers would collide, so only some of them are written.
      const every = Math.ceil(9 * ticks[0].map(([, text]) => `${text} `).join("").length / WIDTH);
      const across = ticks[0].filter((_, n) => n % every === 0).map(([at, text]) => [this.toPixels(at, 0)[0], text]);
      const up = ticks[1].map(([at, text]) => [this.toPixels(0, at)[1], text]);
      const rules = [...across.map(([at]) => `M${at},${height}v4`), ...up.map(([at]) => `M0,${at}h-4`)];
      this.layer = make("svg", { width: WIDTH, height });
      this.svg = make("svg",
        { viewBox: `${-left} ${-TOP} ${left + WIDTH + RIGHT} ${TOP + height + BOTTOM}`, role: "img", "aria-label": alt },
        make("path", { d: `M0,0V${height}H${WIDTH}${rules.join("")}`, fill: "none", stroke: "currentColor" }),
        ...across.map(([at, text]) => write(text, at, height + 14)),
        ...up.map(([at, text]) => write(text, -7, at, { "text-anchor": "end" })),
        write(labels[0], WIDTH / 2, height + 34),
        write(labels[1], -height / 2, 10 - left, { transform: "rotate(-90)" }),
        this.layer);
    }

    draw(shapes, styles) {
      const points = (run) => Array.from({ length: run.length / 2 }, (_, n) => this.toPixels(run[2 * n], run[2 * n + 1]));
      this.layer.replaceChildren(...shapes.map(([kind, style, strands, text, offset]) =>
        paint(kind, styles[style], strands.map(points), text, offset)));
    }
  }

  const unit = (degrees) => [Math.cos(degrees * Math.PI / 180), Math.sin(degrees * Math.PI / 180)];
  const along = ([x, y], t, [u, v]) => [x + t * u, y + t * v];
  const component = ([x, y], [x0, y0], [u, v]) => (x - x0) * u + (y - y0) * v;
  const shown = (value) => Array.isArray(value)
    ? `(${value.map(shown).join(", ")})` : String(Number(value.toFixed(3))).replace("-", "−");

  // The one figure without frames. It moves the shapes and readings of perpendicular.py, in order.
  function perpendicular([readings, shapes], { x, y, turn, shift }, middle) {
    const u = [x, y], normal = unit(turn), base = along(middle, shift, normal);
    const t = component(u, base, normal), foot = along(u, -t, normal), tip = along(base, 1.5, normal);
    const [a, z] = [20, -20].map((reach) => along(base, reach, unit(turn + 90)));
    const places = [[a, z, along(z, 20, normal), along(a, 20, normal)], [a, z], [base, tip], [u, foot],
      [foot], [tip], [u], [u], [foot]];
    const values = [along([0, 0], 5, normal), 5 * component([0, 0], base, normal), 5 * t, 5, t, foot];
    return [readings.map(([name], n) => [name, shown(values[n])]),
      shapes.map((shape, n) => shape.with(2, [places[n].flat()]))];
  }

  class Player extends HTMLElement {
    connectedCallback() {
      if (this.scene) return;
      const scene = this.scene = JSON.parse(this.dataset.scene);
      this.axes = scene.panels.map((panel) => new Axes(panel, scene.alt));
      this.controls = scene.controls.map((control) => this.control(control));
      this.readings = make("div", { class: "readings", "aria-live": "polite" });
      const rank = ({ marker: form, fill }) => form ? 2 - 2 * fill : 1; // points, lines, then rings
      const named = scene.styles.filter(({ name }) => name).sort((a, b) => rank(a) - rank(b));
      const key = new Map(named.map((style) => [style.name, style]));
      this.replaceChildren(
        make("div", { class: "panels" }, ...this.axes.map(({ svg }) => svg)),
        make("div", { class: "key" }, ...[...key.values()].map(keyEntry)),
        make("div", { class: "controls" }, ...this.controls.map(({ element }) => element)),
        this.readings);
      // A dollar sign in a label is not mathematics.
      this.className = "mathjax_ignore tex2jax_ignore";
      const caption = make("figcaption", { class: "caption" },
        make("strong", { class: "question" }, ...words(scene.question)), ...words(scene.advice));
      this.parentElement.querySelector("img").remove();
      this.parentElement.prepend(caption);
      // JupyterLab and the book's theme would take the arrow keys for their own navigation.
      this.addEventListener("keydown", (event) => event.key.startsWith("Arrow") && event.stopPropagation());
      this.dataset.lmSuppressShortcuts = true;
      this.addEventListener("input", () => this.show());
      this.allowDragging(this.axes[0]);
      this.show();
    }

    control(control) {
      const isBox = typeof control.values[0] === "boolean";
      const input = make("input", isBox ? { type: "checkbox" } : { type: "range", max: control.values.length - 1 });
      Object.assign(input, isBox ? { checked: control.start === 1 } : { value: control.start });
      const label = make("span", {}, ...words(control.label));
      const setting = make("span", { class: "setting", "aria-hidden": true });
      const element = make("label", {}, ...(isBox ? [input, label] : [label, input, setting]));
      return { ...control, input, setting, element, index: () => Number(isBox ? input.checked : input.value) };
    }

    get settings() {
      return Object.fromEntries(this.controls.map(({ name, values, index }) => [name, values[index()]]));
    }

    moveTo(name, value, period = Infinity) {
      const { values, input } = this.controls.find((control) => control.name === name);
      const gaps = values.map((stop) => Math.abs(stop - value) % period).map((gap) => Math.min(gap, period - gap));
      input.value = gaps.indexOf(Math.min(...gaps));
    }

    allowDragging({ svg, middle, fromPointer }) {
      let grip, slip;
      const gripOf = (event) => event.target.dataset.grip;
      // What the control would read if the line passed through the pointer, or its normal did.
      const reading = (point) => grip === "shift"
        ? component(point, middle, unit(this.settings.turn))
        : Math.atan2(point[1] - middle[1], point[0] - middle[0]) * 180 / Math.PI;
      svg.addEventListener("touchstart", (event) => gripOf(event) && event.preventDefault(), { passive: false });
      svg.addEventListener("pointerdown", (event) => {
        if (!(grip = gripOf(event))) return;
        slip = this.settings[grip] - reading(fromPointer(event));
        svg.setPointerCapture(event.pointerId);
      });
      svg.addEventListener("lostpointercapture", () => { grip = undefined; });
      svg.addEventListener("pointermove", (event) => {
        if (!grip) return;
        const point = fromPointer(event);
        if (grip === "point") ["x", "y"].forEach((name, n) => this.moveTo(name, point[n]));
        else this.moveTo(grip, reading(point) + slip, grip === "turn" ? 360 : Infinity);
        this.show();
      });
    }

    show() {
      const { sketch, frames, parts, styles } = this.scene;
      const number = this.controls.reduce((n, { values, index }) => n * values.length + index(), 0);
      const frame = frames[sketch ? 0 : number].map((list) => list.map((n) => parts[n]));
      const [readings, ...panels] = sketch ? perpendicular(frame, this.settings, this.axes[0].middle) : frame;
      panels.forEach((shapes, n) => this.axes[n].draw(shapes, styles));
      this.readings.replaceChildren(...readings.map(([name, value]) =>
        make("div", { class: "reading" }, ...words(`${name}: ${value}`))));
      for (const { input, setting, texts, index } of this.controls) {
        setting.textContent = texts[index()];
        if (input.type === "range") input.setAttribute("aria-valuetext", setting.textContent);
      }
    }
  }

  customElements.define("svm-player", Player);
})();
