// The board as a body (see solid.py). It is fetched only once something needs it.
import { Surface } from "./surface.js";

let offer = null;
let onArrival = () => {};

export const hasSolid = () => offer !== null;
export const onSolid = (listener) => (onArrival = listener);

// `fetchSolid` resolves to the solid that `key` stands for. Without it, the board has none.
export function offerSolid(key, fetchSolid) {
  if (fetchSolid ? key === offer?.key : !offer) return;
  offer = fetchSolid ? { key, fetchSolid, solid: offer?.solid } : null;
  onArrival();
}

// Returns the solid. Until it has arrived, that is the one before, or nothing.
export function wantSolid() {
  const wanted = offer;
  if (!wanted) return null;
  wanted.request ??= wanted
    .fetchSolid()
    .then((solid) => (wanted.solid = { ...solid, surface: new Surface(solid) }))
    .finally(() => {
      if (!wanted.solid && offer === wanted) offer = null; // The next offer is tried anew.
      onArrival();
    });
  return wanted.solid;
}
