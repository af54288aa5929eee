// Triangles for the 3D view. A corner is its position, its normal, its point in the flat board,
// which places the grain and the picture, and its look.
import { bottomAt, dot, moved, unitVector } from "./surface.js";

export const LOOKS = Object.fromEntries("WOOD PRINT FLOOR CAP STEM PAINT TABLE GLOW GLASS CLEAR SHADE".split(" ").map((name, k) => [name, k]));

const AROUND = 48;
const [LIP, PLUNGER_GAP, PLUNGER_EDGE] = [0.8, 0.3, 0.6]; // mm
const SMOOTH = 0.8; // Sides whose normals agree by this much are shaded as one curve.
const UP = [0, 0, 1];
const UNFOLDED = { place: (...point) => point, turn: (normal) => normal, creases: [] };

const steps = (count, last) => Array.from({ length: count + 1 }, (_, k) => (last * k) / count);
const inPairs = (numbers) => Array.from({ length: numbers.length / 2 }, (_, k) => numbers.slice(2 * k, 2 * k + 2));

class Mesh {
  numbers = [];

  constructor(surface = UNFOLDED) {
    this.surface = surface;
  }

  corner(look, point, normal) {
    this.numbers.push(...this.surface.place(...point), ...this.surface.turn(normal, point[1]), ...point, look);
  }

  // Each of the four is a point and its normal.
  quad(look, a, b, c, d) {
    for (const [point, normal] of [a, b, c, a, c, d]) this.corner(look, point, normal);
  }

  level(look, triangles, z) {
    for (const point of inPairs(triangles)) this.corner(look, [...point, z], UP);
  }

  // Quads between two edges, each a function from a share of the way to a corner. There is a seam
  // wherever the board is creased.
  strip(look, from, to, one, other) {
    const inner = this.surface.creases.map((y) => (y - from[1]) / (to[1] - from[1]));
    const shares = [0, ...inner.filter((share) => share > 0 && share < 1).sort((a, b) => a - b), 1];
    shares.slice(1).forEach((end, k) => this.quad(look, one(shares[k]), one(end), other(end), other(shares[k])));
  }

  // Upright faces that look to their left. Their top edge has a `lip`, which is shaded as if it were round.
  ring(look, points, low, high, lip = 0) {
    const normals = points.map(([x, y], k) => unitVector([points.at(k - 1)[1] - y, x - points.at(k - 1)[0], 0]));
    points.forEach((to, k) => {
      const [from, own] = [points.at(k - 1), normals[k]];
      const neighbours = [normals.at(k - 1), normals[(k + 1) % points.length]];
      const mitres = neighbours.map((other) => moved(own, other, 1).map((value) => value / Math.max(1 + dot(own, other), 0.6)));
      const ends = neighbours.map((other, end) => (dot(own, other) > SMOOTH ? mitres[end] : own));
      const edge = (z, inset, upward) => (share) => {
        const [normal, mitre] = [ends, mitres].map(([a, b]) => moved(a, moved(b, a, -1), share));
        const point = moved(moved(from, moved(to, from, -1), share), mitre, -inset);
        return [[...point, z], moved(normal, moved(UP, normal, -1), upward)];
      };
      this.strip(look, from, to, edge(low, 0, 0), edge(high, 0, 0));
      if (lip) this.strip(look, from, to, edge(high + 0.04, 0, 0.35), edge(high + 0.04, lip, 0.95));
    });
  }

  // Turns an outline of [radius, z, the normal's outward part, its upward part] about a point.
  lathe(look, [x, y], outline, around = AROUND, base = () => 0) {
    const at = ([radius, z, outward, upward], angle) => {
      const [cosine, sine] = [Math.cos(angle), Math.sin(angle)];
      const point = [x + radius * cosine, y + radius * sine];
      return [[...point, z + base(...point)], [outward * cosine, outward * sine, upward]];
    };
    const angles = steps(around, 2 * Math.PI);
    outline.slice(1).forEach((row, k) => {
      for (let n = 0; n < around; n++) {
        const [a, b] = [angles[n], angles[n + 1]];
        this.quad(look, at(outline[k], a), at(outline[k], b), at(row, b), at(row, a));
      }
    });
    return this;
  }

