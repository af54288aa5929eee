// The scene in 3D: where each body is at a time.
import { solidCuesDrawer } from "./cues.js";
import { byId } from "./dom.js";
import { LOOKS, ballMesh, boardMesh, plungerMesh, propMesh, shadeMesh, swivelMesh, tableMesh } from "./meshes.js";
import { axesOfView, viewFrom } from "./orbit_camera.js";
import { Renderer } from "./renderer.js";
import { matrixOf } from "./surface.js";
import { centreAt, frameAt, isShown, latest, liftAt, stateAt } from "./tracks.js";

const LAMP_AXES = axesOfView(-0.9, 1.05);
const [TRAIL_DOTS, TRAIL_SIZE, MARK_SIZE] = [60, 0.08, 0.15]; // Sizes are shares of a ball's.
const MOST_DOTS = 400; // of trails, and of marks, so that a frame stays quick
const SHADE_HEIGHT = 0.25; // mm over what a ball lies on
const STAIN = [0.7, 0.4, 0.3]; // A swivel's pale paint would be lost against the wood.
const MOST_PIXEL_RATIO = 2;

let renderer = null;
let drawnSolid = null;
let drawnPrint = null;
const print = new Image();

const rgb = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16) / 255);

// Returns whether this browser can show it. `onLoss` is called if not, or if it later fails.
export function openSolidView(onLoss, onPicture) {
  const gl = byId("solid").getContext("webgl2");
  if (gl && !renderer) {
    renderer = new Renderer(gl);
    byId("solid").addEventListener("webglcontextlost", onLoss);
    print.onload = () => {
      renderer.setPicture(print);
      onPicture();
    };
  }
  if (!renderer?.works) onLoss();
  return Boolean(renderer?.works);
}

// Returns the function that gives a ball's attitude at a time, from the turns in its track.
function attitudeOf(piece) {
  const turned = (attitude, from, to) => {
    const turn = [5, 6, 7].map((column) => to[column] - from[column]);
    const degrees = (Math.hypot(...turn) * 180) / Math.PI;
    return degrees ? new DOMMatrix().rotateAxisAngleSelf(...turn, degrees).multiplySelf(attitude) : attitude;
  };
  const known = [new DOMMatrix().rotateSelf(60, 25, 0)];
  return (time) => {
    const frame = frameAt(piece.times, time);
    while (known.length <= frame) known.push(turned(known.at(-1), ...piece.track.slice(known.length - 1, known.length + 1)));
    return turned(known[frame], piece.track[frame], stateAt(piece, time));
  };
}

function trailDots({ pieces, trailSeconds, isCrowd }, time) {
  if (!byId("show-trails").checked || isCrowd) return [];
  // They stay where they were dropped.
  const every = trailSeconds / TRAIL_DOTS;
  const moments = Array.from({ length: TRAIL_DOTS }, (_, k) => (Math.floor(time / every) - k) * every);
  const isMoving = (piece) => String(centreAt(piece, time)) !== String(centreAt(piece, moments.at(-1)));
  const moving = pieces.filter((piece) => isShown(piece, time) && isMoving(piece));
  const recent = moments.slice(0, MOST_DOTS / moving.length);
  return moving.flatMap((piece) =>
    recent.map((moment, k) => [centreAt(piece, moment), TRAIL_SIZE * (1 - k / recent.length), piece.color]),
  );
}

function markDots({ marks }, time) {
  const due = byId("show-marks").checked ? marks.filter((mark) => mark.time <= time) : [];
  return due.slice(-MOST_DOTS).map(({ x, y, z, color }) => [[x, y, z], MARK_SIZE, color]);
}

function prepare(solid, source, size) {
  const canvas = byId("solid");
  const [width, height] = size.map((pixels) => Math.round(pixels * Math.min(devicePixelRatio, MOST_PIXEL_RATIO)));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  if (solid !== drawnSolid) {
    renderer.forgetMeshes();
    renderer.setWalls(solid);
  }
  if (source !== drawnPrint) print.src = source;
  [drawnSolid, drawnPrint] = [solid, source];
}

