"""Solids as an STL or a 3MF file, in mm."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import trimesh
from manifold3d import Manifold

from murmel_sim.workshop.pieces.solids import solid_of
from murmel_sim.workshop.pieces.wood import Wood

_FINEST = 0.001  # mm. A file's numbers could not tell corners apart that are much nearer.


def write_mesh(solids: Iterable[tuple[str, Manifold]], path: Path) -> None:
    """Write these named solids in the format of the path's ending."""
    scene = trimesh.Scene()
    for name, solid in solids:
        mesh = solid.simplify(_FINEST).to_mesh64()
        body = trimesh.Trimesh(mesh.vert_properties.round(4), mesh.tri_verts, process=False)
        _part_twins(body)
        scene.add_geometry(body, geom_name=name)
    scene.export(path, file_type=path.suffix[1:].lower())  # type: ignore[no-untyped-call]


def write_stl(wood: Wood, path: Path) -> None:
    """Write the board and its levers, from the wood's lower left corner and its underside."""
    pieces, (left, _, _, bottom) = wood.pieces(), wood.box
    write_mesh(((p.name, solid_of(p).translate((-left, bottom, -p.z))) for p in pieces), path)


def _part_twins(body: trimesh.Trimesh) -> None:
    """Move corners that coincide apart, each towards its own faces.

    Wood may touch wood along a line only, as a peg can touch a wall. An STL knows a corner by its
    32-bit position alone, so four faces would share that edge, and it would not be watertight.
    """
    corners, (starts, ends) = np.array(body.vertices), body.edges.T
    pull = np.zeros_like(corners)
    np.add.at(pull, starts, trimesh.unitize(corners[ends] - corners[starts]))
    while True:
        _, firsts = np.unique(corners.astype(np.float32), axis=0, return_index=True)
        if not len(twins := np.delete(np.arange(len(corners)), firsts)):
            break
        corners[twins, :2] += np.copysign(_FINEST, pull[twins, :2])
    body.vertices = corners
