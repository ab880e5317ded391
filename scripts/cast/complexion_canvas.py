"""The skin laid out as texels, the paint on them, and the face's landmarks."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import sparse
from scipy.ndimage import distance_transform_edt, map_coordinates
from scipy.spatial import KDTree

import makehuman
from head import NECK_ROWS, Skin
from raster import rasterise
from shapes import Array, length, smoothstep

# Vertices of the base mesh, on the midline or to its left.
NOSE_TIP, NOSE_BASE, NOSE_WING, NOSTRIL = 297, 343, 7099, 7157
BRIDGE, MOUTH_CORNER, LIP_SEAM, CHIN, UNDER_CHIN = 134, 7162, 474, 5162, 732
CHEEK = 11764


@dataclass
class Paint:
    """A value for each texel. Pigments are optical depths beyond the skin's usual."""

    melanin: Array
    blood: Array
    veins: Array
    height: Array  # Millimetres.
    roughness: Array


@cache
def mirrored() -> Array:
    """Each vertex's twin on the other side of the base mesh."""
    positions = makehuman.base_mesh().positions
    return np.asarray(KDTree(positions).query(positions * [-1, 1, 1])[1])


class Canvas:
    """Arrays have a row for each texel that the skin covers."""

    def __init__(self, skin: Skin, size: int) -> None:
        self.skin = skin
        # Where the layout folds over itself, the more forward skin is painted.
        forwards = skin.positions[skin.triangles, 2]
        corners = np.dstack([size * skin.corner_uvs, forwards])
        covering, shares, _ = rasterise(corners, size)
        is_covered = covering >= 0
        columns = 3 * covering[is_covered][:, None] + np.arange(3, dtype=np.int32)
        starts = np.arange(0, columns.size + 1, 3)
        self.from_corners = sparse.csr_array(
            (shares[is_covered].ravel(), columns.ravel(), starts),
            (len(columns), skin.triangles.size),
        )
        nearest = distance_transform_edt(
            ~is_covered, return_distances=False, return_indices=True
        )
        numbers = np.cumsum(is_covered).reshape(size, size) - 1
        self.nearest_texel = numbers[tuple(nearest)]
        self.points = self.from_vertices(skin.positions)
        self.normals = self.from_vertices(skin.normals)
        self.ring = self.from_vertices(skin.lid_ring)
        self.from_margin = self.from_vertices(skin.from_margin)
        # The neck's island has too few texels for fine detail.
        neck = skin.triangles[skin.corner_uvs[..., 1] >= NECK_ROWS[0]]
        distances, _ = KDTree(skin.positions[neck]).query(skin.positions)
        self.off_neck = self.from_vertices(smoothstep(0, 22, distances))

    def from_vertices(self, values: Array) -> Array:
        corners = values[self.skin.triangles.ravel()].astype(np.float32)
        return np.asarray(self.from_corners @ corners)

    def mask(self, name: str) -> Array:
        """One of MakeHuman's, with a soft edge."""
        picture = makehuman.mask(name)
        u, v = len(picture) * self.skin.corner_source_uvs.reshape(-1, 2).T
        corners = map_coordinates(picture, [len(picture) - v, u], order=1)
        return np.asarray(self.from_corners @ corners)

    def landmark(self, vertex: int) -> Array:
        """Where a vertex of the base mesh lies on this skin, which keeps its UVs."""
        base = makehuman.base_mesh()
        uv = base.corner_uvs[base.quads == vertex][0]
        corner = length(self.skin.corner_source_uvs - uv).argmin()
        return np.asarray(self.skin.positions[self.skin.triangles.flat[corner]])

    def across(self, vertices: list[int]) -> Array:
        """A row of landmarks from the midline leftwards, after its mirror image."""
        both = [*mirrored()[vertices[:0:-1]], *vertices]
        return np.array([self.landmark(vertex) for vertex in both])

    def picture(self, values: Array) -> Array:
        """With the islands' edges spread outwards."""
        return np.asarray(values[self.nearest_texel])

    def normal_map(self, height: Array) -> Array:
        """Unit normals in tangent space, with +Y up the picture."""
        points, heights = self.picture(self.points), self.picture(height)
        slopes = []
        for axis in (1, 0):
            run = np.maximum(length(np.gradient(points, axis=axis)), 0.05)
            slopes.append(np.gradient(heights, axis=axis) / run)
        normals = np.dstack([-slopes[0], slopes[1], np.ones_like(heights)])
        return np.asarray(normals / length(normals)[..., None])