// Returns the function that gives a ball's pose and that of its shade. Most of a crowd lies still.
function posesOf(piece) {
  const attitude = attitudeOf(piece);
  let last = {};
  return (time, solid) => {
    const [state, { surface, piece_radius: radius }] = [stateAt(piece, time), solid];
    if (last.solid === solid && state.every((value, k) => value === last.state[k])) return last.poses;
    const [x, y, , z] = state;
    const centre = surface.poseAt(x, y, z);
    const shade = centre.translate(0, 0, SHADE_HEIGHT - Math.max(z, radius));
    const poses = [centre.multiplySelf(attitude(time)), shade].map((pose) => pose.scale3dSelf(radius).toFloat32Array());
    return (last = { solid, state, poses }).poses;
  };
}

function lighting({ surface: { middle, reach }, box, height, floor_color }) {
  const toLamp = new DOMMatrix().scale(1 / reach, 1 / reach, -0.5 / reach).multiply(viewFrom(middle, LAMP_AXES));
  const sky = rgb(getComputedStyle(document.body).getPropertyValue("--sky").trim());
  return { toLamp, lamp: LAMP_AXES[2], floorColor: rgb(floor_color), box, sky, middle, reach, height };
}

// Returns the function that draws the scene at a time.
export function solidDrawer(scene) {
  const [poses, colors] = [scene.pieces.map(posesOf), scene.pieces.map(({ color }) => rgb(color))];
  const drawCues = solidCuesDrawer(scene);
  return (time, solid, camera, size) => {
    prepare(solid, latest(scene.pictures, time)?.print ?? solid.print, size);
    const { surface, piece_radius: radius } = solid;
    const still = [[new DOMMatrix(), [0, 0, 0]]];
    const [balls, clear, shades] = [[], [], []];
    scene.pieces.forEach((piece, k) => {
      if (!isShown(piece, time)) return;
      const [own, shade] = poses[k](time, solid);
      (piece.translucent ? clear : balls).push([own, colors[k]]);
      shades.push([shade, colors[k]]);
    });
    const plungers = solid.hollows.flatMap((hollow) => {
      const [lift, right, down] = liftAt(scene, hollow, time);
      if (!lift) return [];
      // A shear leans its top, and keeps its side in the bore.
      const [own, leaning] = [surface.poseAt(...hollow.at, 0), matrixOf([1, 0, -right], [0, 1, -down], [0, 0, 1], [0, 0, lift])];
      const raised = own.multiply(leaning).multiplySelf(own.inverse());
      return [renderer.copies(hollow, () => plungerMesh(hollow, surface), [[raised, [Math.min(lift / hollow.stroke, 1), 0, 0]]])];
    });
    const swivels = scene.swivels.map((swivel, k) => {
      const pose = surface.poseAt(...swivel.at, 0).rotateSelf(0, 0, stateAt(swivel, time)[0]);
      const color = rgb(swivel.color).map((share, channel) => share * STAIN[channel]);
      return renderer.copies(`swivel ${k}`, () => swivelMesh(swivel, solid.height), [[pose, color]]);
    });
    const props = scene.props.map((prop, k) => {
      const [x, y, angle] = stateAt(prop, time);
      const shown = isShown(prop, time) ? [[surface.poseAt(x, y, 0).rotateSelf(0, 0, angle), rgb(prop.color)]] : [];
      return renderer.copies(`prop ${k}`, () => propMesh(prop, solid.height), shown);
    });
    const dots = [...trailDots(scene, time), ...markDots(scene, time)].map(([at, share, color]) => [
      new DOMMatrix().translateSelf(...surface.place(...at)).scale3dSelf(share * radius),
      rgb(color),
    ]);
    const board = [renderer.copies("board", () => boardMesh(solid), still), renderer.copies("table", () => tableMesh(solid), still)];
    const rings = scene.isCrowd ? 10 : 22;
    const things = {
      wood: [...plungers, ...swivels, ...props, ...board],
      glowing: [renderer.copies("dots", () => ballMesh(LOOKS.GLOW, 4), dots)],
      glass: [renderer.copies(`balls ${rings}`, () => ballMesh(LOOKS.GLASS, rings), balls)],
      seeThrough: [renderer.copies("shades", shadeMesh, shades), renderer.copies("clear", () => ballMesh(LOOKS.CLEAR, 22), clear)],
    };
    renderer.draw(things, { ...(solid.lighting ??= lighting(solid)), ...camera });
    const toPixels = (...point) => {
      const { x, y, w } = camera.toScreen.transformPoint(new DOMPoint(...surface.place(...point)));
      return w > 0 ? [(size[0] * (1 + x / w)) / 2, (size[1] * (1 - y / w)) / 2] : [-1e4, -1e4];
    };
    drawCues(time, toPixels, solid);
  };
}
