// Drawings of the sample products. A product's own images are hosted elsewhere, so the demo does not load them.

const [INK, CREAM, WHITE, RUST, NAVY, MOSS, OCHRE, WOOD, BEAN, GLASS] =
  ['#33302c', '#f6ecd9', '#fffdf8', '#c0583a', '#2f4562', '#64805f', '#d9a441', '#c18f5a', '#5c3b28', '#f2f8f8'];
const [SAND, SAGE, SKY, BLUSH] = ['#eadfcb', '#d8e1d0', '#d3dfe6', '#f0d9cd'];

/** @typedef {[colour: string, path: string, strokeWidth?: number]} Shape A path on a 100 by 100 canvas, filled unless it has a width. */

/** @type {(x: number, y: number, width: number, height: number, r?: number) => string} */
const box = (x, y, width, height, r = 2) =>
  `M${x + r} ${y}h${width - 2 * r}q${r} 0 ${r} ${r}v${height - 2 * r}q0 ${r} ${-r} ${r}h${2 * r - width}q${-r} 0 ${-r} ${-r}v${2 * r - height}q0 ${-r} ${r} ${-r}z`;

/** @type {(x: number, y: number, r: number) => string} */
const disc = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;

/** @type {(colour: string) => Shape[]} */
const coffeeBag = colour => [
  [colour, 'M34 26h32l4 50q0 4-4 4H34q-4 0-4-4z'], [INK, box(32, 21, 36, 6, 1)], [CREAM, box(38, 42, 24, 28)],
  [BEAN, disc(50, 53, 6)], [CREAM, 'M52 47q-5 4-2 6t-2 6', 1], [BEAN, 'M44 64h12', 1.2],
];

/** @type {(x: number, colour: string) => Shape[]} */
const cup = (x, colour) => [[colour, `M${x + 21} 59q9 0 7 7-1 4-9 4`, 2.5], [colour, `M${x} 55h22v11q0 11-11 11t-11-11z`], [WHITE, box(x - 4, 77, 30, 3, 1.5)]];

/** @type {(x: number, y: number) => Shape[]} */
const candle = (x, y) => [[OCHRE, box(x - 3, y, 6, 76 - y)], [RUST, `M${x} ${y - 13}q7 10 0 11-7-1 0-11z`], [INK, box(x - 8, 74, 16, 6)]];

/** @type {(x: number, y: number) => Shape[]} */
const pencil = (x, y) => [[WOOD, box(x - 3, y, 6, 30, 0)], [CREAM, `M${x - 3} ${y}l3-9 3 9z`], [INK, `M${x - 1} ${y - 6}l1-3 1 3z`]];

/** @type {[background: string, ...Shape[]]} */
const PARCEL = [SAND, [WOOD, box(26, 38, 48, 42)], [BEAN, box(23, 32, 54, 10)], [CREAM, box(46, 32, 8, 48, 0)]];