  plunger(hollow) {
    const { at, radius, depth, stroke } = hollow;
    const base = (x, y) => bottomAt(hollow, x, y);
    const [outer, flat] = [radius - PLUNGER_GAP, radius - PLUNGER_GAP - PLUNGER_EDGE];
    this.lathe(LOOKS.CAP, at, [[0, 0, 0, 1], [flat, 0, 0, 1], [outer, -PLUNGER_EDGE / 2, 0.9, 0.4]], AROUND, base);
    const length = 2 * stroke + depth; // A lean lifts one side by more than the stroke.
    return this.lathe(LOOKS.STEM, at, [[outer, -PLUNGER_EDGE / 2, 1, 0], [outer, -length, 1, 0]], AROUND, base);
  }
}

export function boardMesh(solid) {
  const { box: [left, top, right, bottom], height, thickness, surface } = solid;
  const [mesh, underside] = [new Mesh(surface), height - thickness];
  mesh.level(LOOKS.PRINT, solid.top, height);
  mesh.level(LOOKS.FLOOR, solid.floor, 0);
  mesh.ring(LOOKS.WOOD, [[left, top], [left, bottom], [right, bottom], [right, top]], underside, height, LIP);
  for (const wall of solid.walls) mesh.ring(LOOKS.WOOD, inPairs(wall), 0, height, LIP);
  for (const hollow of solid.hollows) {
    const { at, radius, rim } = hollow;
    const rounding = steps(rim ? 3 : 1, Math.PI / 2).map((angle) => {
      const [sine, cosine] = [Math.sin(angle), Math.cos(angle)];
      return [radius + rim * (1 - sine), rim * (cosine - 1), -sine, cosine];
    });
    mesh.lathe(LOOKS.WOOD, at, [...rounding, [radius, underside, -1, 0]]).plunger(hollow);
  }
  return mesh.numbers;
}

// The table, and a foot under each corner. Nothing says that the real stand looks like this.
export function tableMesh({ box: [left, top, right, bottom], height, thickness, surface }) {
  const [mesh, { middle, reach, lowest }] = [new Mesh(), surface];
  const [level, foot] = [lowest - 0.01 * reach, Math.min(0.03 * reach, (right - left) / 6)];
  mesh.lathe(LOOKS.TABLE, middle, [[0, level, 0, 1], [4 * reach, level, 0, 1]]);
  for (const x of [left + 1.6 * foot, right - 1.6 * foot]) {
    for (const y of [top + 1.6 * foot, bottom - 1.6 * foot]) {
      const at = surface.place(x, y, height - thickness + 1);
      mesh.lathe(LOOKS.WOOD, at, [[foot, level, 1, 0], [foot, at[2], 1, 0]], 20);
    }
  }
  return mesh.numbers;
}

export const plungerMesh = (hollow, surface) => new Mesh(surface).plunger(hollow).numbers;

export function ballMesh(look, rings) {
  const outline = steps(rings, Math.PI).map((a) => [Math.sin(a), Math.cos(a), Math.sin(a), Math.cos(a)]);
  return new Mesh().lathe(look, [0, 0], outline, 2 * rings).numbers;
}

// The dark spot under a ball of radius 1.
export const shadeMesh = () => new Mesh().lathe(LOOKS.SHADE, [0, 0], [[0, 0, 0, 1], [1.4, 0, 0, 1]], 10).numbers;

// About its hinge, at angle 0.
export function swivelMesh({ arms, thickness }, height) {
  const [mesh, half] = [new Mesh(), thickness / 2];
  const post = (at, radius, top) =>
    mesh.lathe(LOOKS.PAINT, at, [[0, top, 0, 1], [radius, top, 0, 1], [radius, top, 1, 0], [radius, 0, 1, 0]], 16);
  post([0, 0], 1.2 * half, 1.05 * height);
  for (const arm of arms) {
    const aside = unitVector([-arm[1], arm[0]]);
    const outline = [[[0, 0], 1], [arm, 1], [arm, -1], [[0, 0], -1]].map(([at, sign]) => moved(at, aside, sign * half));
    mesh.ring(LOOKS.PAINT, outline, 0, height);
    mesh.quad(LOOKS.PAINT, ...outline.map((point) => [[...point, height], UP]));
    post(arm, half, height);
  }
  return mesh.numbers;
}

export function propMesh({ outline, heights }, height) {
  const [mesh, [low, high]] = [new Mesh(), heights.map((share) => share * height)];
  mesh.ring(LOOKS.PAINT, outline.toReversed(), low, high);
  mesh.level(LOOKS.PAINT, outline.slice(2).flatMap((point, k) => [outline[0], outline[k + 1], point].flat()), high);
  return mesh.numbers;
}