/** @type {Record<string, typeof PARCEL>} */
const DRAWINGS = {
  'enamel-mug': [SKY, [NAVY, 'M64 48q16 0 14 12-1 9-14 9', 4], [WHITE, 'M27 40h38v33q0 7-7 7H34q-7 0-7-7z'], [NAVY, 'M26 40h40', 3.5], [WHITE, 'M40 32q-4-5 0-9t0-8M52 32q-4-5 0-9t0-8', 2]],
  'house-blend-coffee': [SAND, ...coffeeBag(RUST)],
  'ethiopian-light-roast': [SAGE, ...coffeeBag(OCHRE)],
  'evening-decaf': [BLUSH, ...coffeeBag(NAVY)],
  'ceramic-dripper': [SAGE, [WHITE, 'M66 44q14 0 10 11-3 7-18 8', 4], [WHITE, 'M24 36h50L57 74H41z'], [SAND, 'M35 42l9 27M49 42v27M63 42l-9 27', 1.5], [RUST, box(29, 74, 40, 6, 3)]],
  'paper-filters': [SKY, [WOOD, 'M22 36q28-16 56 0L58 74H42z'], [CREAM, 'M22 44q28-16 56 0L58 80H42z'], [WOOD, 'M73 46L56 76H44', 1]],
  'gooseneck-kettle': [BLUSH, [INK, 'M36 73q-12 0-12-14 0-16-9-17', 3], [INK, 'M40 42h24l7 34q0 4-4 4H37q-4 0-4-4z'], [INK, 'M63 46h12', 3], [WOOD, 'M76 46l7 20', 6], [WOOD, disc(52, 37, 4)]],
  'hand-grinder': [SAND, [INK, 'M46 36v-8h24', 2.5], [WOOD, disc(71, 23, 5)], [INK, box(35, 35, 22, 45, 3)], [OCHRE, box(35, 60, 22, 3, 0)]],
  cafetiere: [SAGE, [WOOD, 'M64 42h11v26H64', 4], [GLASS, box(31, 33, 34, 47, 3)], [BEAN, box(34, 52, 28, 25)], [INK, 'M48 20v31M35 51h26', 2], [INK, box(29, 29, 38, 5)], [WOOD, disc(48, 19, 4)]],
  'espresso-cups': [BLUSH, ...cup(18, NAVY), ...cup(55, RUST), [WHITE, 'M29 48q-4-5 0-9t0-8M66 48q-4-5 0-9t0-8', 2]],
  'linen-tea-towel': [SKY, [WOOD, 'M22 25h56', 3], [SAND, box(35, 22, 35, 58)], [WHITE, box(30, 22, 35, 51)], [RUST, 'M31 60h33M31 65h33', 1.5]],
  'wool-throw': [SAND, [INK, box(22, 64, 54, 16, 8)], [MOSS, box(24, 49, 52, 15, 7)], [RUST, box(22, 34, 54, 15, 7)], [CREAM, 'M31 44l5-5 5 5 5-5 5 5 5-5 5 5 5-5M31 74l5-5 5 5 5-5 5 5 5-5 5 5 5-5', 1.2]],
  'canvas-apron': [BLUSH, [BEAN, 'M42 30q8-24 16 0M31 49l-10 9M69 49l10 9', 2], [MOSS, 'M40 29h20q0 16 10 19v32H30V48q10-3 10-19z'], [CREAM, 'M39 58h22v12H39zM50 58v12', 1]],
  'oak-serving-board': [SAGE, [WOOD, box(32, 34, 36, 46, 7)], [WOOD, box(44, 16, 12, 26, 6)], [SAGE, disc(50, 23, 2.5)], [BEAN, 'M41 44q3 14 0 28M52 48q-3 10 0 22M60 43q2 12 0 22', 0.6]],
  'speckled-vase': [SKY, [MOSS, 'M49 44q0-14-9-22M51 44q1-12 10-17', 1.5], [RUST, disc(39, 21, 4.5)], [OCHRE, disc(62, 26, 4)], [WHITE, 'M44 42h12v7q14 10 9 24-2 7-7 7H42q-5 0-7-7-5-14 9-24z'], [BEAN, 'M44 60h0M54 57h0M58 67h0M49 68h0M41 71h0M53 75h0', 1.4]],
  'beeswax-candles': [SAGE, ...candle(39, 30), ...candle(61, 39)],
  'clothbound-notebook': [BLUSH, [RUST, box(42, 76, 4, 9, 0)], [NAVY, box(29, 23, 42, 57, 3)], [INK, box(29, 23, 6, 57)], [CREAM, box(42, 35, 22, 12, 1)], [NAVY, 'M46 41h14', 1]],
  'pocket-notebooks': [SKY, [MOSS, box(22, 26, 30, 44)], [OCHRE, box(35, 31, 30, 44)], [RUST, box(48, 36, 30, 44)], [CREAM, 'M56 47h14M56 52h9', 1.5]],
  'brass-fountain-pen': [SAGE, [OCHRE, 'M44 58l28-32', 9], [INK, 'M37 66l6-7', 7], [WHITE, 'M26 79l3-13 5-3 6 5-2 6z'], [INK, 'M27 78l6-7', 0.8], [BEAN, 'M70 28L59 41', 1.5]],
  'bottled-ink': [SAND, [NAVY, box(29, 46, 42, 34, 7)], [INK, box(40, 33, 20, 14)], [CREAM, box(37, 55, 26, 17, 1)], [NAVY, 'M50 58q8 11 0 11t0-11z']],
  'cedar-pencils': [SKY, ...pencil(39, 33), ...pencil(46.5, 26), ...pencil(54, 30), ...pencil(61.5, 36), [MOSS, box(33, 52, 34, 28)], [CREAM, 'M42 66h16', 2]],
  'letter-writing-set': [SAGE, [CREAM, box(30, 24, 40, 40, 1)], [WOOD, 'M37 32h26M37 38h18', 1], [WHITE, box(22, 45, 56, 35)], [SAND, 'M24 47l26 19 26-19', 1.5], [RUST, disc(50, 65, 5)]],
  'home-brewing-guide': [BLUSH, [INK, box(28, 21, 44, 59, 4)], [WHITE, box(31, 25, 38, 51, 1)], [RUST, 'M40 33h20l-6 13h-8z'], [BEAN, 'M50 48q4 6 0 6t0-6z'], [WOOD, 'M38 62h24M38 68h16', 1.5]],
};

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function svg(tag, attributes) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/** @param {string} handle */
export function picture(handle) {
  const [background, ...shapes] = Object.hasOwn(DRAWINGS, handle) ? DRAWINGS[handle] : PARCEL;
  const canvas = svg('svg', { class: 'picture', viewBox: '0 0 100 100', 'aria-hidden': 'true' });
  canvas.append(
    svg('rect', { width: 100, height: 100, fill: background }),
    svg('rect', { y: 80, width: 100, height: 20, fill: INK, opacity: 0.07 }),
    ...shapes.map(([colour, d, width]) => svg('path', width ? { d, fill: 'none', stroke: colour, 'stroke-width': width } : { d, fill: colour })));
  return canvas;
}
